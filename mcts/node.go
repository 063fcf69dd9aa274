package mcts

import (
	"math"
	"sync/atomic"

	"chuhe/game"
)

// A node is a position reached by one path. Threads share nodes without locks,
// so its fields are read atomically, which costs nothing on most processors.
type node struct {
	// score sums 1 + value over the node's visits, in scoreUnit, from the view
	// of the last player to move. A visit is counted on the way down and scored
	// on the way up, so to other threads one under way looks like a loss.
	score  int64
	draw   int64 // sums the chance of a draw, in scoreUnit
	visits int32
	edge   edge   // the move that led here
	edges  uint32 // where the node's own edges begin
	status uint32
}

const (
	nodeBytes = 32
	scoreUnit = 1 << 20
)

func (n *node) load() status      { return status(atomic.LoadUint32(&n.status)) }
func (n *node) visitCount() int32 { return atomic.LoadInt32(&n.visits) }

// value is the node's worth to the last player to move, from −1 to 1.
func (n *node) value() float32 {
	if s := n.load(); s.settled() {
		return s.value()
	}
	return n.mean(n.visitCount())
}

func (n *node) mean(visits int32) float32 {
	return float32(atomic.LoadInt64(&n.score))/(float32(max(visits, 1))*scoreUnit) - 1
}

func (n *node) drawChance() float32 {
	if s := n.load(); s.settled() {
		return 1 - s.value()*s.value()
	}
	return float32(atomic.LoadInt64(&n.draw)) / (float32(max(n.visitCount(), 1)) * scoreUnit)
}

// negateUnless converts a value between two views, which may be the same seat's.
func negateUnless(sameView bool, value float32) float32 {
	if sameView {
		return value
	}
	return -value
}

// An edge is an untried move: the top of its prior's float32, then the move, so
// the largest edge is the likeliest. Once tried, its place in the node's edges
// holds the child's index instead. Tried edges come first, then the best untried.
type edge uint32

func newEdge(m game.Move, prior float32) edge {
	// A prior has no sign and a small exponent, which leaves ten bits of fraction.
	bits := max(math.Float32bits(prior), smallestPrior) - smallestPrior + 1<<12
	return edge(bits<<3&0xFFFF0000) | edge(m)
}

// smallestPrior is the float32 2⁻⁶⁰.
const smallestPrior = (127 - 60) << 23

func (e edge) move() game.Move { return game.Move(e) }
func (e edge) prior() float32  { return math.Float32frombits(uint32(e)>>16<<13 + smallestPrior) }

// A status packs what must change in one step.
//
//	bits 0–7    how many edges are tried
//	bits 8–15   how many edges there are; 0 until the node is expanded
//	bits 16–17  the mover
//	bits 18–19  the outcome, for the last player to move
//	bit  20     the outcome holds only on this path
//	bit  21     a thread is changing the node
//	bit  22     the node has its first value but no edges yet
//	bits 23–31  plies from here to the end of a proven game
type status uint32

const (
	won     status = 1 << 18
	lost    status = 2 << 18
	drawn   status = 3 << 18
	outcome status = 3 << 18

	pathOnly status = 1 << 20
	busy     status = 1 << 21
	valued   status = 1 << 22

	distanceShift = 23
	maxDistance   = 1<<9 - 1
	proofBits     = outcome | maxDistance<<distanceShift
)

func expandedStatus(edges int, mover game.Seat) status { return status(edges)<<8 | status(mover)<<16 }

func (s status) tried() uint32    { return uint32(s & 0xFF) }
func (s status) count() uint32    { return uint32(s >> 8 & 0xFF) }
func (s status) mover() game.Seat { return game.Seat(s >> 16 & 3) }
func (s status) distance() int    { return int(s >> distanceShift) }

// settled reports whether the node has an exact value, which ends a simulation.
func (s status) settled() bool { return s&outcome != 0 }

// proof returns the outcome if it holds for the position on any path, and otherwise 0.
func (s status) proof() status {
	if s&pathOnly != 0 {
		return 0
	}
	return s & outcome
}

func (s status) value() float32 { return [4]float32{0, 1, -1, 0}[s>>18&3] }

func outcomeOf(score int) status { return [3]status{lost, drawn, won}[score+1] }
