// Package selfplay is the self-play stage: it plays games that record their search targets.
package selfplay

import (
	"context"
	"math/rand/v2"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

// A Setup is everything that decides a game, so that any game can be played again alone.
type Setup struct {
	// Champion plays both seats, unless Challenger takes ChallengerSeat.
	Champion, Challenger *nn.Network
	ChallengerSeat       game.Seat
	// Seed is the run's. Stream picks the game's own random numbers, and Deal its
	// opening and hidden pieces, which the two games of a pair share.
	Seed, Stream, Deal uint64
	// OpeningPlies is the least that are drawn from the champion's policy, with no training targets.
	OpeningPlies int
	// Positions is how many the run has played, which deepens the searches.
	Positions int64
	// Starts, unless it is nil, is where a share of the games begin.
	Starts *starts.List `json:"-"`
}

// A Player plays games on one thread, and keeps its memory from one to the next.
type Player struct {
	gameType game.Game
	config   configs.SelfPlay
	// tables is nil if games are not to end in them.
	tables               *endgame.Tables
	teachers             [2]teacher
	champion, challenger cachedEvaluator

	setup      Setup
	evaluators [2]*nn.Evaluator
	// views is 1 when one network with one view plays both seats, and then one teacher does.
	views     int
	random    *rand.Rand
	state     game.State
	record    *data.Game
	mayResign bool
	watch     watch
	// given counts the plies that came with the start, and searched those that a teacher chose.
	given, searched int

	// Simulations counts those of every game so far.
	Simulations int64
}

// A cachedEvaluator keeps an evaluator, and so its cache, until the network changes.
type cachedEvaluator struct {
	network   *nn.Network
	evaluator *nn.Evaluator
}

func (k *cachedEvaluator) of(network *nn.Network, g game.Game) (*nn.Evaluator, error) {
	if k.network != network {
		evaluator, err := nn.NewEvaluator(network, g)
		if err != nil {
			return nil, err
		}
		k.network, k.evaluator = network, evaluator
	}
	return k.evaluator, nil
}

// NewPlayer returns a player of the given game.
func NewPlayer(config configs.Config, g game.Game) *Player {
	p := &Player{gameType: g, config: config.SelfPlay}
	if config.SelfPlay.Tables {
		p.tables = endgame.Builtin(g)
	}
	for seat := range p.teachers {
		p.teachers[seat] = &gumbelTeacher{config: config.SelfPlay, params: config.Search, oracle: p.tables.Oracle()}
	}
	return p
}

// Play plays a whole game. Before each move it calls between, if that is not nil,
// so that the thread can train. It returns no game if ctx ends first.
func (p *Player) Play(ctx context.Context, setup Setup, between func(context.Context) error) (*data.Game, error) {
	if err := p.start(setup); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if between != nil {
			if err := between(ctx); err != nil {
				return nil, err
			}
		}
		if g := p.step(); g != nil {
			return g, nil
		}
	}
	return nil, nil
}

func (p *Player) start(setup Setup) error {
	p.setup, p.watch, p.searched = setup, watch{}, 0
	p.random = rand.New(rand.NewPCG(setup.Seed, setup.Stream))
	p.mayResign = p.random.Float32() < p.config.ResignShare
	p.record = &data.Game{Generation: setup.Champion.Generation, Plies: make([]data.Ply, 0, 128)}
	champion, err := p.champion.of(setup.Champion, p.gameType)
	if err != nil {
		return err
	}
	start, given := p.pickStart(champion)
	p.record.Start = start.FEN
	if p.state, err = p.record.Replay(p.gameType, nil); err != nil {
		return err
	}
	p.evaluators, p.views = [2]*nn.Evaluator{champion, champion}, 1
	if _, private := p.state.(game.PrivateState); private || setup.Challenger != nil {
		p.views = 2
	}
	if setup.Challenger != nil {
		p.record.Source, p.record.Candidate[setup.ChallengerSeat] = data.Gate, true
		if p.evaluators[setup.ChallengerSeat], err = p.challenger.of(setup.Challenger, p.gameType); err != nil {
			return err
		}
	}
	for seat, teacher := range p.teachers[:p.views] {
		teacher.begin(game.View(p.state, game.Seat(seat)), setup.Positions)
	}
	for _, m := range start.Moves {
		p.advance(data.Ply{Move: m})
	}
	if p.given = len(start.Moves); !given {
		p.playOpening(champion)
	}
	return nil
}

// play makes a move, and then deals whatever it reveals.
func (p *Player) play(ply data.Ply) {
	for p.advance(ply); p.state.Mover() == game.Chance; {
		p.advance(data.Ply{Move: p.state.(game.ChanceState).Dealt(p.setup.Seed ^ p.setup.Deal)})
	}
}

func (p *Player) advance(ply data.Ply) {
	for seat, teacher := range p.teachers[:p.views] {
		teacher.advance(game.Seen(p.state, ply.Move, game.Seat(seat)))
	}
	p.state.Play(ply.Move)
	p.record.Plies = append(p.record.Plies, ply)
}

// step plays one move, or returns the game if it is over.
func (p *Player) step() *data.Game {
	if verdict := game.Judge(p.state); verdict.Over() {
		return p.finish(verdict.Result, data.ByRule)
	}
	// A game that a user starts inside a table is played until a capture, or it would teach nothing.
	if p.tables != nil && p.searched > 0 {
		if result := p.tables.Exact(p.state); result != game.Ongoing {
			return p.finishByTable(result)
		}
	}
	if result, ending := p.watch.result(p.config, p.state); p.mayResign && result != game.Ongoing {
		return p.finish(result, ending)
	}
	age, mover := len(p.record.Plies)-p.given, p.state.Mover()
	if age >= p.config.MaxPlies {
		return p.finish(game.Draw, data.TooLong)
	}
	ply, work := p.teachers[int(mover)%p.views].teach(p.evaluators[mover], age, p.random)
	p.Simulations += int64(work)
	p.searched++
	p.watch.note(p.config, mover, ply.Value)
	p.play(ply)
	return nil
}

// finishByTable records the table's move, so that the position in the table teaches its exact value.
func (p *Player) finishByTable(result game.Result) *data.Game {
	if moves := p.tables.Moves(p.state); len(moves) > 0 {
		value := float32(result.Score(p.state.Mover()))
		p.play(data.Ply{Move: moves[0].Move, Value: value, Draw: 1 - value*value, ValueOnly: true})
	}
	return p.finish(result, data.ByTable)
}

func (p *Player) finish(result game.Result, ending data.Ending) *data.Game {
	p.record.Result, p.record.Ending = result, ending
	return p.record
}
