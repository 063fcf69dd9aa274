package engine

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"time"

	"chuhe/game"
	"chuhe/mcts"
	"chuhe/nn"
)

// A searcher owns what lasts from one search to the next.
type searcher struct {
	// settings are those that the tree and the evaluators were made for.
	settings   settings
	tree       *mcts.Tree
	evaluators []mcts.Evaluator
	// root is where the tree stands. It is zero if the tree is of no use.
	root      position
	random    *rand.Rand
	collected time.Time
}

// equip makes the tree and the evaluators fit the settings.
func (s *searcher) equip(wanted settings) error {
	old := s.settings
	if wanted.network != old.network || wanted.threads != old.threads {
		evaluators := make([]mcts.Evaluator, wanted.threads)
		for i := range evaluators {
			var err error
			if evaluators[i], err = nn.NewEvaluator(wanted.network, wanted.game); err != nil {
				return err
			}
		}
		s.evaluators = evaluators
		// With every processor searching, "stop" would wait 10 ms or more to be read.
		if runtime.GOMAXPROCS(0) <= wanted.threads {
			runtime.GOMAXPROCS(wanted.threads + 1)
		}
	}
	if wanted.hashMB != old.hashMB {
		if s.tree != nil {
			// The old tree goes first, or the two together would pass the cap.
			s.tree = nil
			debug.FreeOSMemory()
		}
		s.tree, s.collected = mcts.New(mcts.PlayParams(), wanted.hashMB<<20), time.Now()
	}
	if wanted.hashMB != old.hashMB || wanted.network != old.network || wanted.game != old.game || wanted.clearings != old.clearings {
		s.root = position{}
	}
	s.settings = wanted
	return nil
}

// moveTo sets the tree at p, keeping what it knows if p continues its game.
// The tree holds only what the mover may know, whatever the GUI has told.
func (s *searcher) moveTo(p position) {
	if moves, ok := s.root.movesTo(p); ok {
		for _, m := range moves {
			s.tree.Advance(game.Seen(s.root.state, m, p.state.Mover()))
			s.root.state.Play(m)
		}
	} else {
		s.tree.Reset(game.View(p.state, p.state.Mover()))
	}
	s.root = p
}

// collectGarbage runs the collector now and then. Left alone, it would wait until
// the garbage was as large as the tree. It is quick, as a tree holds no pointers.
func (s *searcher) collectGarbage() {
	const interval = 20 * time.Second
	if time.Since(s.collected) > interval {
		s.collected = time.Now()
		go runtime.GC()
	}
}
