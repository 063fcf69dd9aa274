package nnue

import (
	"math"
	"math/rand/v2"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/export"
	"chuhe/nn"
)

const (
	// storedWeight is the share of a played position's label that is its stored
	// target, which saw the game go on. The rest is the champion's steadier value.
	storedWeight = 0.5
	// A detour has up to detourPlies random moves, and is dropped unless settlePlies more make it quiet.
	detourPlies = 2
	settlePlies = 6
)

// A lesson is a quiet position with the target of the trained output's logistic.
type lesson struct {
	view
	target float32
}

// soften returns the logistic of half a value's log-odds. A won position is then
// still told from one that is more won, as a search needs to make progress.
func soften(value float32) float32 {
	v := min(max(float64(value), -1), 1)
	win, loss := math.Sqrt(1+v), math.Sqrt(1-v)
	return float32(win / (win + loss))
}

// A teacher makes lessons from a run's positions. Each thread needs its own.
type teacher struct {
	sampler  *data.Sampler
	champion *nn.Evaluator
	random   *rand.Rand
	moves    []game.Move
	logits   [game.MaxMoves]float32
}

// teach draws n positions, and passes on up to two lessons from each: the
// position itself, and the end of a detour from it.
func (t *teacher) teach(n int, learn func(lesson)) {
	for e := range t.sampler.Draw(n, math.MaxInt, t.random) {
		p := e.State.(*xiangqi.Position)
		if export.Quiet(p, likeliest(e.Moves, e.Policy)) {
			value, _ := t.champion.Value(p)
			if e.Outcome != [nn.Outcomes]float32{} {
				value += storedWeight * (e.Outcome[0] - e.Outcome[2] - value)
			}
			learn(lesson{moversView(p), soften(value)})
		}
		if t.detour(p, e.Moves) {
			value, _ := t.champion.Value(p)
			learn(lesson{moversView(p), soften(value)})
		}
	}
}

// detour plays random moves, and then the champion's until the position is quiet.
// Most leaves of an alpha-beta search follow moves that no game would hold.
func (t *teacher) detour(p *xiangqi.Position, moves []game.Move) (quiet bool) {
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

// A pool holds the newest lessons. They cost as much to make as to train on, so
// each is used a few times.
type pool struct {
	lessons []lesson
	added   int
}

func newPool(capacity int) *pool { return &pool{lessons: make([]lesson, 0, capacity)} }

func (p *pool) add(l lesson) {
	if len(p.lessons) < cap(p.lessons) {
		p.lessons = append(p.lessons, l)
	} else {
		p.lessons[p.added%len(p.lessons)] = l
	}
	p.added++
}

// draw fills dst at random, in one tight loop so that the cache misses overlap.
func (p *pool) draw(dst []lesson, random *rand.Rand) {
	for i := range dst {
		dst[i] = p.lessons[random.IntN(len(p.lessons))]
	}
}
