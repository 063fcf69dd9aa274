package alphabeta

import (
	"cmp"
	"math"
	"slices"

	"chuhe/game"
)

// A rootMove keeps its line and its score until a later iteration has found better ones.
type rootMove struct {
	line            []game.Move
	score           int
	surprise, nodes int
}

// start sets the thread at the root, with the moves in the policy's order.
func (t *thread) start() {
	t.position.CopyFrom(t.root)
	t.nodes, t.nextLook, t.stopped, t.completed = 0, 0, false, 0
	for ply := -framesBeforeRoot; ply < 0; ply++ {
		t.frame(ply).arrival, t.frame(ply).static = noArrival, infinite
	}
	f := t.frame(0)
	f.parts, f.sincePass = partKeysOf(t.position), math.MaxInt32
	f.static = t.corrected(0, t.evaluate().score)

	t.rank(0, 0, math.MaxUint8)
	t.roots = t.roots[:0]
	_, known, _ := t.table.probe(t.position.Key())
	for m, surprise := f.picker.next(); m != 0; m, surprise = f.picker.next() {
		if only := t.request.Only; len(only) == 0 || slices.Contains(only, m) {
			t.roots = append(t.roots, rootMove{line: []game.Move{m}, score: f.static, surprise: surprise})
			if m == known.move() {
				t.promote(len(t.roots)-1, 0)
			}
		}
	}
}

// promote moves a root move up to the given place.
func (t *thread) promote(from, to int) {
	moved := t.roots[from]
	copy(t.roots[to+1:], t.roots[to:from])
	t.roots[to] = moved
}

// deepen searches ever deeper, until the search is over.
func (t *thread) deepen() {
	t.start()
	lines := t.lineCount()
	for t.iteration = 1; t.iteration <= min(cmp.Or(t.request.Depth, MaxDepth), MaxDepth); t.iteration++ {
		for place := range lines {
			if t.aspire(place); t.stopped {
				return
			}
		}
		slices.SortStableFunc(t.roots[:lines], func(a, b rootMove) int { return b.score - a.score })
		if t.completed = t.iteration; t == t.threads[0] && !t.goesOn() {
			return
		}
	}
}

func (t *thread) lineCount() int { return clamp(t.request.Lines, 1, len(t.roots)) }

// aspire finds the best of the moves from a place on, in a window around that place's last score.
func (t *thread) aspire(place int) {
	const firstNarrowed = 4
	alpha, beta, depth, width := -infinite, infinite, t.iteration, t.params.Aspiration
	if last := t.roots[place].score; t.iteration >= firstNarrowed && !decided(last) {
		width += max(last, -last) / 16
		alpha, beta = last-width, last+width
	}
	for {
		score := t.searchRoot(alpha, beta, depth, place)
		switch width += width / 2; {
		case t.stopped:
			return
		case score <= alpha:
			alpha, beta, depth = score-width, (alpha+beta)/2, t.iteration
		case score >= beta:
			// A move that keeps failing high is confirmed more cheaply.
			beta, depth = score+width, max(depth-1, t.iteration-2, 1)
		default:
			return
		}
		if decided(score) {
			alpha, beta, depth = -infinite, infinite, t.iteration
		}
	}
}

// searchRoot brings the best of the moves from a place on to that place, unless all fail low.
func (t *thread) searchRoot(alpha, beta, depth, place int) int {
	n := node{alpha: alpha, beta: beta, depth: depth, pv: true, improving: true, estimate: alpha}
	best := -infinite
	for i := place; i < len(t.roots) && best < beta; i++ {
		r, before, reduction := &t.roots[i], t.nodes, 0
		if i > place {
			reduction = t.reduction(&n, r.surprise)
		}
		t.table.prefetch(t.position.KeyAfter(r.line[0]))
		t.play(0, r.line[0])
		score := t.searchChild(&n, max(alpha, best), depth-1, reduction, i == place)
		t.position.Undo()
		if r.nodes += t.nodes - before; t.stopped {
			break
		}
		if score > max(alpha, best) {
			// A move that has once been best is no surprise.
			r.line, r.score, r.surprise = append(r.line[:1], t.frame(1).line...), score, min(r.surprise, nat)
			t.promote(i, place)
		}
		best = max(best, score)
	}
	return best
}
