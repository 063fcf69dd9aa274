package architecture

import (
	"math"

	"chuhe/game"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// quantizedQuadratic is a network's weights in 16 bits. Its value and policy parts
// are separate layers, since most positions of a search never need a policy.
type quantizedQuadratic struct {
	Spec
	input                 fixedInput
	valuePart, policyPart kernel.FixedLayer
	// odds has two rows: a win's and a loss's, each less a draw's.
	odds, policy fixedTable
}

func (q quadratic) Quantize(tables []layer.Matrix) func(game.Encoder) Evaluator {
	values, odds := tables[valueTable], layer.Zeros(2, q.Value)
	for i, draw := range values.Row(1) {
		odds.Row(0)[i], odds.Row(1)[i] = values.Row(0)[i]-draw, values.Row(2)[i]-draw
	}
	weights := &quantizedQuadratic{
		Spec: q.Spec, input: newFixedInput(tables[inputTable]),
		valuePart:  newFixedLayer(part(tables[hiddenTable], 0, q.Value), 0),
		policyPart: newFixedLayer(part(tables[hiddenTable], q.Value, q.Policy), math.MinInt16),
		odds:       newFixedTable(odds, 1), policy: newFixedTable(tables[policyTable], q.Encoding.PerMove),
	}
	return func(encoder game.Encoder) Evaluator {
		return &fastQuadratic{
			quantizedQuadratic: weights, encoder: encoder, sums: newAccumulator(&weights.input, encoder),
			units: make([]int16, cachedBodies*q.Hidden), heads: make([]int16, max(q.Value, q.Policy)),
		}
	}
}

// cachedBodies is few enough to leave the weights near the processor.
const cachedBodies = 1 << 8

type fastQuadratic struct {
	*quantizedQuadratic
	encoder game.Encoder
	sums    *accumulator
	heads   []int16
	odd     [2]float32

	// The cache saves the first layer's work between a position's value and its policy. Each entry has a row of units.
	cache [cachedBodies]cachedBody
	units []int16
}

type cachedBody struct {
	key    uint64
	bypass [Outcomes]int16
}

func (e *fastQuadratic) body(s game.State) (bypass *[Outcomes]int16, units []int16) {
	key := s.Key()
	slot := int(key >> 1 % cachedBodies)
	entry, units := &e.cache[slot], e.units[slot*e.Hidden:][:e.Hidden]
	// An empty entry's key is 0, so stored ones are odd.
	if entry.key != key|1 {
		entry.key, entry.bypass = key|1, [Outcomes]int16(e.sums.update(s, units))
	}
	return &entry.bypass, units
}

func (e *fastQuadratic) Odds(s game.State) (win, loss float32) {
	bypass, units := e.body(s)
	e.valuePart.Apply(e.heads, units)
	kernel.DotsFixed(e.odd[:], e.heads[:e.Value], e.odds.rows, outcomeRows, 1, e.odds.unit)
	draw := float32(bypass[1])
	return e.odd[0] + (float32(bypass[0])-draw)*fixedUnit, e.odd[1] + (float32(bypass[2])-draw)*fixedUnit
}

func (e *fastQuadratic) Policy(s game.State, moves []game.Move, logits []float32) {
	_, units := e.body(s)
	e.policyPart.Apply(e.heads, units)
	kernel.DotsFixed(logits[:len(moves)], e.heads[:e.Shape.Policy], e.policy.rows, e.encoder.Moves(s, moves, 0), e.Encoding.PerMove, e.policy.unit)
}
