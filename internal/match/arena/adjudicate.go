package arena

import (
	"fmt"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/internal/endgame"
)

// Adjudication ends games early, on what both players say. Scores are in
// hundredths of a pawn, moves count each player's, and a rule with 0 moves is off.
type Adjudication struct {
	// A game is won once both agree for ResignMoves that one leads by ResignScore.
	ResignMoves int `json:"resign_moves"`
	ResignScore int `json:"resign_score"`
	// A game is drawn once both stay within DrawScore for DrawMoves, once DrawAfter moves have been made, opening included.
	DrawMoves int `json:"draw_moves"`
	DrawScore int `json:"draw_score"`
	DrawAfter int `json:"draw_after"`
	// MaxMoves draws a game that lasts this long after its opening.
	MaxMoves int `json:"max_moves"`
	// ByTables ends a game as soon as it enters an endgame table, whatever the players say.
	ByTables bool `json:"by_tables,omitempty"`
}

// String is what journals store, so a new rule may add to it only when it is on.
func (a Adjudication) String() string {
	text := fmt.Sprintf("{ResignMoves:%d ResignScore:%d DrawMoves:%d DrawScore:%d DrawAfter:%d MaxMoves:%d}", a.ResignMoves, a.ResignScore, a.DrawMoves, a.DrawScore, a.DrawAfter, a.MaxMoves)
	if a.ByTables {
		text += " and by tables"
	}
	return text
}

// An adjudicator follows one game.
type adjudicator struct {
	Adjudication
	tables *endgame.Tables
	// earlier counts the plies that came before the players' first: those of the opening, and those that its FEN states.
	earlier, plies int
	// leading and level count the latest plies in a row with such a score.
	leading [2]int
	level   int
}

func (a Adjudication) newAdjudicator(g game.Game) (_ adjudicator, err error) {
	var tables *endgame.Tables
	if a.ByTables {
		tables, err = endgame.Open(g, "")
	}
	return adjudicator{Adjudication: a, tables: tables}, err
}

// byTables returns a verdict that is not over, unless the tables are to be asked and know the result.
func (a *adjudicator) byTables(s game.State) game.Verdict {
	if a.tables == nil {
		return game.Verdict{}
	}
	return game.Verdict{Result: a.tables.Exact(s), Reason: "endgame table"}
}

// pliesBefore reads the move number that ends a FEN. It returns 0 if there is none.
func pliesBefore(start game.State) int {
	fen := start.FEN()
	number, err := strconv.Atoi(fen[strings.LastIndexByte(fen, ' ')+1:])
	if err != nil || number < 1 {
		return 0
	}
	if start.Mover() == game.Second {
		return 2*number - 1
	}
	return 2*number - 2
}

// see takes in a player's move, and returns the verdict if the game should end there.
func (a *adjudicator) see(mover game.Seat, c choice) game.Verdict {
	a.plies++
	extend(&a.leading[mover], c.Scored && c.Score >= a.ResignScore)
	extend(&a.leading[mover.Other()], c.Scored && -c.Score >= a.ResignScore)
	extend(&a.level, c.Scored && max(c.Score, -c.Score) <= a.DrawScore)
	for seat, plies := range a.leading {
		if a.ResignMoves > 0 && plies/2 >= a.ResignMoves {
			return game.Verdict{Result: game.WinFor(game.Seat(seat)), Reason: "adjudicated win"}
		}
	}
	switch moves := a.plies / 2; {
	case a.DrawMoves > 0 && a.level/2 >= a.DrawMoves && (a.earlier+a.plies)/2 >= a.DrawAfter:
		return game.Verdict{Result: game.Draw, Reason: "adjudicated draw"}
	case a.MaxMoves > 0 && moves >= a.MaxMoves:
		return game.Verdict{Result: game.Draw, Reason: "move limit"}
	}
	return game.Verdict{}
}

func extend(streak *int, holds bool) {
	if holds {
		*streak++
	} else {
		*streak = 0
	}
}
