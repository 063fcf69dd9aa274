package alphabeta

import (
	"math"
	"math/bits"

	"chuhe/game"
)

// nat is the unit of surprise, which is −ln of a move's share in the softmax of logit plus history.
const nat = 256

// maxMoves is more than any position has.
const maxMoves = 128

// A movePicker hands out a position's moves, the least surprising first.
type movePicker struct {
	// ranked holds each move under its cost, which is its surprise less offset.
	ranked    [maxMoves]uint32
	n, offset int
	// passed is above every element that has been handed out.
	passed uint32
	// farthest is the largest gap that has been ranked.
	farthest int
}

// next returns 0 when no move is left. Inlined, its loop would be compiled with branches that cannot be predicted.
//
//go:noinline
func (p *movePicker) next() (m game.Move, surprise int) {
	// The elements under passed wrap around to be the largest.
	passed, nearest := p.passed, ^p.passed
	for _, r := range p.ranked[:p.n] {
		nearest = min(nearest, r-passed)
	}
	if nearest == ^passed {
		return 0, 0
	}
	chosen := passed + nearest
	p.passed = chosen + 1
	return game.Move(chosen), int(chosen>>16) + p.offset
}

// historyReach is about the most that histories take off a surprise.
const historyReach = nat

// rankNear fills the ply's picker with the legal moves that may be within a surprise. It leaves most out, and so saves reading their histories.
func (t *thread) rankNear(ply, surprise int) {
	t.frame(ply).picker.farthest = min((surprise+historyReach)*gapsPerNat/t.params.PolicyWeight, math.MaxUint8)
	t.rank(ply, 0, t.frame(ply).picker.farthest)
}

// rankFar fills the picker with the moves that rankNear left out, unless it has already done so.
func (t *thread) rankFar(ply int) bool {
	p := &t.frame(ply).picker
	if p.farthest == math.MaxUint8 {
		return false
	}
	t.rank(ply, p.farthest+1, math.MaxUint8)
	p.farthest = math.MaxUint8
	return true
}

// likelyGap is that of a move which will probably be tried. Its entry in the table is fetched while the histories are.
const likelyGap = 2 * gapsPerNat

// rank fills the ply's picker with the legal moves whose gaps are in a range.
func (t *thread) rank(ply, nearest, farthest int) {
	moves, p := t.position.AppendMoves(t.moves[:0]), &t.frame(ply).picker
	if t.gaps[0] = 0; len(moves) > 1 {
		t.fillGaps(moves)
	}
	var total, n uint32
	for i, m := range moves {
		gap := t.gaps[i&(maxMoves-1)]
		total += t.gapDecays[gap]
		p.ranked[n&(maxMoves-1)] = uint32(gap)<<16 | uint32(m)
		n += uint32(one(gap-uint8(nearest) <= uint8(farthest-nearest)))
	}
	own, replies, followUps := t.historiesAt(ply)
	params := &t.params
	for i, r := range p.ranked[:n] {
		m, gap := game.Move(r), uint8(r>>16)
		if gap < likelyGap {
			t.table.prefetch(t.position.KeyAfter(m))
		}
		kind, captured := t.position.Kinds(m)
		at := arrivalOf(kind, m)
		history := int(own[captured&7][at])*params.HistoryWeight + int(replies[at])*params.ReplyWeight + int(followUps[at])*params.FollowUpWeight
		cost := max(params.costOf(gap)-history>>historyBits, 0)
		total += decayOf(cost) - t.gapDecays[gap]
		p.ranked[i] = uint32(cost)<<16 | uint32(m)
	}
	p.n, p.passed, p.offset = int(n), 0, logOf(total)
}

// costOf leaves room under the best logit's cost for what histories take off.
func (p *Params) costOf(gap uint8) int { return 4*nat + int(gap)*p.PolicyWeight/gapsPerNat }

const decayStep, decayBits = 8, 24

// decays[i] is e to the power of −i × decayStep / nat, with decayBits fraction bits.
var decays = func() (table [512]uint32) {
	for i := range table {
		table[i] = uint32(math.Round(math.Exp(-float64(i)*decayStep/nat) * (1 << decayBits)))
	}
	return table
}()

func decayOf(cost int) uint32 { return decays[min(uint(cost)/decayStep, uint(len(decays)-1))] }

// logs[i] is nat × ln i.
var logs = func() (table [256]int16) {
	for i := 1; i < len(table); i++ {
		table[i] = int16(math.Round(nat * math.Log(float64(i))))
	}
	return table
}()

// logOf returns nat × ln x, for a sum of decays.
func logOf(x uint32) int {
	shift := max(bits.Len32(x)-8, 0)
	return int(logs[uint8(x>>shift)]) + (shift-decayBits)*int(logs[16])/4
}
