package endgame

import (
	"slices"

	"chuhe/game"
)

// Best returns those of the judged moves among which a player may choose freely without spoiling the result.
//
// A win or a loss follows the distance. Any other value only says that the side can hold with an idle move now and then.
// So it takes an idle move if it has a safe one, and otherwise the checks or chases that lead to one soonest.
func (t *Tables) Best(s game.State, judged []Move) []Move {
	first := judged[0]
	if first.Outlook.Decisive() || first.Outlook == MayWin && first.Distance > 0 {
		return judged[:1]
	}
	search := escapeSearch{tables: t, state: s, left: mostEscapeProbes}
	for offences := 0; first.Outlook >= Draws && offences <= mostOffences; offences++ {
		if safe := slices.DeleteFunc(slices.Clone(judged), func(m Move) bool { return !search.escapesBy(m, offences) }); len(safe) > 0 {
			return likeTheFirst(safe)
		}
	}
	return likeTheFirst(judged)
}

func likeTheFirst(judged []Move) []Move {
	return slices.DeleteFunc(slices.Clone(judged), func(m Move) bool { return m.Outlook != judged[0].Outlook })
}

// Past these limits the choice is left to the caller's search, which knows the rules on repetition.
const mostOffences, mostEscapeProbes = 16, 2000

// An escapeSearch looks for the way from a series of checks or chases to a safe idle move.
type escapeSearch struct {
	tables *Tables
	state  game.State
	left   int
}

// escapesBy reports whether m is safe, and the mover needs at most so many checks or chases, m included, whatever the replies.
func (e *escapeSearch) escapesBy(m Move, offences int) bool {
	if m.Outlook < Draws || m.Idle || offences == 0 {
		return m.Outlook >= Draws && m.Idle
	}
	mover := e.state.Mover()
	e.state.Play(m.Move)
	defer e.state.Undo()
	return !slices.ContainsFunc(e.state.AppendMoves(nil), func(reply game.Move) bool {
		e.state.Play(reply)
		defer e.state.Undo()
		if verdict := game.Judge(e.state); verdict.Over() {
			return verdict.Result.Score(mover) < 0
		}
		e.left--
		return e.left < 0 || !slices.ContainsFunc(e.tables.Moves(e.state), func(next Move) bool { return e.escapesBy(next, offences-1) })
	})
}
