// Package search is how a network plays. The engine, the arena and the page all
// go through its [Searcher], so they share one time manager, one scale of scores
// and one way to play weakly, and a match tests what a GUI gets.
package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/play/protocol"
	"chuhe/nn"
)

// A Config is what a [Searcher] is made for.
type Config struct {
	Settings Settings
	Game     game.Game
	Network  *nn.Network
	// Bytes caps what the search remembers.
	Threads, Bytes int
	// Warn is told of each table that is refused. If it is nil, standard error is.
	Warn func(error)
}

// A Request is one search. With no limit, it runs until its context ends or the result is proven.
type Request struct {
	protocol.Limits
	// Mate, if not 0, accepts a mate in so many moves without looking for a shorter one.
	Mate int
	// Only, if not empty, lists the moves that may be chosen.
	Only []game.Move
	// Lines is how many of the best moves to report, at least one.
	Lines int
	// Overhead is kept back from the clock for delays.
	Overhead time.Duration
	// Ponders says that some later moves will be found on the opponent's time.
	Ponders bool
	// Hit, if not nil, makes this a search on the opponent's time. Closing it starts the clock.
	Hit <-chan struct{}
	// Level, unless it is zero, weakens the move by the chances that Random draws.
	Level  Level
	Random *rand.Rand
	// Began is when the clock started, if that was before the search.
	Began time.Time
	// Report, if not nil, is told of each new depth, and at least once in Interval (0 means a second).
	Report   func(Progress)
	Interval time.Duration
}

// A Progress is a search so far. The move to play opens its first line.
type Progress struct {
	Lines []Line
	// Best is the first of the lines.
	Best         Line
	Depth, Nodes int
	// TableHits counts the positions that an endgame table answered.
	TableHits int
	Time      time.Duration
}

// A Searcher follows one game, and keeps what it has learned from move to move.
// It is not safe for concurrent use.
type Searcher struct {
	config Config
	root   game.State
	memory
	// coming, unless it is nil, will yield the whole memory, for which a small one stands in.
	coming     chan memory
	evaluators []*nn.Evaluator
	// tables is nil if there are none.
	tables *endgame.Tables
}

// New returns a searcher, which takes its memory when it first needs it. Call Reset before searching.
func New(c Config) (*Searcher, error) {
	s := &Searcher{config: c}
	for range max(c.Threads, 1) {
		evaluator, err := nn.NewEvaluator(c.Network, c.Game)
		if err != nil {
			return nil, err
		}
		s.evaluators = append(s.evaluators, evaluator)
	}
	var err error
	s.tables, err = endgame.Open(c.Game, c.Settings.Tables)
	s.warnOfTables()
	return s, cmp.Or(err, c.Settings.Check(c.Game))
}

// UsesAlphaBeta reports which of the searches it is.
func (c Config) UsesAlphaBeta() bool { return c.Settings.For(c.Game).Search() == AlphaBeta }

// Reset forgets everything and starts from a copy of view, which holds only what the player may know.
func (s *Searcher) Reset(view game.State) {
	if s.root = view.Clone(); s.tree != nil {
		s.tree.Reset(view)
	} else if s.alphaBeta != nil {
		s.alphaBeta.Forget()
	}
}

// Advance plays a legal move, or an outcome of chance, as the player sees it.
func (s *Searcher) Advance(m game.Move) {
	if s.root.Play(m); s.tree != nil {
		s.tree.Advance(m)
	}
}

// Jump goes to another position of the game, such as an earlier one. A table is kept, and a tree is not.
func (s *Searcher) Jump(view game.State) {
	if s.root = view.Clone(); s.tree != nil {
		s.tree.Reset(view)
	}
}

// Search chooses for the player to move, who must have a legal move.
func (s *Searcher) Search(ctx context.Context, r Request) Progress {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.Began = cmp.Or(r.Began, time.Now())
	if r.Level != (Level{}) {
		s.weaken(&r)
	}
	moves := len(s.root.AppendMoves(make([]game.Move, 0, game.MaxMoves)))
	if len(r.Only) == moves {
		r.Only = nil
	}
	c := startClock(ctx, &r, stop)
	c.forced, r.Lines = moves == 1 || len(r.Only) == 1, max(r.Lines, 1)
	if s.memory == (memory{}) {
		s.use(s.newMemory(s.config.Bytes))
	}
	if s.tables != nil && r.Level == (Level{}) {
		return s.searchWithTables(ctx, r, c)
	}
	return s.searchWith(ctx, &r, c, nil)
}

// searchWith runs the search that has the memory. The oracle may be nil.
func (s *Searcher) searchWith(ctx context.Context, r *Request, c *clock, oracle game.Oracle) Progress {
	if s.alphaBeta != nil {
		return s.searchAlphaBeta(ctx, r, c, oracle)
	}
	s.tree.Oracle = oracle
	return s.searchTree(ctx, r, c)
}
