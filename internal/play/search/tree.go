package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"time"

	"chuhe/mcts"
)

// A tree search has no depth of its own, so depth d stands for 2^d simulations.
// Like an alpha-beta engine's, each step then takes about twice as long as the last.
func depthOf(simulations int) int { return max(bits.Len(uint(simulations))-1, 1) }

// Simulations returns the most that a tree search may run for the request, its time aside.
func (r Request) Simulations() int {
	const deepest = 30
	limit := min(cmp.Or(r.Nodes, math.MaxInt), cmp.Or(r.Level.Nodes, math.MaxInt))
	if r.Depth > 0 && r.Depth <= deepest {
		limit = min(limit, 1<<r.Depth)
	}
	return limit
}

const (
	// Steps are counted in simulations a thread.
	smallestStep, largestStep = 64, 4096
	// firstReport keeps the lines of the first instants from flooding a GUI.
	firstReport = 1 << 8
)

// searchTree runs MCTS in steps, between which it reports and asks the time manager.
func (s *Searcher) searchTree(ctx context.Context, r *Request, c *clock) Progress {
	limit, threads, simulations := r.Simulations(), len(s.evaluators), 0
	evaluators := make([]mcts.Evaluator, threads)
	for i, evaluator := range s.evaluators {
		evaluators[i] = evaluator
	}
	progress := func() Progress {
		best := s.treeLines(r.Lines)
		return Progress{Lines: best, Best: best[0], Depth: depthOf(simulations), Nodes: simulations, Time: time.Since(c.began)}
	}
	run := func(step int) mcts.Result {
		return s.tree.Search(ctx, mcts.Limits{Simulations: min(step, limit-simulations), Time: c.left(), Only: r.Only}, evaluators...)
	}
	decided := func(thought time.Duration) bool {
		var two [2]Line
		copy(two[:], s.treeLines(len(two)))
		speed := float64(simulations) / max(time.Since(c.began), time.Microsecond).Seconds()
		// The first steps say little about the speed, as they pay for moving the tree.
		return thought >= c.usual/4 && c.visitsDecide(two[0], two[1], thought, speed)
	}
	for nextDepth, reported := firstReport, c.began; ; {
		step := limit
		if r.Report != nil || c.saves {
			step = min(threads*max(smallestStep, min(simulations/threads/8, largestStep)), nextDepth-simulations)
		}
		result := run(step)
		simulations += result.Simulations
		if step < limit && result.Mate > 0 && movesToMate(result.Mate) > r.Mate && simulations < limit {
			// One long step lets the search look for a quicker mate.
			run(limit)
		}
		// A tree that takes no more simulations has proven its result.
		proven := result.Simulations == 0 || result.Mate > 0
		if step == limit || simulations >= limit || proven || ctx.Err() != nil || c.left() == timeUp || c.enough(decided) {
			break
		}
		if simulations >= nextDepth || time.Since(reported) >= cmp.Or(r.Interval, time.Second) {
			nextDepth, reported = max(nextDepth, 2<<depthOf(simulations)), time.Now()
			if r.Report != nil {
				r.Report(progress())
			}
		}
	}
	return progress()
}

func (s *Searcher) treeLines(n int) []Line { return linesOf(s.tree.Lines(n)) }

// visitsDecide reports whether the choice between the two best lines is made, after
// thinking for so long at so many simulations a second.
func (b budget) visitsDecide(best, second Line, thought time.Duration, speed float64) bool {
	// A rival with a better value and a fair share of the visits is on its way up.
	const fairShare = 8
	if second.Value > best.Value && second.Visits > best.Visits/fairShare {
		return thought >= b.most
	}
	return float64(best.Visits-second.Visits) >= (b.usual-thought).Seconds()*speed
}
