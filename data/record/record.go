// Package record reads and writes xiangqi games in the formats that people and
// their tools use. It reads PGN, XQF and DhtmlXQ, and writes PGN; moves may be
// in ICCS, WXF or Chinese notation. docs/records.md describes them.
package record

import (
	"cmp"
	"fmt"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Game is the main line of a record.
type Game struct {
	// Tags are in the record's order, under their PGN names. FEN, Result and
	// Format are only what a file said: WritePGN makes its own.
	Tags []Tag
	// Start is the first position's FEN, or "" for the usual one.
	Start string
	Moves []game.Move
	// Result is the record's word, and game.Ongoing where it has none.
	Result game.Result
	// Comments[n] follows the first n moves, so Comments[0] opens the game. It may be nil.
	Comments map[int]string
}

// A Tag is a fact about a game, such as Event, Date, Red or Black.
type Tag struct{ Name, Value string }

// Final returns the position after the last move, or says which move is illegal.
func (g Game) Final() (*xiangqi.Position, error) {
	p, err := g.start()
	if err != nil {
		return nil, err
	}
	for i, m := range g.Moves {
		if !p.Legal(m) {
			return nil, illegalMove(p, m, i+1)
		}
		p.Play(m)
	}
	return p, nil
}

func (g Game) start() (*xiangqi.Position, error) {
	return xiangqi.ParseFEN(cmp.Or(g.Start, xiangqi.StartFEN))
}

func illegalMove(p *xiangqi.Position, m game.Move, ply int) error {
	return fmt.Errorf("ply %d: %q is illegal", ply, p.MoveText(m))
}
