package mcts

import (
	"math"
	"sync/atomic"
)

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// explore picks a child by PUCT. Untried moves differ only in prior, so the
// likeliest stands for them all. sameView says that n is scored from its mover's view.
func (t *Tree) explore(n *node, s status, sameView bool) (*node, progress) {
	nodes, edges := t.store.nodes, t.store.edges[n.edges:][:s.count()]
	visits := max(n.visitCount()-1, 1) // without the visit under way
	scale := t.params.Exploration * sqrt(float32(visits))

	var best *node
	bestScore, triedPrior := float32(-math.MaxFloat32), float32(0)
	for _, index := range edges[:s.tried()] {
		child := &nodes[index]
		prior, childVisits := child.edge.prior(), child.visitCount()
		triedPrior += prior
		score := child.mean(childVisits)
		if cs := child.load(); cs.settled() {
			// A proven loss is the last resort; the first proven win ends the search here.
			score = cs.value()
			if cs.proof() != 0 {
				score *= 1000
			}
		}
		score += scale * prior / float32(1+childVisits)
		if score > bestScore {
			best, bestScore = child, score
		}
	}
	if s.tried() == s.count() {
		return best, done
	}
	value := negateUnless(sameView, n.mean(visits))
	// The conversions keep the products from being fused, so that all processors choose alike.
	untried := edge(atomic.LoadUint32(&edges[s.tried()]))
	if value-float32(t.params.FirstPlay*sqrt(triedPrior))+float32(scale*untried.prior()) > bestScore {
		return t.try(n, s, s.tried())
	}
	return best, done
}

// sample picks an outcome of chance at random among those that have had less
// than their share of visits. The first draw has the true odds, and the shares
// then approach them faster than independent draws would.
func (w *walker) sample(n *node, s status) (*node, progress) {
	t := w.tree
	edges := t.store.edges[n.edges:][:s.count()]
	visits := float32(1)
	for _, index := range edges[:s.tried()] {
		visits += float32(t.store.nodes[index].visitCount())
	}
	var chosen uint32
	var total float32
	for i := range s.count() {
		var deficit float32
		if e := atomic.LoadUint32(&edges[i]); i < s.tried() {
			child := &t.store.nodes[e]
			deficit = child.edge.prior()*visits - float32(child.visitCount())
		} else {
			deficit = edge(e).prior() * visits
		}
		if deficit > 0 {
			total += deficit
			if float32(w.random.Uint64()>>40)*0x1p-24*total < deficit {
				chosen = i
			}
		}
	}
	if chosen < s.tried() {
		return &t.store.nodes[edges[chosen]], done
	}
	return t.try(n, s, chosen)
}

// try turns n's untried edge i into a child.
func (t *Tree) try(n *node, s status, i uint32) (*node, progress) {
	if !t.lock(n, s) {
		return nil, collided
	}
	index, ok := t.claim(&t.store.nodeCount, 1, len(t.store.nodes))
	if !ok {
		t.swap(n, s|busy, s)
		return nil, full
	}
	edges, next := t.store.edges[n.edges:][:s.count()], s.tried()
	child := &t.store.nodes[index]
	*child = node{edge: edge(edges[i])}
	t.setEdge(&edges[i], edges[next])
	t.setEdge(&edges[next], index)
	if untried := edges[next+1:]; len(untried) > 1 {
		best := likeliest(untried)
		first := untried[0]
		t.setEdge(&untried[0], untried[best])
		t.setEdge(&untried[best], first)
	}
	t.swap(n, s|busy, s+1)
	return child, done
}

// likeliest returns the place of the largest edge.
func likeliest(edges []uint32) int {
	// Two maxima halve the chain of steps that wait for one another.
	last := len(edges) - 1
	even, odd := uint64(edges[last])<<8|uint64(last), uint64(0)
	for i := 0; i < last; i += 2 {
		even, odd = max(even, uint64(edges[i])<<8|uint64(i)), max(odd, uint64(edges[i+1])<<8|uint64(i+1))
	}
	return int(max(even, odd) & 0xFF)
}
