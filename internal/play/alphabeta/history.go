package alphabeta

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// An arrival numbers a kind of piece with the square that it moves to.
type arrival uint16

const (
	squares = xiangqi.Files * xiangqi.Ranks
	// noArrival stands for a null move, and for the moves before the root.
	noArrival = arrival(xiangqi.King+1) * squares
	arrivals  = noArrival + 1
)

var squareNumbers = func() (table [256]uint8) {
	for i := range squares {
		table[xiangqi.NewSquare(i%xiangqi.Files, i/xiangqi.Files)] = uint8(i)
	}
	return table
}()

func arrivalOf(kind xiangqi.Kind, m game.Move) arrival {
	return arrival(kind)*squares + arrival(squareNumbers[xiangqi.To(m)])
}

// A historyRow says how well each arrival has done, within ±2^historyBits.
type historyRow [arrivals]int16

const historyBits = 13

// histories are one side's. A move is judged alone (by what it captures), as a
// reply to the opponent's last move, and as a follow-up to the side's own.
type histories struct {
	own                [8]historyRow
	replies, followUps [arrivals]historyRow
}

func (t *thread) historiesAt(ply int) (own *[8]historyRow, replies, followUps *historyRow) {
	h := &t.histories[t.position.Mover()&1]
	return &h.own, &h.replies[t.frame(ply-1).arrival], &h.followUps[t.frame(ply-2).arrival]
}

// nudge adds to a history, the less the nearer it is to the limit on that side.
func nudge(history *int16, change int) {
	*history += int16(change - int(*history)*max(change, -change)>>historyBits)
}

// reward credits the move that failed high, and debits those that were tried before it.
func (t *thread) reward(ply, depth int, best game.Move, failed []game.Move) {
	const deepest = 8
	own, replies, followUps := t.historiesAt(ply)
	change := func(m game.Move, by int) {
		kind, captured := t.position.Kinds(m)
		at := arrivalOf(kind, m)
		nudge(&own[captured&7][at], by)
		nudge(&replies[at], by)
		nudge(&followUps[at], by)
	}
	change(best, t.params.HistoryBonus*min(depth, deepest))
	for _, m := range failed {
		change(m, -t.params.HistoryMalus*min(depth, deepest))
	}
}
