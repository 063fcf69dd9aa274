package pipeline

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/architecture/graph"
	"chuhe/internal/learn/replay"
	"chuhe/internal/learn/train"
)

const (
	// One game in leastStride is held out, or fewer once that would be over twice wantedGames. With under fewestGames, none is.
	leastStride = 16
	wantedGames = 256
	fewestGames = 128
	// overfitRise is a rise of the held-out loss that the noise of training does not explain.
	overfitRise = 0.01
	// overfitReuse is a number of uses of each position that is worth a warning where nothing is held out.
	overfitReuse = 30
)

// A holdout is games that are kept from training, to show whether it overfits.
type holdout struct {
	gameType    game.Game
	valueWeight float32
	// stride is a power of two, so that a game that is held out of a larger stock was held out of the smaller.
	stride uint32
	window *replay.Window

	latest                graph.Losses
	best                  float32
	bestStep, nextMeasure int
	// measured is how many positions the best loss was measured on.
	measured int
}

func newHoldout(c configs.Train, g game.Game, games int64) *holdout {
	h := &holdout{gameType: g, valueWeight: c.ValueWeight, window: replay.NewWindow(g, math.MaxInt32, c.Targets()), best: math.MaxFloat32}
	if games >= fewestGames {
		h.stride = 1 << (bits.Len64(uint64(max(games/wantedGames, leastStride))) - 1)
	}
	return h
}

func (h *holdout) wants(g *data.Game) bool {
	moves := make([]byte, 0, 2*len(g.Plies))
	for i := range g.Plies {
		moves = append(moves, byte(g.Plies[i].Move), byte(g.Plies[i].Move>>8))
	}
	return h.stride > 0 && crc32.ChecksumIEEE(moves)%h.stride == 0
}

// measureIfDue measures whenever the count of steps has doubled.
func (h *holdout) measureIfDue(learner *train.Learner, step int) error {
	if step < h.nextMeasure {
		return nil
	}
	h.nextMeasure = 2 * step
	return h.measure(learner, step)
}

func (h *holdout) measure(learner *train.Learner, step int) error {
	if h.window.Len() == 0 {
		return nil
	}
	candidate, err := learner.Candidate(0)
	if err != nil {
		return err
	}
	if h.latest, err = train.Measure(candidate, h.gameType, h.window, measuredSamples, h.window.Len()); err != nil {
		return err
	}
	// While the window slides, games are still being added, and losses on different games do not compare.
	if h.cost() < h.best || h.window.Len() != h.measured {
		h.best, h.bestStep, h.measured = h.cost(), step, h.window.Len()
	}
	return nil
}

func (h *holdout) cost() float32 { return h.valueWeight*h.latest.Value + h.latest.Policy }

// overfitting returns a warning, or nil.
func (h *holdout) overfitting(reuse float64) error {
	const advice = "add games, or train fewer steps"
	switch rise := h.cost()/h.best - 1; {
	case h.window.Len() > 0 && rise > overfitRise:
		return fmt.Errorf("training overfits: the loss on held-out games has risen %.1f%% since step %d; %s", 100*rise, h.bestStep, advice)
	case h.window.Len() == 0 && reuse > overfitReuse:
		return fmt.Errorf("training probably overfits: each position was used %.0f times; %s", reuse, advice)
	}
	return nil
}
