package engine

import (
	"context"
	"math"
	"math/bits"
	"time"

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

// answer searches for a job, and returns its last lines.
func (s *searcher) answer(ctx context.Context, j *job) []string {
	if j.position.err != nil || j.NoSearch || len(j.only) == 0 {
		if j.position.err == nil && len(j.position.state.AppendMoves(nil)) == 0 {
			j.out.send(j.dialect.Mated())
		}
		j.hold(ctx)
		return []string{j.dialect.BestMove(nil, false)}
	}
	began := time.Now()
	if err := s.equip(j.settings); err != nil {
		j.hold(ctx)
		return []string{j.dialect.Message(err.Error()), j.dialect.BestMove(nil, false)}
	}
	if j.weakened() {
		// A reused tree would add to the level's simulations.
		s.root = position{}
	}
	s.moveTo(j.position)
	simulations := s.search(ctx, j, began)

	lines := s.tree.Lines(maxMultiPV)
	acceptDraw := content(lines[0])
	if j.weakened() {
		chooseBySkill(lines, j.settings.skill, s.random)
	}
	progress := j.progress(lines, simulations, time.Since(began))
	j.out.send(j.dialect.Info(progress)...)
	j.hold(ctx)
	offered := j.DrawOffered || j.wasHit() && j.drawOnHit
	return []string{j.dialect.BestMove(progress.Variations[0].Moves, offered && acceptDraw)}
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
func (s *searcher) search(ctx context.Context, j *job, began time.Time) (simulations int) {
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
		if ctx.Err() != nil || simulations >= limit || result.Simulations == 0 || result.Mate > 0 || clock.enough(s.tree, simulations) {
			return simulations
		}
		if simulations >= nextDepth || time.Since(reported) >= reportInterval {
			nextDepth, reported = max(nextDepth, 2<<depthOf(simulations)), time.Now()
			j.out.send(j.dialect.Info(j.progress(s.tree.Lines(j.settings.multiPV), simulations, time.Since(began)))...)
		}
	}
}
