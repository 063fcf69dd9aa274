// Package review judges every move of a game against what a search prefers.
package review

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"chuhe/game"
	"chuhe/internal/play/alphabeta"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/nn"
)

// A Mark says how bad a move is. A fair one has none.
type Mark string

// The marks.
const (
	Inaccuracy Mark = "inaccuracy"
	Mistake    Mark = "mistake"
	Blunder    Mark = "blunder"
)

// The least loss of expected score for each mark.
const (
	inaccuracyLoss = 0.06
	mistakeLoss    = 0.12
	blunderLoss    = 0.24
)

// A Judgement is the review of one ply, from its mover's side.
type Judgement struct {
	// Best is the line that search prefers, and Played that of the game's move.
	Best, Played search.Line
	Forced       bool
}

// Expected returns a line's expected score, from 0 to 1.
func Expected(l search.Line) float64 { return (1 + float64(l.Value)) / 2 }

// Loss is how much less the move is expected to score than the best.
func (j Judgement) Loss() float64 { return max(Expected(j.Best)-Expected(j.Played), 0) }

// Exact reports whether the scores of both lines are results under best play, and an endgame table gives at least one.
func (j Judgement) Exact() bool {
	proven := func(l search.Line) bool { return l.Exact || l.Mate != 0 }
	return proven(j.Best) && proven(j.Played) && (j.Best.Exact || j.Played.Exact)
}

// MissedMate counts the moves of a mate that the move let slip, and is otherwise 0.
// A move that a table shows to win has let nothing slip.
func (j Judgement) MissedMate() int {
	if j.Best.Mate > 0 && j.Played.Mate <= 0 && (!j.Played.Exact || j.Played.Value <= 0) {
		return j.Best.MovesToMate()
	}
	return 0
}

// Mark returns the move's mark.
func (j Judgement) Mark() Mark {
	switch loss := j.Loss(); {
	case loss >= blunderLoss:
		return Blunder
	case loss >= mistakeLoss:
		return Mistake
	case loss >= inaccuracyLoss, j.MissedMate() > 0:
		return Inaccuracy
	}
	return ""
}

// A Summary is how one side played.
type Summary struct {
	Marks map[Mark]int
	// choices counts the moves that were not forced.
	choices int
	credit  float64
}

// Add counts a move.
func (s *Summary) Add(j Judgement) {
	if s.Marks == nil {
		s.Marks = map[Mark]int{}
	}
	if s.Marks[j.Mark()]++; !j.Forced {
		s.choices++
		s.credit += math.Exp2(-j.Loss() / mistakeLoss)
	}
}

// Accuracy is a mean over the side's choices, each of which earns 100, halved for each mistake's worth that it loses.
// It is nil for a side that had no choice.
func (s Summary) Accuracy() *float64 {
	if s.choices == 0 {
		return nil
	}
	return new(math.Round(1000*s.credit/float64(s.choices)) / 10)
}

const (
	// DefaultNodes is the size of a move's first search.
	DefaultNodes = 40_000
	// secondLook is how much larger the searches are that confirm a mark.
	secondLook = 3
	// TableBytes is the memory of each thread.
	TableBytes = 16 << 20
)

// A Reviewer has a searcher for each thread. It is not safe for concurrent use.
type Reviewer struct {
	searchers []*search.Searcher
	nodes     int
	alphaBeta bool
}

// New returns a reviewer. Its judgements depend on the nodes, and not on the threads or the machine.
func New(network *nn.Network, g game.Game, threads, nodes int) (*Reviewer, error) {
	r := &Reviewer{nodes: nodes, alphaBeta: alphabeta.Plays(g)}
	for range threads {
		s, err := search.New(search.Config{Settings: search.Strongest(g), Game: g, Network: network, Bytes: TableBytes})
		if err != nil {
			return nil, err
		}
		r.searchers = append(r.searchers, s)
	}
	return r, nil
}

// Review tells judged of each ply, one call at a time and nearly in order, until ctx ends.
func (r *Reviewer) Review(ctx context.Context, plies []Ply, judged func(index int, j Judgement)) error {
	var threads sync.WaitGroup
	var taken atomic.Int64
	var turn sync.Mutex
	for _, s := range r.searchers[:min(len(r.searchers), len(plies))] {
		threads.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(plies); i = int(taken.Add(1)) - 1 {
				j := r.judge(ctx, s, plies[i])
				if ctx.Err() != nil {
					return
				}
				turn.Lock()
				judged(i, j)
				turn.Unlock()
			}
		})
	}
	threads.Wait()
	return ctx.Err()
}

func (r *Reviewer) judge(ctx context.Context, s *search.Searcher, p Ply) Judgement {
	s.Reset(p.Before)
	j := r.compare(ctx, s, p, r.nodes)
	if j.Mark() != "" {
		j = r.compare(ctx, s, p, secondLook*r.nodes)
	}
	j.Forced = len(p.Before.AppendMoves(nil)) == 1
	return j
}

// compare searches the move played from the same root as the best, and as deep, so that their errors are alike.
func (r *Reviewer) compare(ctx context.Context, s *search.Searcher, p Ply, nodes int) Judgement {
	request := search.Request{Limits: protocol.Limits{Nodes: nodes}}
	s.Jump(p.Before)
	found := s.Search(ctx, request)
	j := Judgement{Best: found.Best, Played: found.Best}
	if found.Best.Moves[0] == p.Move {
		return j
	}
	if request.Only = []game.Move{p.Move}; r.alphaBeta && found.Best.Mate == 0 {
		request.Depth = found.Depth
	}
	j.Best.Moves = slices.Clone(j.Best.Moves)
	s.Jump(p.Before)
	if j.Played = s.Search(ctx, request).Best; j.Played.Value > j.Best.Value {
		j.Best = j.Played
	}
	return j
}
