package arena

import (
	"time"

	"chuhe/game"
	"chuhe/internal/match/external"
	"chuhe/internal/play/opening"
)

// Played is a finished game of a match. Journals hold it as JSON.
type Played struct {
	// Index numbers the game from 0. Games 2n and 2n+1 are pair n.
	Index int `json:"index"`
	// Pairing is the match's.
	Pairing int             `json:"pairing,omitempty"`
	Opening opening.Opening `json:"opening"`
	// Plies are the moves after the opening.
	Plies  []Ply       `json:"plies"`
	Result game.Result `json:"result"`
	Reason string      `json:"reason"`
	// Fault is what the loser did wrong, if anything, and Detail says more.
	Fault  external.Fault `json:"fault,omitempty"`
	Detail string         `json:"detail,omitempty"`

	// Usage is by player, not by seat.
	Usage [2]Usage `json:"usage"`
	// Wall is all the time that the game's thread spent since its last game.
	Wall time.Duration `json:"wall"`
	Date string        `json:"date"`
}

// A Ply is a move, with what its player said and spent. A move of chance has neither.
type Ply struct {
	Move game.Move `json:"m"`
	// Score is in hundredths of a pawn, from the mover's view, if Scored.
	Score  int           `json:"s,omitempty"`
	Scored bool          `json:"has_s,omitempty"`
	Nodes  int64         `json:"n,omitempty"`
	Time   time.Duration `json:"t,omitempty"`
}

// Usage is what a player spent on its moves.
type Usage struct {
	Moves   int           `json:"moves"`
	Nodes   int64         `json:"nodes"`
	Time    time.Duration `json:"time"`
	Longest time.Duration `json:"longest"`
	// Setup is the time off the clock that it took to start and to set up positions.
	Setup time.Duration `json:"setup"`
}

func (u *Usage) add(v Usage) {
	*u = Usage{u.Moves + v.Moves, u.Nodes + v.Nodes, u.Time + v.Time, max(u.Longest, v.Longest), u.Setup + v.Setup}
}

// PlayerAt returns who sat in a seat: 0 for the match's first player and 1 for its second.
func (p *Played) PlayerAt(seat game.Seat) int { return int(seat) ^ p.Index&1 }

// Points returns the first player's points: 0, 0.5 or 1.
func (p *Played) Points() float64 { return float64(1+p.Result.Score(game.Seat(p.Index&1))) / 2 }

// Loser returns the player that lost a game that was not drawn.
func (p *Played) Loser() int { return int(p.Points()) }

// Ending returns the reason with its detail.
func (p *Played) Ending() string {
	if p.Detail == "" {
		return p.Reason
	}
	return p.Reason + ": " + p.Detail
}

// moves returns the whole game, opening included.
func (p *Played) moves() []game.Move {
	moves := append(make([]game.Move, 0, len(p.Opening.Moves)+len(p.Plies)), p.Opening.Moves...)
	for _, ply := range p.Plies {
		moves = append(moves, ply.Move)
	}
	return moves
}
