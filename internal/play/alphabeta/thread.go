package alphabeta

import (
	"sync/atomic"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/nn"
)

// A thread searches the whole tree on its own, and meets the others only in the tables.
type thread struct {
	*Searcher
	evaluator *nn.Evaluator
	position  *xiangqi.Position

	// nodes counts the moves played. At nextLook the thread publishes it, and sees whether to stop.
	nodes, nextLook int
	published       atomic.Int64
	stopped         bool

	roots []rootMove
	// iteration is the depth under way, and completed the last one that ended.
	iteration, completed int

	frames      [framesBeforeRoot + maxPly + 1]frame
	histories   [2]histories
	corrections [2]corrections

	moves  [game.MaxMoves]game.Move
	logits [maxMoves]float32
	gaps   [maxMoves]uint8
}

const framesBeforeRoot = 2

// A frame is what the search keeps for one ply of the current line.
type frame struct {
	static int
	// reliesOn is the earliest ply, perhaps before the root, whose position the score depends on.
	reliesOn int
	// sincePass is how far back a repetition can reach.
	sincePass int
	parts     partKeys
	// arrival is of the move being tried.
	arrival arrival
	// line is the best play from here, kept only in the principal variation.
	line   []game.Move
	picker movePicker
}

func (t *thread) frame(ply int) *frame { return &t.frames[framesBeforeRoot+ply] }

func (t *thread) evaluate() evaluation { return evaluationOf(t.evaluator.Odds(t.position)) }

func (t *thread) play(ply int, m game.Move) {
	f, next := t.frame(ply), t.frame(ply+1)
	kind, captured := t.position.Kinds(m)
	f.arrival = arrivalOf(kind, m)
	next.parts, next.sincePass = f.parts.after(t.position.Mover(), m, kind, captured), f.sincePass+1
	t.position.Play(m)
	t.prefetchCorrections(ply + 1)
	if t.nodes++; t.nodes >= t.nextLook {
		t.look()
	}
}

func (t *thread) pass(ply int) {
	f, next := t.frame(ply), t.frame(ply+1)
	f.arrival, next.parts, next.sincePass = noArrival, f.parts, 0
	t.position.Pass()
	t.table.prefetch(t.position.Key())
}

// lookEvery is so many nodes as take a fraction of a millisecond.
const lookEvery = 128

// leastNodes lets the first iteration end in all but the wildest positions, however short the time.
const leastNodes = 1000

// look stops the thread if the search is over.
func (t *thread) look() {
	t.published.Store(int64(t.nodes))
	t.nextLook = t.nodes + lookEvery
	if limit := t.request.Nodes; limit > 0 {
		left := limit - t.totalNodes()
		if t.nextLook = t.nodes + min(left, lookEvery); left <= 0 {
			t.over.Store(true)
		}
	}
	if t.request.Expired() {
		t.over.Store(true)
	}
	t.stopped = t.over.Load() && (t.completed > 0 || t.nodes >= leastNodes)
	if t == t.threads[0] && t.completed > 0 {
		t.reportIfDue()
	}
}

// extendLine makes m, and the line after it, the best play from the ply.
func (t *thread) extendLine(ply int, m game.Move) {
	f := t.frame(ply)
	f.line = append(append(f.line[:0], m), t.frame(ply+1).line...)
}
