package engine

import (
	"context"
	"math"
	"math/bits"
	"time"

	"chuhe/internal/protocol"
	"chuhe/mcts"
)

// A tree search has no depth of its own, so depth d stands for 2^d simulations.
// Like an alpha-beta engine's, each step then takes about twice as long as the last.
func depthOf(simulations int) int { return max(bits.Len(uint(simulations))-1, 1) }

const deepest = 30

// simulations returns the most that the job may run.
func (j *job) simulations() int {
	limit := math.MaxInt
	if j.Nodes > 0 {
		limit = j.Nodes
	}
	if j.Depth > 0 && j.Depth <= deepest {
		limit = min(limit, 1<<j.Depth)
	}
	if j.weakened() {
		limit = min(limit, skillSimulations(j.settings.skill))
	}
	return limit
}

// A choice is the end of a search. The move to play opens its first variation.
type choice struct {
	protocol.Progress
	wouldDraw bool
}

// choose searches for a job that has a move to play, and reports on the way.
func (s *searcher) choose(ctx context.Context, j *job, report func(protocol.Progress)) (choice, error) {
	began := time.Now()
	if err := s.equip(j.settings); err != nil {
		return choice{}, err
	}
	if j.weakened() {
		// A reused tree would add to the level's simulations.
		s.root = position{}
	}
	s.moveTo(j.position)
	simulations := s.search(ctx, j, began, report)

	lines := s.tree.Lines(maxMultiPV)
	wouldDraw := content(lines[0])
	if j.weakened() {
		chooseBySkill(lines, j.settings.skill, s.random)
	}
	return choice{j.progress(lines, simulations, time.Since(began)), wouldDraw}, nil
}

// content reports whether a draw is as good as playing the best line.
func content(best mcts.Line) bool {
	const worse, level, dead = -0.2, 0.05, 0.9
	return best.Value < worse || best.Value < level && best.Draw > dead
}

const (
	// Steps are counted in simulations a thread. A time limit on each could
	// interrupt the pruning of a large tree again and again.
	smallestStep, largestStep = 64, 4096
	// firstReport keeps the lines of the first instants from flooding the GUI.
	firstReport    = 1 << 8
	reportInterval = time.Second
)

// search runs in steps, between which it reports and looks at the clock. It
// returns the number of new simulations.
func (s *searcher) search(ctx context.Context, j *job, began time.Time, report func(protocol.Progress)) (simulations int) {
	clock := startClock(j, began)
	defer clock.release()
	limits := mcts.Limits{}
	if len(j.only) < len(j.position.state.AppendMoves(nil)) {
		limits.Only = j.only
	}
	limit, threads := j.simulations(), len(s.evaluators)
	nextDepth, reported := firstReport, began
	for {
		step := threads * max(smallestStep, min(simulations/threads/8, largestStep))
		limits.Simulations = min(step, limit-simulations, nextDepth-simulations)
		result := s.tree.Search(ctx, limits, s.evaluators...)
		simulations += result.Simulations
		s.collectGarbage()
		// A tree that takes no more simulations has proven its result.
		proven := result.Simulations == 0
		if result.Mate > 0 && movesToMate(result.Mate) > j.Mate && simulations < limit {
			// One long step lets the search look for a quicker mate.
			limits.Simulations = limit - simulations
			s.tree.Search(ctx, limits, s.evaluators...)
		}
		if ctx.Err() != nil || simulations >= limit || proven || result.Mate > 0 || clock.enough(s.tree, simulations) {
			return simulations
		}
		if simulations >= nextDepth || time.Since(reported) >= reportInterval {
			nextDepth, reported = max(nextDepth, 2<<depthOf(simulations)), time.Now()
			report(j.progress(s.tree.Lines(j.settings.multiPV), simulations, time.Since(began)))
		}
	}
}
