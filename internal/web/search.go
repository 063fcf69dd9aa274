package web

import (
	"context"
	"net/http"
	"time"

	"chuhe/game"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/review"
	"chuhe/internal/play/search"
	"chuhe/mcts"
	"chuhe/nn"
)

const (
	maxSearchBytes = 32 << 20
	replyOverhead  = 30 * time.Millisecond

	analysisTime  = 30 * time.Second
	analysisStep  = 250 * time.Millisecond
	analysisLines = 3
)

// newSearcher returns a searcher at s that holds only what the mover may know.
func newSearcher(network *nn.Network, g game.Game, s game.State, bytes int) (*search.Searcher, error) {
	searcher, err := search.New(search.Config{Settings: search.Defaults(), Game: g, Network: network, Bytes: bytes})
	if err == nil {
		searcher.Reset(game.View(s, s.Mover()))
	}
	return searcher, err
}

// reply plays the network's move, unless the client leaves or the game changes first.
func (s *site) reply(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	release, err := s.startJob(r.Context(), maxSearchBytes+networkBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	t.Lock()
	defer t.Unlock()
	t.checkClock(s.now())
	state, version := t.stateAfter(len(t.plies)), t.version
	if t.verdict().Over() || !t.networkPlays(state.Mover()) {
		return t.savedView(s.now())
	}
	if err := s.seatOpponent(t); err != nil {
		// The network must not lose on time while it is missing.
		t.clock.stop(s.now())
		return nil, err
	}
	t.resumeClock(s.now())
	request := requestAt(t.setup.Level, len(t.plies) == 0 && state.Key() == t.game.Start().Key())
	request.Overhead = replyOverhead
	if t.clock != nil {
		request.Own = protocol.Clock{Left: max(t.clock.left(state.Mover(), s.now()), 1), Increment: t.clock.increment}
	}
	chosen, err := t.think(r.Context(), state, request)
	if err != nil {
		return nil, err
	}
	if t.checkClock(s.now()); t.version == version {
		t.play(state, chosen.Moves[0], s.now())
		// In a game of secrets, the value would hint at what the network has captured.
		if _, private := state.(game.PrivateState); !private {
			t.last().Search = &searchNote{Value: chosen.Value}
		}
	}
	return t.savedView(s.now())
}

// think searches for the opponent, and lets go of the table's lock meanwhile.
func (t *table) think(ctx context.Context, s game.State, r search.Request) (search.Line, error) {
	network := t.opponent
	t.Unlock()
	defer t.Lock()
	const simulationBytes = 2 * mcts.BytesPerSimulation
	searcher, err := newSearcher(network, t.game, s, min(r.Simulations(), maxSearchBytes/simulationBytes)*simulationBytes)
	if err != nil {
		return search.Line{}, err
	}
	return searcher.Search(ctx, r).Lines[0], ctx.Err()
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
	// Exact says that an endgame table gives the result.
	Exact bool `json:"exact"`
}

// analyse sends a line of JSON after each step of a search of what the browser knows.
func (s *site) analyse(w http.ResponseWriter, r *http.Request) (any, error) {
	t, o, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	state, err := t.analysable(o.Ply)
	if err != nil {
		return nil, err
	}
	release, err := s.startJob(r.Context(), maxSearchBytes+networkBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	network, _, err := s.network(t.game, o.Network)
	if err != nil {
		return nil, err
	}
	searcher, err := newSearcher(network, t.game, state, maxSearchBytes)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), analysisTime)
	defer cancel()
	stream := streamTo(w, cancel)
	send := func(p search.Progress) { stream(analysisOf(p, game.View(state, state.Mover()))) }
	send(searcher.Search(ctx, search.Request{Lines: analysisLines, Report: send, Interval: analysisStep}))
	return nil, nil
}

func (t *table) analysable(plies int) (game.State, error) {
	t.Lock()
	defer t.Unlock()
	if err := t.checkPly(plies); err != nil {
		return nil, err
	}
	s, _ := t.shownOf(t.plies[:plies])
	if game.Judge(s).Over() {
		return nil, errOver
	}
	return s, nil
}

func analysisOf(p search.Progress, root game.State) analysis {
	a := analysis{Simulations: p.Nodes}
	for _, l := range p.Lines {
		out := analysedLine{Mate: l.Mate, Exact: l.Exact, Moves: namesOf(root, l.Moves)}
		out.Win, out.Draw, out.Loss = l.Chances()
		a.Lines = append(a.Lines, out)
	}
	return a
}

func namesOf(root game.State, moves []game.Move) (names []moveName) {
	for s, m := range review.Shown(root, moves) {
		names = append(names, nameOf(s, m))
	}
	return names
}
