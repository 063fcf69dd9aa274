package search

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"chuhe/game"
	"chuhe/internal/endgame"
)

// A countingOracle counts the answers that the tables give.
type countingOracle struct {
	tables *endgame.Tables
	hits   atomic.Int64
}

func (o *countingOracle) Exact(s game.State) game.Result {
	result := o.tables.Exact(s)
	if result != game.Ongoing {
		o.hits.Add(1)
	}
	return result
}

func (s *Searcher) warnOfTables() {
	for _, refusal := range s.tables.TakeRefusals() {
		if s.config.Warn != nil {
			s.config.Warn(refusal)
		} else {
			fmt.Fprintf(os.Stderr, "Warning: %v.\n", refusal)
		}
	}
}

// searchWithTables lets the search ask the tables. At a root that they cover, it searches only the moves that keep the result.
func (s *Searcher) searchWithTables(ctx context.Context, r Request, c *clock) Progress {
	defer s.warnOfTables()
	counter := &countingOracle{tables: s.tables}
	var oracle game.Oracle = counter
	judged := slices.DeleteFunc(s.tables.Moves(s.root), func(m endgame.Move) bool { return len(r.Only) > 0 && !slices.Contains(r.Only, m.Move) })
	var best []endgame.Move
	if len(judged) > 0 {
		counter.hits.Add(int64(len(judged)))
		if best = s.tables.Best(s.root, judged); best[0].Outlook == endgame.Draws {
			best = s.hardestDraws(best)
		}
		r.Only = worthSearching(judged, best, r.Lines)
		c.forced = len(r.Only) == 1
		if s.tree != nil {
			// An earlier search may have settled the root's children by the oracle.
			s.tree.Reset(s.root)
		}
	}
	known := len(best) > 0 && best[0].Outlook.Exact()
	if known || r.Mate > 0 {
		// An exact result would hide a mate, and make all the ways to a draw look alike.
		oracle = nil
	}
	if known && c.saves {
		// The result is safe, so the clock is not spent on it.
		const enoughNodes = 20_000
		r.Nodes = min(cmp.Or(r.Nodes, enoughNodes), enoughNodes)
	}
	complete := func(p Progress) Progress {
		if len(judged) > 0 {
			p.Lines = s.mergeWithTables(p.Lines, judged, best)
		} else {
			s.markCapturesIntoTables(p.Lines)
		}
		p.Best, p.TableHits = p.Lines[0], int(counter.hits.Load())
		return p
	}
	if report := r.Report; report != nil {
		r.Report = func(p Progress) { report(complete(p)) }
	}
	return complete(s.searchWith(ctx, &r, c, oracle))
}

// worthSearching returns the best moves, and as many more as the lines need. Any move of a win or a loss may turn out to be a mate.
func worthSearching(judged, best []endgame.Move, lines int) (moves []game.Move) {
	least := judged[min(lines, len(judged))-1].Outlook
	for _, m := range judged {
		if slices.Contains(best, m) || m.Outlook >= least && (lines > 1 || m.Outlook.Decisive()) {
			moves = append(moves, m.Move)
		}
	}
	return moves
}

// tableLinePlies bounds the line that is shown for a table's move, since each ply takes a probe for every legal move.
const tableLinePlies = 12

// mergeWithTables gives each judged move its exact value, and puts them in order. A mate that the search has found keeps its
// line. Any other win or loss follows the table, which always makes progress. Among the rest, the search decides.
func (s *Searcher) mergeWithTables(searched []Line, judged, best []endgame.Move) (lines []Line) {
	type candidate struct {
		endgame.Move
		line  Line
		place int
	}
	var candidates []candidate
	for place, m := range judged {
		c := candidate{m, Line{Moves: []game.Move{m.Move}}, len(searched) + place}
		at := slices.IndexFunc(searched, func(l Line) bool { return l.Moves[0] == m.Move })
		if at >= 0 && (!m.Outlook.Decisive() || searched[at].Mate > 0 || searched[0].Mate < 0) {
			c.line, c.place = searched[at], at
		} else if !m.Outlook.Decisive() && !slices.Contains(best, m) {
			continue
		}
		candidates = append(candidates, c)
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.Outlook, a.Outlook), cmp.Compare(a.place, b.place))
	})
	if at := slices.IndexFunc(candidates, func(c candidate) bool { return c.Outlook.Decisive() || slices.Contains(best, c.Move) }); at > 0 {
		candidates = slices.Concat(candidates[at:at+1], candidates[:at], candidates[at+1:])
	}
	for _, c := range candidates[:min(len(candidates), len(searched))] {
		if c.Outlook.Exact() {
			c.line.setExact(int(c.Outlook / endgame.Wins))
		}
		if c.line.Mate == 0 && c.Outlook.Decisive() {
			c.line.Moves = s.tables.Line(s.root, c.Move, tableLinePlies)
		}
		lines = append(lines, c.line)
	}
	return lines
}

// markCapturesIntoTables gives the exact value to each line whose first move enters a table.
func (s *Searcher) markCapturesIntoTables(lines []Line) {
	mover := s.root.Mover()
	for i := range lines {
		s.root.Play(lines[i].Moves[0])
		if result := s.tables.Exact(s.root); result != game.Ongoing && !game.Judge(s.root).Over() {
			lines[i].setExact(result.Score(mover))
		}
		s.root.Undo()
	}
}

// setExact takes 1 for a win, 0 for a draw and −1 for a loss.
func (l *Line) setExact(score int) {
	l.Exact, l.Value, l.Draw = true, float32(score), float32(1-score*score)
}
