package web

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"time"

	"chuhe/data"
	"chuhe/game"
	"chuhe/mcts"
	"chuhe/nn"
)

// levels are the simulations a move at each strength.
var levels = [...]int{4, 12, 40, 150, 600, 4000, 30_000, 300_000}

const (
	// Up to looseLevel, and in a game's first plies, a move is drawn by its visits.
	looseLevel   = 3
	openingPlies = 2

	maxTreeBytes  = 32 << 20
	maxReplyTime  = 10 * time.Second
	movesToBudget = 30

	analysisTime  = 30 * time.Second
	analysisStep  = 250 * time.Millisecond
	analysisLines = 3
	linePlies     = 8
)

// A searcher is a tree that holds only what the mover may know.
type searcher struct {
	*mcts.Tree
	evaluator *nn.Evaluator
	root      game.State
}

func newSearcher(network *nn.Network, rules game.Game, s game.State, treeBytes int) (*searcher, error) {
	evaluator, err := nn.NewEvaluator(network, rules)
	if err != nil {
		return nil, err
	}
	search := &searcher{mcts.New(mcts.PlayParams(), treeBytes), evaluator, game.View(s, s.Mover())}
	search.Reset(search.root)
	return search, nil
}

// reply plays the network's move, unless the client leaves or the game changes first.
func (s *site) reply(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.tableOrder(w, r)
	if err != nil {
		return nil, err
	}
	release, err := s.claimSlot(r.Context())
	if err != nil {
		return nil, err
	}
	defer release()
	t.Lock()
	defer t.Unlock()
	t.checkClock(s.now())
	state, version := t.stateAfter(len(t.plies)), t.version
	if t.verdict.Over() || !t.networkPlays(state.Mover()) {
		return t.view(s.now()), nil
	}
	limits := mcts.Limits{Simulations: levels[t.opponent.level-1], Time: maxReplyTime}
	if t.clock != nil {
		limits.Time = min(limits.Time, t.clock.left(state.Mover(), s.now())/movesToBudget+time.Millisecond)
	}
	loose := t.opponent.level <= looseLevel || len(t.plies) < openingPlies
	chosen, err := t.think(r.Context(), state, limits, loose)
	if err != nil {
		return nil, err
	}
	if t.checkClock(s.now()); t.version == version {
		thought := &data.Ply{Value: chosen.Value}
		if _, private := state.(game.PrivateState); private {
			thought = nil // the value would hint at what the network has captured
		}
		t.play(state, chosen.Moves[0], thought, s.now())
	}
	return t.view(s.now()), nil
}

// think searches for the opponent, and lets go of the table's lock meanwhile.
func (t *table) think(ctx context.Context, s game.State, limits mcts.Limits, loose bool) (mcts.Line, error) {
	t.Unlock()
	defer t.Lock()
	search, err := newSearcher(t.opponent.network, t.rules, s, min(2*limits.Simulations*mcts.BytesPerSimulation, maxTreeBytes))
	if err != nil {
		return mcts.Line{}, err
	}
	chosen := search.Search(ctx, limits, search.evaluator).Line
	if loose && chosen.Mate == 0 {
		total := 0.0
		for _, l := range search.Lines(game.MaxMoves) {
			if weight := float64(l.Visits) * float64(l.Visits); l.Mate == 0 {
				if total += weight; rand.Float64()*total < weight {
					chosen = l
				}
			}
		}
	}
	return chosen, ctx.Err()
}

// An analysis is a search so far.
type analysis struct {
	Simulations int            `json:"simulations"`
	Lines       []analysedLine `json:"lines"`
}

// An analysedLine has its chances and its mate, in plies, from the mover's side.
type analysedLine struct {
	Moves []moveName `json:"moves"`
	Win   float32    `json:"win"`
	Draw  float32    `json:"draw"`
	Loss  float32    `json:"loss"`
	Mate  int        `json:"mate"`
}

// analyse sends a line of JSON after each step of a search of what the browser knows.
func (s *site) analyse(w http.ResponseWriter, r *http.Request) (any, error) {
	t, o, err := s.tableOrder(w, r)
	if err != nil {
		return nil, err
	}
	state, err := t.analysable(o.Ply)
	if err != nil {
		return nil, err
	}
	release, err := s.claimSlot(r.Context())
	if err != nil {
		return nil, err
	}
	defer release()
	network, err := s.network(t.rules, o.Network)
	if err != nil {
		return nil, err
	}
	search, err := newSearcher(network, t.rules, state, maxTreeBytes)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), analysisTime)
	defer cancel()
	w.Header().Set("Content-Type", "application/x-ndjson")
	for total, going := 0, true; going; {
		// The first steps are short, so that stepping through a game feels immediate.
		step := search.Search(ctx, mcts.Limits{Simulations: 1000 + 4*total, Time: analysisStep}, search.evaluator)
		total += step.Simulations
		going = json.NewEncoder(w).Encode(search.report(total)) == nil && http.NewResponseController(w).Flush() == nil &&
			step.Simulations > 0 && ctx.Err() == nil
	}
	return nil, nil
}

func (t *table) analysable(plies int) (game.State, error) {
	t.Lock()
	defer t.Unlock()
	if err := t.checkPly(plies); err != nil {
		return nil, err
	}
	s, _ := t.shownAfter(plies)
	if game.Judge(s).Over() {
		return nil, errOver
	}
	return s, nil
}

func (s *searcher) report(simulations int) analysis {
	a := analysis{Simulations: simulations}
	for _, l := range s.Lines(analysisLines) {
		draw := min(l.Draw, 1-l.Value, 1+l.Value)
		out := analysedLine{Win: (1 - draw + l.Value) / 2, Draw: draw, Loss: (1 - draw - l.Value) / 2, Mate: l.Mate}
		state := s.root.Clone()
		for _, m := range l.Moves[:min(len(l.Moves), linePlies)] {
			if state.Mover() == game.Chance {
				break
			}
			out.Moves = append(out.Moves, nameOf(state, m))
			state.Play(m)
		}
		a.Lines = append(a.Lines, out)
	}
	return a
}
