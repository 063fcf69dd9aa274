package engine

import (
	"chuhe/game"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// describe puts a search's progress in the protocols' terms.
func (j *job) describe(found search.Progress) protocol.Progress {
	p := protocol.Progress{Depth: found.Depth, Nodes: found.Nodes, TableHits: found.TableHits, Time: found.Time}
	for _, line := range found.Lines {
		v := protocol.Variation{Moves: moveTexts(j.Position.State, line.Moves), Score: line.Score()}
		if j.settings.showWDL {
			v.WDL = line.Thousandths()
		}
		p.Variations = append(p.Variations, v)
	}
	return p
}

// moveTexts ends a line at its first reveal, as what follows rests on one outcome.
func moveTexts(s game.State, moves []game.Move) (texts []string) {
	for _, m := range moves {
		texts = append(texts, s.MoveText(m))
		if s.Play(m); s.Mover() == game.Chance {
			break
		}
	}
	for range texts {
		s.Undo()
	}
	return texts
}
