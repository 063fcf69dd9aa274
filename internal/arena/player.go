package arena

import (
	"context"
	"encoding/json"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/internal/protocol"
)

// A Player is a [Spec] that has been loaded and checked. It is safe for
// concurrent use, holds no process, and may play in any number of matches.
type Player struct {
	Spec Spec
	// About says what the spec turned out to be, for people.
	About string
	// Warnings are doubts about the spec that do not stop a match.
	Warnings []string

	// fingerprint tells this player from another that the same spec might load later.
	fingerprint string
	newAgent    func() (agent, error)
}

// An agent plays one game at a time for a [Player]. An error that is a *forfeit
// loses the game, and any other ends the match.
type agent interface {
	// begin starts a game from view, which the agent keeps.
	begin(ctx context.Context, view game.State, seed uint64) error
	// observe reports every move, the agent's own and those of chance too.
	observe(m game.Move)
	// prepare does what must come before choose and is not on the clock.
	prepare(ctx context.Context) error
	// choose picks a legal move. The time is up when ctx ends.
	choose(ctx context.Context, limits protocol.Limits) (choice, error)
	// release frees what the agent holds, at once if it has just forfeited. It may begin again.
	release(forfeited bool)
}

// A choice is a move, with what its player says of it.
type choice struct {
	move game.Move
	// score is in hundredths of a pawn, from the mover's view, if scored.
	score   int
	scored  bool
	nodes   int64
	resigns bool
}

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
		p.About, p.fingerprint = "a random legal move", "random"
		p.newAgent = func() (agent, error) { return new(randomAgent), nil }
	}
	if err != nil {
		return nil, spec.blame(err)
	}
	return p, nil
}

// identity returns all that decides how the player plays, and not what it is called.
func (p *Player) identity() string {
	settings, _ := json.Marshal(p.Spec)
	return p.fingerprint + " " + string(settings)
}

// A follower is the part of an agent that needs only its view of the game.
type follower struct{ view game.State }

func (f *follower) observe(m game.Move)         { f.view.Play(m) }
func (*follower) prepare(context.Context) error { return nil }
func (*follower) release(bool)                  {}

type randomAgent struct {
	follower
	random *rand.Rand
	moves  []game.Move
}

func (a *randomAgent) begin(_ context.Context, view game.State, seed uint64) error {
	a.view, a.random = view, rand.New(rand.NewPCG(seed, 0))
	return nil
}

func (a *randomAgent) choose(context.Context, protocol.Limits) (choice, error) {
	a.moves = a.view.AppendMoves(a.moves[:0])
	return choice{move: a.moves[a.random.IntN(len(a.moves))]}, nil
}
