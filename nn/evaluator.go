package nn

import (
	"fmt"

	"chuhe/game"
	"chuhe/internal/fastmath"
	"chuhe/internal/kernel"
)

// An Evaluator runs a network on one position at a time, without allocating.
// Each thread needs its own.
type Evaluator struct {
	encoder          game.Encoder
	tables           Tables
	input, inputBias []int16
	perMove          int

	sums, heads []float32
	active      []uint16
	activations []float32

	// The cache saves the body's work between a position's value and its policy,
	// and for a position reached again. Each entry has a row of policyParts.
	cache       []cacheEntry
	policyParts []float32
}

type cacheEntry struct {
	key         uint64
	value, draw float32
}

// cacheEntries is few enough that the cache stays near the processor.
const cacheEntries = 1 << 12

// NewEncoder returns the encoder that feeds networks of this architecture. It
// refuses another game, or an encoding that the game does not have.
func (a Architecture) NewEncoder(g game.Game) (game.Encoder, error) {
	if a.Game != g.Name() {
		return nil, fmt.Errorf("the network plays %s, not %s", a.Game, g.Name())
	}
	encoder, err := g.Encoder(a.Encoding.Name)
	if err != nil {
		return nil, err
	}
	if encoder.Encoding() != a.Encoding {
		return nil, fmt.Errorf("the network's inputs are %+v, but the game's are %+v", a.Encoding, encoder.Encoding())
	}
	return encoder, nil
}

// NewEvaluator returns an evaluator for states of g.
func NewEvaluator(n *Network, g game.Game) (*Evaluator, error) {
	encoder, err := n.NewEncoder(g)
	if err != nil {
		return nil, err
	}
	input := n.fixed()
	return &Evaluator{
		encoder:     encoder,
		tables:      n.Tables(n.Weights),
		input:       input,
		inputBias:   input[len(input)-n.Hidden:],
		perMove:     n.Encoding.PerMove,
		sums:        make([]float32, n.Hidden),
		heads:       make([]float32, n.Value+n.Policy),
		active:      make([]uint16, n.Hidden),
		activations: make([]float32, n.Hidden),
		cache:       make([]cacheEntry, cacheEntries),
		policyParts: make([]float32, cacheEntries*n.Policy),
	}, nil
}

var outcomeRows = []uint16{0, 1, 2}

// Value returns the mover's chance to win less its chance to lose, and its chance to draw.
func (e *Evaluator) Value(s game.State) (value, draw float32) {
	entry, _ := e.lookUp(s)
	return entry.value, entry.draw
}

// Policy fills logits with one for each of the legal moves.
func (e *Evaluator) Policy(s game.State, moves []game.Move, logits []float32) {
	_, policyPart := e.lookUp(s)
	kernel.Dots(logits[:len(moves)], policyPart, e.tables[PolicyTable].Data, e.encoder.Moves(s, moves, 0), e.perMove)
}

func (e *Evaluator) lookUp(s game.State) (entry *cacheEntry, policyPart []float32) {
	key, width := s.Key(), e.tables[PolicyTable].Columns
	slot := int(key >> 1 % cacheEntries)
	entry, policyPart = &e.cache[slot], e.policyParts[slot*width:][:width]
	// An empty entry's key is 0, so stored ones are odd.
	if entry.key != key|1 {
		entry.key = key | 1
		entry.value, entry.draw = e.runBody(s, policyPart)
	}
	return entry, policyPart
}

func (e *Evaluator) runBody(s game.State, policyPart []float32) (value, draw float32) {
	hidden, values := &e.tables[HiddenTable], &e.tables[ValueTable]
	kernel.SumFixed(e.sums, e.input, e.inputBias, e.encoder.Position(s, 0), fixedUnit)
	n := kernel.Activate(e.active, e.activations, e.sums)
	copy(e.heads, hidden.Bias())
	kernel.Gather(e.heads, hidden.Data, e.active[:n], e.activations)

	e.heads[len(e.heads)-1] = 1
	copy(policyPart, e.heads[values.Columns:])

	valuePart := e.heads[:values.Columns]
	kernel.Rectify(valuePart, valuePart)
	valuePart[len(valuePart)-1] = 1
	var outcomes [Outcomes]float32
	kernel.Dots(outcomes[:], valuePart, values.Data, outcomeRows, 1)
	for i := range outcomes {
		outcomes[i] += e.sums[i]
	}
	fastmath.Softmax(outcomes[:], 1)
	return outcomes[0] - outcomes[2], outcomes[1]
}
