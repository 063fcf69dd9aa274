package endgame

import (
	"cmp"
	"slices"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/tablefile"
)

// An Outlook is what the tables say of a move, for the side that makes it. A better one is greater.
type Outlook int

// The outlooks. Those in between are not exact: they rest on a ruling on repetition, or on the no-capture limit.
const (
	Loses Outlook = iota - 2
	MayLose
	Draws
	MayWin
	Wins
)

// Exact reports whether the outlook is the game's result under best play.
func (o Outlook) Exact() bool { return o != MayLose && o != MayWin }

// A Move is a legal move with its outlook.
type Move struct {
	game.Move
	Outlook Outlook
	// Distance counts the plies to the next capture or mate, this one included, if the table gives them.
	Distance int
	// Idle is false for a check or a chase, which loses if it is kept up.
	Idle bool
}

// Moves judges every legal move with the game's history, best first: a win by the shortest distance, and a loss by the
// longest. It returns nil unless the tables have every position that a move leads to. It leaves s as it found it.
func (t *Tables) Moves(s game.State) (moves []Move) {
	p := s.(*xiangqi.Position)
	if _, ok := t.lookUp(p); !ok {
		return nil
	}
	for _, m := range p.AppendMoves(nil) {
		judged, ok := t.judge(p, m)
		if !ok {
			return nil
		}
		moves = append(moves, judged)
	}
	slices.SortStableFunc(moves, func(a, b Move) int {
		return cmp.Or(cmp.Compare(b.Outlook, a.Outlook), cmp.Compare(a.delay(), b.delay()))
	})
	return moves
}

// delay orders moves of one outlook, the least first.
func (m Move) delay() int {
	switch {
	case m.Outlook > Draws:
		return m.Distance
	case m.Outlook < Draws:
		// A doubt is better than any loss that only the limit puts off.
		return -cmp.Or(m.Distance, tablefile.NoCaptureLimit+2)
	case m.Idle:
		return 0
	}
	return 1
}

func (t *Tables) judge(p *xiangqi.Position, m game.Move) (_ Move, ok bool) {
	mover := p.Mover()
	_, captured := p.Kinds(m)
	judged := Move{Move: m, Idle: captured != xiangqi.King || !p.ChecksOrChases(m)}
	p.Play(m)
	defer p.Undo()
	if verdict := p.Judge(0); verdict.Over() {
		// A move that ends the game begins no repetition. One that mates is nearer than any capture.
		return Move{Move: m, Outlook: Wins * Outlook(verdict.Result.Score(mover)), Idle: true}, true
	}
	value, ok := t.lookUp(p)
	plies, limit := p.NoCapturePlies()
	inTime := plies+value.Distance() <= limit
	switch {
	case value.Loses() && inTime:
		judged.Outlook = Wins
	case value.Wins() && inTime:
		judged.Outlook = Loses
	case value.OpponentMayLose():
		judged.Outlook = MayLose
	case value.MoverMayLose():
		judged.Outlook = MayWin
	}
	if !value.Undecided() {
		judged.Distance = 1 + min(plies, 1)*value.Distance()
	}
	return judged, ok
}

// Line returns a move and, if it wins or loses, the best play after it for at most so many plies in all.
func (t *Tables) Line(s game.State, first Move, plies int) []game.Move {
	line, end := []game.Move{first.Move}, s.Clone()
	for next := first; len(line) < plies && (next.Outlook == Wins || next.Outlook == Loses); line = append(line, next.Move) {
		end.Play(next.Move)
		moves := t.Moves(end)
		if len(moves) == 0 || game.Judge(end).Over() {
			break
		}
		next = moves[0]
	}
	return line
}
