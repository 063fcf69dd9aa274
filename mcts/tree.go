package mcts

import (
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"chuhe/game"
)

// A Tree is a search's memory of one game. It keeps what is still of use from
// move to move, within a fixed budget. Its methods are not safe for concurrent use.
type Tree struct {
	// Oracle, unless it is nil, gives exact values to the positions below the root that it knows.
	Oracle game.Oracle

	params Params
	state  game.State // the root's
	// When the store fills, what is worth keeping is copied to the spare and the two swap.
	store, spare   *store
	root           uint32
	transpositions transpositionTable
	// rootView is the seat from whose view the root is scored.
	rootView game.Seat
	// moved says that the root has advanced since the store was last compacted.
	moved bool
	// restricted says that the root lacks some of its moves.
	restricted bool
	// shared says that several threads are searching.
	shared  bool
	walkers []*walker
	gumbel  gumbelScratch
}

// A store holds nodes, and their edges in runs. Both refer to others by index.
type store struct {
	nodes                []node
	edges                []uint32
	nodeCount, edgeCount uint32
}

// edgesPerNode sets how a store's memory is divided.
const edgesPerNode = 20

// BytesPerSimulation is about how much of a tree's budget one simulation takes.
// A search that outgrows the budget goes on, and forgets its least visited lines.
const BytesPerSimulation = 2*(nodeBytes+4*edgesPerNode) + transpositionBytes

const (
	minNodes = 1 << 10
	maxNodes = 1 << 26
)

// New returns a tree that uses about the given bytes at most. Call Reset before searching.
func New(params Params, bytes int) *Tree {
	n := min(max(bytes/BytesPerSimulation, minNodes), maxNodes)
	newStore := func() *store { return &store{nodes: make([]node, n), edges: make([]uint32, n*edgesPerNode)} }
	return &Tree{params: params, store: newStore(), spare: newStore(), transpositions: newTranspositionTable(n)}
}

// Reset forgets everything and starts from a copy of s. A tree serves one kind of game.
func (t *Tree) Reset(s game.State) {
	if t.state == nil {
		t.state = s.Clone()
	} else {
		t.state.CopyFrom(s)
	}
	t.clear()
}

func (t *Tree) clear() {
	t.store.nodes[0] = node{}
	t.store.nodeCount, t.store.edgeCount = 1, 0
	t.root, t.moved, t.restricted = 0, false, false
	t.transpositions.forget()
}

// Advance plays a legal move, or an outcome of chance, and keeps what is known below it.
func (t *Tree) Advance(m game.Move) {
	if mover := t.state.Mover(); mover != game.Chance {
		t.rootView = mover
	}
	t.state.Play(m)
	for _, child := range t.children(t.rootNode()) {
		if t.store.nodes[child].edge.move() == m {
			t.root, t.moved, t.restricted = child, true, false
			return
		}
	}
	t.clear()
}

func (t *Tree) rootNode() *node { return &t.store.nodes[t.root] }

// solved reports whether the root has an exact value, so that more search is of no use.
func (t *Tree) solved() bool { return t.rootNode().load().settled() }

// children returns the indexes of a node's tried children.
func (t *Tree) children(n *node) []uint32 {
	tried := n.load().tried()
	if tried == 0 {
		return nil
	}
	return t.store.edges[n.edges:][:tried]
}

// walker returns the i-th thread's walker, set at the root.
func (t *Tree) walker(i int, evaluator Evaluator, stop func() bool) *walker {
	if i == len(t.walkers) {
		t.walkers = append(t.walkers, newWalker(t))
	}
	w := t.walkers[i]
	w.state.CopyFrom(t.state)
	w.evaluator, w.played = evaluator, w.played[:0]
	if w.finder != nil {
		w.finder.Stop = stop
	}
	// Seeding by position keeps a search repeatable.
	w.random = *rand.NewPCG(t.state.Key(), uint64(i))
	return w
}

// claim reserves n places of an array of the given capacity, and returns the first.
func (t *Tree) claim(used *uint32, n uint32, capacity int) (first uint32, ok bool) {
	var end uint32
	if t.shared {
		end = atomic.AddUint32(used, n)
	} else {
		*used += n
		end = *used
	}
	return end - n, int(end) <= capacity
}

// addVisits returns the new count.
func (t *Tree) addVisits(n *node, visits int32) int32 {
	if t.shared {
		return atomic.AddInt32(&n.visits, visits)
	}
	n.visits += visits
	return n.visits
}

func (t *Tree) addScore(n *node, score, draw int64) {
	if t.shared {
		atomic.AddInt64(&n.score, score)
		atomic.AddInt64(&n.draw, draw)
	} else {
		n.score += score
		n.draw += draw
	}
}

// swap changes a node's status, unless another thread has changed it first.
func (t *Tree) swap(n *node, old, changed status) bool {
	if t.shared {
		return atomic.CompareAndSwapUint32(&n.status, uint32(old), uint32(changed))
	}
	n.status = uint32(changed)
	return true
}

// lock marks n busy. It fails if another thread holds n, or has changed its status from s.
func (t *Tree) lock(n *node, s status) bool { return s&busy == 0 && t.swap(n, s, s|busy) }

func (t *Tree) loadEdge(n *node, i uint32) uint32 {
	return atomic.LoadUint32(&t.store.edges[n.edges+i])
}

func (t *Tree) indexOf(n *node) uint32 {
	return uint32((uintptr(unsafe.Pointer(n)) - uintptr(unsafe.Pointer(&t.store.nodes[0]))) / nodeBytes)
}

func (t *Tree) setEdge(place *uint32, value uint32) {
	if t.shared {
		atomic.StoreUint32(place, value)
	} else {
		*place = value
	}
}
