package record

import (
	"fmt"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Line is a game's main line, or a variation. Its maps, which may be nil, are keyed by a count of its own plies.
type Line struct {
	// Moves include the outcomes of chance.
	Moves []game.Move
	// Comments[n] follows the first n plies.
	Comments map[int]string
	// Signs[n] judge ply n, counted from 1. Each is one of ! ? !! ?? !? ?! or a code of PGN such as $14.
	Signs map[int][]string
	// Variations[n] are played in place of ply n+1.
	Variations map[int][]Line
}

// MainLine returns the game's moves with all that belongs to them.
func (g Game) MainLine() Line { return Line{g.Moves, g.Comments, g.Signs, g.Variations} }

// SetMainLine replaces what MainLine returns.
func (g *Game) SetMainLine(l Line) {
	g.Moves, g.Comments, g.Signs, g.Variations = l.Moves, l.Comments, l.Signs, l.Variations
}

// Walk visits each ply, which is a move and what it reveals, with the count of those before it. During a visit, s is the state
// before the ply, from which its variations can be walked in turn. Walk stops at an illegal move, and leaves s as it was.
func (l Line) Walk(s game.State, visit func(before int, ply []game.Move) error) error {
	played, plies := 0, 0
	defer func() { undo(s, played) }()
	for ; played < len(l.Moves); plies++ {
		ply, legal := firstPly(s, l.Moves[played:])
		if !legal {
			return fmt.Errorf("ply %d: %q is illegal", plies+1, s.MoveText(l.Moves[played]))
		}
		if err := visit(plies, ply); err != nil {
			return err
		}
		for _, m := range ply {
			s.Play(m)
			played++
		}
	}
	for before := range l.Variations {
		if before < 0 || before >= plies {
			return fmt.Errorf("a variation replaces ply %d of a line of %d", before+1, plies)
		}
	}
	return nil
}

func firstPly(s game.State, moves []game.Move) (ply []game.Move, legal bool) {
	if p, ok := s.(*xiangqi.Position); ok {
		return moves[:1:1], p.Legal(moves[0])
	}
	n := 0
	defer func() { undo(s, n) }()
	for ; n == 0 || n < len(moves) && s.Mover() == game.Chance; n++ {
		if _, err := game.PlyTexts(s, moves[n:n+1]); err != nil {
			return nil, false
		}
	}
	return moves[:n:n], true
}

func undo(s game.State, moves int) {
	for range moves {
		s.Undo()
	}
}

// PlyWord returns a legal ply as game.PlayPly reads it, such as h2e2 or b2b9Pn.
func PlyWord(s game.State, ply []game.Move) string {
	word := ""
	for _, m := range ply {
		word += s.MoveText(m)
		s.Play(m)
	}
	undo(s, len(ply))
	return word
}

// A Numbering gives the plies of a game their move numbers, which go on from that of its FEN.
type Numbering struct{ firstPly int }

// NumberingFrom returns the numbering of a game that begins at start.
func NumberingFrom(start game.State) Numbering {
	fen := start.FEN()
	number, _ := strconv.Atoi(fen[strings.LastIndexByte(fen, ' ')+1:])
	return Numbering{2*(max(number, 1)-1) + int(start.Mover())}
}

// Of returns the number of the ply after so many, and the seat that plays it.
func (n Numbering) Of(before int) (number int, seat game.Seat) {
	return (n.firstPly+before)/2 + 1, game.Seat((n.firstPly + before) % 2)
}
