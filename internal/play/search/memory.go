package search

import (
	"time"

	"chuhe/internal/play/alphabeta"
	"chuhe/mcts"
)

// A memory is what one of the searches remembers. At most one of its fields is set.
type memory struct {
	alphaBeta *alphabeta.Searcher
	tree      *mcts.Tree
}

func (s *Searcher) newMemory(bytes int) memory {
	if s.config.UsesAlphaBeta() {
		return memory{alphaBeta: alphabeta.New(s.config.Settings.alphaBeta, s.evaluators, bytes)}
	}
	return memory{tree: mcts.New(s.config.Settings.tree, bytes)}
}

// touch makes the system hand the memory over now. A tree needs no such care, as it fills from one end.
func (m memory) touch() memory {
	if m.alphaBeta != nil {
		m.alphaBeta.Touch()
	}
	return m
}

func (s *Searcher) use(m memory) {
	if s.memory = m; m.tree != nil && s.root != nil {
		m.tree.Reset(s.root)
	}
}

// Warm takes the search's memory now, unless it has it already. Call it off the clock.
func (s *Searcher) Warm() {
	if s.coming != nil {
		s.use(<-s.coming)
		s.coming = nil
	} else if s.memory == (memory{}) {
		s.use(s.newMemory(s.config.Bytes).touch())
	}
}

// bytesPerSecond is about as fast as a search fills its memory.
const bytesPerSecond = 16 << 20

// WarmDuring takes the place of Warm when the clock of a request is already running. Clearing the memory may take longer
// than a short search has. Such a search gets a small memory, and the whole is made ready meanwhile for those that follow.
func (s *Searcher) WarmDuring(r Request) {
	most := newBudget(&r).most
	small := max(bytesPerSecond*most.Seconds(), 1<<20)
	switch hurried := most > 0 && small < float64(s.config.Bytes/4); {
	case s.coming != nil && (len(s.coming) > 0 || !hurried):
		s.Warm()
	case hurried && s.memory == (memory{}):
		coming := make(chan memory, 1)
		s.use(s.newMemory(int(small)))
		s.coming = coming
		// The collector that a large allocation starts would slow the search's first instants.
		time.AfterFunc(min(most, time.Second/10), func() { coming <- s.newMemory(s.config.Bytes).touch() })
	}
}
