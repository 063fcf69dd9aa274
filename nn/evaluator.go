package nn

import (
	"fmt"

	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/numeric/kernel"
)

// An Evaluator runs a network on one position at a time, without allocating.
// Each thread needs its own. A search is faster with a [FastEvaluator].
type Evaluator struct {
	encoder game.Encoder
	body    architecture.Body
	policy  Table
	perMove int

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
	return &Evaluator{
		encoder:     encoder,
		body:        n.spec().Architecture().NewBody(n.spec().Divide(n.Weights), n.fixed()),
		policy:      n.Tables(n.Weights)[PolicyTable],
		perMove:     n.Encoding.PerMove,
		cache:       make([]cacheEntry, cacheEntries),
		policyParts: make([]float32, cacheEntries*n.Policy),
	}, nil
}

// Value returns the mover's chance to win less its chance to lose, and its chance to draw.
func (e *Evaluator) Value(s game.State) (value, draw float32) {
	entry, _ := e.lookUp(s)
	return entry.value, entry.draw
}

// Policy fills logits with one for each of the legal moves.
func (e *Evaluator) Policy(s game.State, moves []game.Move, logits []float32) {
	_, policyPart := e.lookUp(s)
	kernel.Dots(logits[:len(moves)], policyPart, e.policy.Data, e.encoder.Moves(s, moves, 0), e.perMove)
}

func (e *Evaluator) lookUp(s game.State) (entry *cacheEntry, policyPart []float32) {
	key, width := s.Key(), e.policy.Columns
	slot := int(key >> 1 % cacheEntries)
	entry, policyPart = &e.cache[slot], e.policyParts[slot*width:][:width]
	// An empty entry's key is 0, so stored ones are odd.
	if entry.key != key|1 {
		entry.key = key | 1
		entry.value, entry.draw = e.body(e.encoder.Position(s, 0), policyPart)
	}
	return entry, policyPart
}
