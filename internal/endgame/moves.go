package endgame

import (
	"cmp"
	"math"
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

// Decisive reports whether the outlook is a sure win or a sure loss.
func (o Outlook) Decisive() bool { return o == Wins || o == Loses }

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
	nearest := t.nearestRepeated(p)
	for _, m := range p.AppendMoves(nil) {
		judged, ok := t.judge(p, m, nearest)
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
	const noDistance = tablefile.NoCaptureLimit + 2
	switch {
	case m.Outlook == Wins:
		return m.Distance
	case m.Outlook == MayWin:
		return cmp.Or(m.Distance, noDistance)
	case m.Outlook < Draws:
		// A doubt is better than any loss that only the limit puts off.
		return -cmp.Or(m.Distance, noDistance)
	}
	return 0
}

// nearestRepeated returns, for each side, the least distance among its won positions that have already stood twice.
// Best play from further away may pass through such a position, where the rules would end the game.
func (t *Tables) nearestRepeated(p *xiangqi.Position) (nearest [2]int) {
	nearest = [2]int{math.MaxInt, math.MaxInt}
	earlier := p.Clone().(*xiangqi.Position)
	for plies, _ := p.NoCapturePlies(); plies > 0 && earlier.Played() > 0; plies-- {
		if last, _ := earlier.Repetitions(plies); last > 0 {
			if value, _ := t.lookUp(earlier); !value.Undecided() {
				winner := earlier.Mover()
				if value.Loses() {
					winner = winner.Other()
				}
				nearest[winner] = min(nearest[winner], value.Distance())
			}
		}
		earlier.Undo()
	}
	return nearest
}

func (t *Tables) judge(p *xiangqi.Position, m game.Move, nearestRepeated [2]int) (_ Move, ok bool) {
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
	holdsFor := func(winner game.Seat) bool {
		return plies+value.Distance() <= limit && (plies == 0 || value.Distance() <= nearestRepeated[winner])
	}
	switch last, _ := p.Repetitions(plies); {
	case value.Loses() && holdsFor(mover):
		judged.Outlook = Wins
	case value.Wins() && holdsFor(mover.Other()):
		judged.Outlook = Loses
	case value.OpponentMayLose():
		judged.Outlook = MayLose
	case value.MoverMayLose():
		judged.Outlook = MayWin
	case last > 0:
		// A side that has begun a perpetual check or chase may be unable to leave it in time.
		judged.Outlook = MayWin * Outlook(p.JudgeRepetition(last).Result.Score(mover))
	}
	if !value.Undecided() {
		judged.Distance = 1 + min(plies, 1)*value.Distance()
	}
	return judged, ok
}

// Line returns a move and, if it wins or loses, the best play after it for at most so many plies in all.
func (t *Tables) Line(s game.State, first Move, plies int) []game.Move {
	line, end := []game.Move{first.Move}, s.Clone()
	for next := first; len(line) < plies && next.Outlook.Decisive(); line = append(line, next.Move) {
		end.Play(next.Move)
		moves := t.Moves(end)
		if len(moves) == 0 || game.Judge(end).Over() {
			break
		}
		next = moves[0]
	}
	return line
}
