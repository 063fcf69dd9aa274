package engine

import (
	"context"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"time"

	"chuhe/game"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// A searcher owns what lasts from one search to the next.
type searcher struct {
	*search.Searcher
	// settings are those that the Searcher was made for.
	settings settings
	// root is where the Searcher stands. It is zero if what that has learned is of no use.
	root      protocol.Position
	random    *rand.Rand
	collected time.Time
	// warnings wait for the next search's listener.
	warnings []error
}

// TCHESS takes a move for that of the search before, and drops it, unless it has seen a depth below staleDepth.
const staleDepth = 5

// choose searches, and returns the play expected, which is empty if there is no move.
func (s *searcher) choose(ctx context.Context, j *job, l protocol.Listener) (moves []string, wouldDraw bool) {
	if len(j.Only) == 0 {
		if j.Position.Err == nil && len(j.Position.State.AppendMoves(nil)) == 0 {
			l.Mated()
		}
		return nil, false
	}
	if err := s.equip(j.settings); err != nil {
		l.Failed(err)
		return nil, false
	}
	s.moveTo(j.Position)
	request := j.request(s.random)
	s.WarmDuring(request)
	reported := false
	request.Report = func(p search.Progress) {
		s.collectGarbage()
		if !reported && p.Depth >= staleDepth {
			l.Progress(protocol.Progress{Depth: 1})
		}
		reported = true
		l.Progress(j.describe(p))
	}
	found := s.Search(ctx, request)
	for _, warning := range s.warnings {
		l.Failed(warning)
	}
	s.warnings = nil
	request.Report(found)
	return moveTexts(j.Position.State, found.Lines[0].Moves), found.Best.WouldDraw()
}

// equip makes the Searcher fit the settings.
func (s *searcher) equip(wanted settings) (err error) {
	old := s.settings
	if wanted.network != old.network || wanted.game != old.game || wanted.threads != old.threads || wanted.hashMB != old.hashMB || wanted.search != old.search {
		if s.Searcher != nil {
			// The old one goes first, or the two together would pass the cap.
			s.Searcher, s.settings = nil, settings{}
			debug.FreeOSMemory()
		}
		config := wanted.searchConfig()
		config.Warn = func(err error) { s.warnings = append(s.warnings, err) }
		if s.Searcher, err = search.New(config); err != nil {
			return err
		}
		s.root, s.collected = protocol.Position{}, time.Now()
		// With every processor searching, "stop" would wait 10 ms or more to be read.
		runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), wanted.threads+1))
	}
	if wanted.clearings != old.clearings {
		s.root = protocol.Position{}
	}
	s.settings = wanted
	return nil
}

// moveTo sets the Searcher at p, keeping what it knows if p continues its game.
// It holds only what the mover may know, whatever the GUI has told.
func (s *searcher) moveTo(p protocol.Position) {
	if moves, ok := movesBetween(s.root, p); ok {
		for _, m := range moves {
			s.Advance(game.Seen(s.root.State, m, p.State.Mover()))
			s.root.State.Play(m)
		}
	} else if s.root.State != nil {
		s.Jump(game.View(p.State, p.State.Mover()))
	} else {
		s.Reset(game.View(p.State, p.State.Mover()))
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
