package nnue

import (
	"math"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/architecture"
	"chuhe/internal/export"
	"chuhe/internal/learn/replay"
	"chuhe/nn"
)

const (
	// storedWeight is the weight, in a played position's label, of its stored target,
	// which reflects the rest of the game. The rest is the champion's less noisy value.
	storedWeight = 0.5
	// A detour has up to detourPlies random moves, and is dropped unless settlePlies more make it quiet.
	detourPlies = 2
	settlePlies = 6
)

// An example is a quiet position and the target for the logistic of the network's output.
type example struct {
	view
	target float32
}

// soften returns the logistic of half a value's log-odds. A won position then still
// scores below a more clearly won one, which a search needs to make progress.
func soften(value float32) float32 {
	v := min(max(float64(value), -1), 1)
	win, loss := math.Sqrt(1+v), math.Sqrt(1-v)
	return float32(win / (win + loss))
}

// A labeler makes examples from a run's positions. Each thread needs its own.
type labeler struct {
	sampler  *replay.Sampler
	champion *nn.Evaluator
	random   *rand.Rand
	moves    []game.Move
	logits   [game.MaxMoves]float32
}

// label draws n positions, and passes on up to two examples from each: the
// position itself, and the end of a detour from it.
func (t *labeler) label(n int, add func(example)) {
	for e := range t.sampler.Draw(n, math.MaxInt, t.random) {
		p := e.State.(*xiangqi.Position)
		if export.Quiet(p, likeliest(e.Moves, e.Policy)) {
			value, _ := t.champion.Value(p)
			if e.Outcome != [architecture.Outcomes]float32{} {
				value += storedWeight * (e.Outcome[0] - e.Outcome[2] - value)
			}
			add(example{moversView(p), soften(value)})
		}
		if t.detour(p, e.Moves) {
			value, _ := t.champion.Value(p)
			add(example{moversView(p), soften(value)})
		}
	}
}

// detour plays random moves, and then the champion's until the position is quiet.
// Most leaves of an alpha-beta search follow moves that no game would hold.
func (t *labeler) detour(p *xiangqi.Position, moves []game.Move) (quiet bool) {
	randomPlies := 1 + t.random.IntN(detourPlies)
	for ply := 0; ply <= randomPlies+settlePlies && len(moves) > 0; ply++ {
		var m game.Move
		if ply < randomPlies {
			m = moves[t.random.IntN(len(moves))]
		} else {
			t.champion.Policy(p, moves, t.logits[:])
			if m = likeliest(moves, t.logits[:len(moves)]); export.Quiet(p, m) {
				return true
			}
		}
		p.Play(m)
		t.moves = p.AppendMoves(t.moves[:0])
		moves = t.moves
	}
	return false
}

func likeliest(moves []game.Move, weights []float32) game.Move {
	best := 0
	for i, w := range weights {
		if w > weights[best] {
			best = i
		}
	}
	return moves[best]
}

// A buffer holds the newest examples. They cost as much to make as to train on, so
// each is used a few times.
type buffer struct {
	examples []example
	added    int
}

func newBuffer(capacity int) *buffer { return &buffer{examples: make([]example, 0, capacity)} }

func (p *buffer) add(l example) {
	if len(p.examples) < cap(p.examples) {
		p.examples = append(p.examples, l)
	} else {
		p.examples[p.added%len(p.examples)] = l
	}
	p.added++
}

// draw fills dst at random, in one tight loop so that the cache misses overlap.
func (p *buffer) draw(dst []example, random *rand.Rand) {
	for i := range dst {
		dst[i] = p.examples[random.IntN(len(p.examples))]
	}
}
