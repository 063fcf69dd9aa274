package architecture

import (
	"slices"

	"chuhe/game"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// A fixedInput is a first layer in 16 bits. The row after the features' is zero, and stands for no feature.
type fixedInput struct {
	rows, bias []int16
	vacant     uint16
}

func newFixedInput(t layer.Matrix) fixedInput {
	rows := allToFixed(t.Data, kernel.SumBits)
	last := rows[len(rows)-t.Columns:]
	l := fixedInput{rows, slices.Clone(last), uint16(t.Rows - 1)}
	clear(last)
	return l
}

// A slotEncoder can list a position's features so that each has a slot of its own, and a move changes few.
type slotEncoder interface {
	// Slots lists the features in dst, which has room for maxSlots. The list's length is a multiple
	// of kernel.Lanes, and Encoding.Inputs fills a vacant slot. ply counts the moves that led to s.
	Slots(s game.State, dst []uint16) (slots []uint16, ply int)
}

const (
	maxSlots = 512
	// frameCount is a power of two. Plies that far apart share a frame.
	frameCount = 16
)

// A frame holds the sums of some features. Any frame can be updated to any position, and a near one cheaply.
type frame struct {
	slots   []uint16
	sums    []int16
	written uint64
}

// An accumulator works out the first layer. Where the encoder has slots, it starts from
// the sums of a position nearby that has the same mover, as NNUE does (Nasu, 2018).
type accumulator struct {
	*fixedInput
	encoder game.Encoder
	slotted slotEncoder

	frames         [frameCount]frame
	updates        uint64
	spare          []uint16
	removed, added [maxSlots]uint16
}

func newAccumulator(l *fixedInput, encoder game.Encoder) *accumulator {
	a := &accumulator{fixedInput: l, encoder: encoder, spare: make([]uint16, maxSlots)}
	a.slotted, _ = encoder.(slotEncoder)
	for i := range a.frames {
		a.frames[i] = frame{slots: make([]uint16, 0, maxSlots), sums: slices.Clone(l.bias)}
	}
	return a
}

// update fills units, and returns the sums, which are good until it is called again.
func (a *accumulator) update(s game.State, units []int16) []int16 {
	if a.slotted == nil {
		kernel.Update(a.frames[0].sums, units, a.bias, a.rows, nil, a.encoder.Position(s, 0))
		return a.frames[0].sums
	}
	slots, ply := a.slotted.Slots(s, a.spare[:maxSlots])
	frameAt := func(ply int) *frame { return &a.frames[ply&(frameCount-1)] }
	// This ply's frame holds a sibling, unless the search has since been nearer the root.
	own, base := frameAt(ply), frameAt(ply)
	if max(frameAt(ply-1).written, frameAt(ply-2).written) > own.written {
		base = frameAt(ply - 2)
	}
	n := kernel.Changes(a.removed[:], a.added[:], a.pad(base.slots, len(slots)), a.pad(slots, len(base.slots)))
	kernel.Update(own.sums, units, base.sums, a.rows, a.removed[:n], a.added[:n])
	a.updates++
	own.slots, own.written, a.spare = slots, a.updates, own.slots
	return own.sums
}

func (a *accumulator) pad(slots []uint16, length int) []uint16 {
	for len(slots) < length {
		slots = append(slots, a.vacant)
	}
	return slots
}
