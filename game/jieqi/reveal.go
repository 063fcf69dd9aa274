package jieqi

import (
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/internal/hidden"
	"chuhe/game/xiangqi"
)

// A pool counts one side's unseen pieces, in a byte for each kind.
type pool uint64

func oneOf(k kind) pool { return 1 << (k & 7 * 8) }

func (p pool) count(k kind) int { return int(uint8(p >> (k & 7 * 8))) }
func (p pool) total() int       { return int(p * 0x0101010101010101 >> 56) }

// knowledge is what a position's holder knows of the covered pieces.
type knowledge struct {
	// viewer is a side, or referee.
	viewer game.Seat
	pools  [2]pool
	// lost counts the pieces that each side lost covered, and so has not seen. Only the referee keeps it.
	lost [2]pool
}

const referee = game.Chance

// knownPools returns the pools that features may show: the mover's view of the referee's, and a view's own.
func (p *Position) knownPools() [2]pool {
	pools := p.pools
	pools[p.side&1] += p.lost[p.side&1]
	return pools
}

// reveals are those that a move has yet to make, the mover's first.
type reveals uint8

const (
	moverPending reveals = 1 << iota
	victimPending
)

// An outcome is outcomeBase, which is no square's move, + side×8 + kind.
const (
	outcomeBase game.Move = 0xF000
	// unseen is what a player learns of its own piece that is captured covered.
	unseen = outcomeBase | game.Move(unknown)
)

func outcomeOf(side game.Seat, k kind) game.Move {
	return outcomeBase | game.Move(side)<<3 | game.Move(k)
}
func shownBy(outcome game.Move) kind { return kind(outcome & 7) }

// owner returns whose piece is to be shown next, and the square on which it lay covered.
func (t *turn) owner() (game.Seat, square) {
	if t.pending&moverPending != 0 {
		return t.side.Other() & 1, xiangqi.From(t.last)
	}
	return t.side & 1, xiangqi.To(t.last)
}

func (p *Position) secretFrom(seat game.Seat) bool {
	return p.pending == victimPending && p.side == seat
}

func (p *Position) appendOutcomes(dst []game.Move) []game.Move {
	if p.secretFrom(p.viewer) {
		return append(dst, unseen)
	}
	side, _ := p.owner()
	for k := range kind(hiddenKinds) {
		if p.pools[side].count(k) > 0 {
			dst = append(dst, outcomeOf(side, k))
		}
	}
	return dst
}

// Odds returns the share that an outcome's piece has of its side's pool.
func (p *Position) Odds(outcome game.Move) float32 {
	if outcome == unseen {
		return 1
	}
	side, _ := p.owner()
	return float32(p.pools[side].count(shownBy(outcome))) / float32(p.pools[side].total())
}

// Unseen returns the outcome that leaves a captured piece unnamed, while such a piece is pending.
func (p *Position) Unseen() (game.Move, bool) { return unseen, p.pending == victimPending }

func (p *Position) reveal(outcome game.Move) {
	side, _ := p.owner()
	p.draw(outcome, oneOf(shownBy(outcome)))
	if p.pending&moverPending != 0 {
		to, shown := xiangqi.To(p.last), faceUp(side, shownBy(outcome))
		p.key ^= keyOf(p.cells[to], to) ^ keyOf(shown, to)
		p.cells[to] = shown
	}
	p.pending &= p.pending - 1
}

// conceal takes back a reveal, once the turn is as it was before it.
func (p *Position) conceal(outcome game.Move) {
	p.draw(outcome, -oneOf(shownBy(outcome)))
	if p.pending&moverPending != 0 {
		p.cells[xiangqi.To(p.last)] = startCells[xiangqi.From(p.last)]
	}
}

// draw takes the pending piece out of its pool, or with a negative amount puts it back.
func (p *Position) draw(outcome game.Move, amount pool) {
	if outcome == unseen {
		return
	}
	side, _ := p.owner()
	p.pools[side] -= amount
	if p.pending == victimPending && p.viewer == referee {
		p.lost[side] += amount
	}
}

// View returns a copy in which seat's pieces that were captured covered are back in its pool, and gone from the history.
func (p *Position) View(seat game.Seat) game.State {
	view := p.Clone().(*Position)
	if p.viewer == referee {
		view.pools[seat&1] += p.lost[seat&1]
		view.viewer, view.lost = seat, [2]pool{}
		for i := range view.history {
			if u := &view.history[i]; u.before.pending == victimPending && u.before.side == seat {
				u.move = unseen
			}
		}
	}
	return view
}

// Seen hides from seat what its own piece was, if that is captured covered.
func (p *Position) Seen(m game.Move, seat game.Seat) game.Move {
	if p.secretFrom(seat) {
		return unseen
	}
	return m
}

// Dealt returns what the pending piece is in the numbered deal.
func (p *Position) Dealt(deal uint64) game.Move {
	if p.secretFrom(p.viewer) {
		return unseen
	}
	side, origin := p.owner()
	var counts [hiddenKinds]uint8
	for k := range counts {
		counts[k] = uint8(p.pools[side].count(kind(k)))
	}
	places, past := append(make([]uint8, 0, 16), uint8(origin)), make([]hidden.Reveal, 0, 16)
	var buffer [16]square
	for _, sq := range p.pieces[side].list(&buffer) {
		if p.cells[sq].covered() && sq != xiangqi.To(p.last) {
			places = append(places, uint8(sq))
		}
	}
	for i := range p.history {
		u := &p.history[i]
		if owner, sq := u.before.owner(); u.before.pending != 0 && owner == side && u.move != unseen {
			past = append(past, hidden.Reveal{Square: uint8(sq), Piece: uint8(shownBy(u.move))})
		}
	}
	return outcomeOf(side, kind(hidden.Dealt(rand.NewPCG(deal, uint64(side)), counts[:], places, past, uint8(origin))))
}
