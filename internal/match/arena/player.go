package arena

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/match/external"
	"chuhe/internal/play/baseline"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// A Player is a [Spec] that has been loaded and checked. It is safe for
// concurrent use, holds no process, and may play in any number of matches.
type Player struct {
	Spec Spec
	// About says what the spec turned out to be, for people.
	About string
	// Warnings are doubts about the spec that do not stop a match.
	Warnings []string

	// kind and files are parts of its [Player.Identity], as the same spec may later name another network or engine.
	kind     string
	files    []playerFile
	newAgent func() (agent, error)
	// search is how a network plays.
	search search.Config
	tables *endgame.Tables
}

// Every kind of player takes the requests that an outside engine does, one game at a
// time. An [external.Forfeit] loses the game, and any other error ends the match.
type (
	agent  = external.Session
	choice = external.Choice
)

// Load makes a spec ready to play g. It reads a network, and starts an engine
// once to ask what it speaks.
func Load(ctx context.Context, spec Spec, g game.Game) (*Player, error) {
	p := &Player{Spec: spec}
	var err error
	switch {
	case spec.Engine != "":
		err = p.loadEngine(ctx, g)
	case spec.Network != "":
		err = p.loadNetwork(g)
	case spec.Baseline:
		err = p.loadBaseline(g)
	default:
		p.About, p.kind = "a random legal move", "random"
		p.newAgent = func() (agent, error) { return new(randomAgent), nil }
	}
	if err != nil {
		return nil, spec.blame(err)
	}
	return p, nil
}

func (p *Player) loadEngine(ctx context.Context, g game.Game) error {
	s := p.Spec
	engine, err := external.Probe(ctx, external.Config{
		Command: s.Engine, Dir: s.Dir, Game: g, Dialect: s.Dialect, Limits: s.limits(), Timeout: s.Timeout,
		Threads: s.Threads, HashMB: s.HashMB, Milliseconds: s.Milliseconds, Options: s.Options, Log: s.Log,
	})
	if s.DefaultLimit && (errors.Is(err, external.ErrNoNodes) || errors.Is(err, external.ErrWholeSeconds)) {
		if p.Spec.Nodes, p.Spec.MoveTime = 0, defaultMoveTime; s.MoveTime > 0 {
			p.Spec.MoveTime = time.Second
		}
		p.Warnings = []string{fmt.Sprintf("it does not keep to a limit of nodes, so it gets movetime=%v", p.Spec.MoveTime)}
		return p.loadEngine(ctx, g)
	}
	if err != nil {
		return err
	}
	p.About, p.Warnings, p.kind = engine.String(), append(p.Warnings, engine.Warnings...), engine.Name
	p.newAgent = func() (agent, error) { return engine.NewSession(), nil }
	for _, path := range engine.Files {
		// A program may be executable and not readable.
		if file, err := hashFile(path); err == nil {
			p.files = append(p.files, file)
		}
	}
	return nil
}

// A follower is the part of an agent that needs only its view of the game.
type follower struct{ view game.State }

func (f *follower) Observe(m game.Move)         { f.view.Play(m) }
func (*follower) Prepare(context.Context) error { return nil }
func (*follower) Release(bool)                  {}

type randomAgent struct {
	follower
	random *rand.Rand
	moves  []game.Move
}

func (a *randomAgent) Begin(_ context.Context, view game.State, seed uint64) error {
	a.view, a.random = view, rand.New(rand.NewPCG(seed, 0))
	return nil
}

func (a *randomAgent) Choose(context.Context, protocol.Limits) (choice, error) {
	a.moves = a.view.AppendMoves(a.moves[:0])
	return choice{Move: a.moves[a.random.IntN(len(a.moves))]}, nil
}

// defaultBaselineNodes limits a baseline that is given no limit.
const defaultBaselineNodes = 20_000

func (p *Player) loadBaseline(g game.Game) error {
	p.About, p.kind = "expectiminimax on material", "baseline"
	p.newAgent = func() (agent, error) {
		searcher, err := baseline.New(g)
		return &baselineAgent{searcher: searcher, blind: p.Spec.Blind}, err
	}
	_, err := p.newAgent()
	return err
}

type baselineAgent struct {
	follower
	searcher *baseline.Searcher
	blind    bool
}

func (a *baselineAgent) Begin(_ context.Context, view game.State, seed uint64) error {
	a.view = view
	a.searcher.Reset(seed)
	return nil
}

func (a *baselineAgent) Choose(ctx context.Context, limits protocol.Limits) (choice, error) {
	found := a.searcher.Search(ctx, a.view, baseline.Limits{Nodes: limits.Nodes, Depth: limits.Depth, Time: limits.Time(moveOverhead), Blind: a.blind})
	return choice{Move: found.Move, Score: int(100 * found.Pawns), Scored: true, Nodes: int64(found.Nodes)}, nil
}
