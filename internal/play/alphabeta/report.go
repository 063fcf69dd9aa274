package alphabeta

import (
	"cmp"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/mcts"
)

// A Result is a search so far.
type Result struct {
	// Lines are the best first, and count nodes as their visits.
	Lines        []mcts.Line
	Depth, Nodes int
}

func (t *thread) result() Result {
	t.published.Store(int64(t.nodes))
	r := Result{Depth: max(t.completed, 1), Nodes: t.totalNodes()}
	for _, root := range t.roots[:t.lineCount()] {
		r.Lines = append(r.Lines, t.lineOf(root))
	}
	return r
}

// lineOf plays a root move's line out, and goes on from the table where a cut-off has left it short.
// It tells a mate only if the line ends in it, and takes the chance of a draw from the end.
func (t *thread) lineOf(r rootMove) mcts.Line {
	line := mcts.Line{Visits: r.nodes, Value: valueOf(r.score)}
	end := t.scratch
	end.CopyFrom(t.root)
	var verdict game.Verdict
	length := t.completed
	if plies := mate - max(r.score, -r.score); plies <= maxPly {
		length = plies
	}
	for ply := 0; ply < max(len(r.line), length) && !verdict.Over(); ply++ {
		var m game.Move
		if ply < len(r.line) {
			m = r.line[ply]
		} else if m = t.expectedMove(end); m == 0 {
			break
		}
		end.Play(m)
		line.Moves = append(line.Moves, m)
		verdict = end.Judge(ply + 1)
	}
	switch plies := len(line.Moves); {
	case max(r.score, -r.score) >= leastByOracle && max(r.score, -r.score) <= wonByOracle:
		line.Exact, line.Value = true, float32(cmp.Compare(r.score, 0))
	case !verdict.Over() && t.request.Oracle != nil && t.request.Oracle.Exact(end) == game.Draw:
		line.Draw = 1
	case !verdict.Over():
		_, line.Draw = t.evaluator.Value(end)
	case verdict.Result == game.Draw:
		line.Draw = 1
	case !verdict.PathDependent && max(r.score, -r.score) == mate-plies:
		line.Mate = plies * verdict.Result.Score(t.root.Mover())
	}
	return line
}

// expectedMove returns the table's move. Where every move failed low, it is the one that failed by least. It is 0 if none was tried.
func (t *thread) expectedMove(p *xiangqi.Position) (expected game.Move) {
	_, known, _ := t.table.probe(p.Key())
	if m := known.move(); m != 0 && p.Legal(m) {
		return m
	}
	least := infinite
	for _, m := range p.AppendMoves(nil) {
		if _, reply, _ := t.table.probe(p.KeyAfter(m)); reply.bound() != noBound && reply.score() < least {
			expected, least = m, reply.score()
		}
	}
	return expected
}

func (t *thread) report() {
	if t.request.Report != nil {
		t.request.Report(t.result())
		t.reported = time.Now()
	}
}

// reportIfDue keeps a long iteration from being silent.
func (t *thread) reportIfDue() {
	if t.request.Report != nil && !t.stopped && time.Since(t.reported) >= t.request.Interval {
		t.report()
	}
}

// goesOn reports an iteration, and decides whether another is worth its time.
func (t *thread) goesOn() bool {
	t.searchMate()
	best, last := t.roots[0], t.roots[t.lineCount()-1]
	if t.over.Load() || t.completed == t.request.Depth {
		return false
	}
	if plies := mate - max(best.score, -best.score); plies <= maxPly && t.lineOf(best).Mate != 0 {
		// By this depth no move is pruned or reduced out of a shorter mate.
		thorough := plies == 1 || t.completed >= 16+8*plies
		if thorough && decided(last.score) || best.score > 0 && plies < 2*t.request.Mate {
			return false
		}
	}
	if t.request.Enough != nil && t.request.Enough(t.need()) {
		return false
	}
	t.report()
	return true
}

// need returns the share of its usual time that the move deserves.
func (t *thread) need() float64 {
	const steepestFall = 100
	best, p := t.roots[0], &t.params
	if t.completed == 1 {
		t.average = best.score
	}
	fall := clamp(t.average-best.score, -steepestFall/4, steepestFall)
	t.average = (t.average + best.score) / 2
	rivals := 1 - float64(best.nodes)/float64(t.nodes-t.mates.nodes)
	const usualRivals = 0.3
	return float64(p.TimeScale) / 256 * max(1+(rivals-usualRivals)*float64(p.TimeRivals)/256, 0.1) * max(1+float64(fall*p.TimeFall)/(256*steepestFall), 0.1)
}
