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

// A Table plays games on one thread, and keeps its memory from one to the next.
type Table struct {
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

// NewTable returns a table with no game on it.
func NewTable(config configs.Config, g game.Game) *Table {
	t := &Table{gameType: g, config: config.SelfPlay}
	if config.SelfPlay.Tables {
		t.tables = endgame.Builtin(g)
	}
	for seat := range t.teachers {
		t.teachers[seat] = &gumbelTeacher{config: config.SelfPlay, params: config.Search, oracle: t.tables.Oracle()}
	}
	return t
}

// Play plays a whole game. Before each move it calls between, if that is not nil,
// so that the thread can train. It returns no game if ctx ends first.
func (t *Table) Play(ctx context.Context, setup Setup, between func(context.Context) error) (*data.Game, error) {
	if err := t.start(setup); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if between != nil {
			if err := between(ctx); err != nil {
				return nil, err
			}
		}
		if g := t.step(); g != nil {
			return g, nil
		}
	}
	return nil, nil
}

func (t *Table) start(setup Setup) error {
	t.setup, t.watch, t.searched = setup, watch{}, 0
	t.random = rand.New(rand.NewPCG(setup.Seed, setup.Stream))
	t.mayResign = t.random.Float32() < t.config.ResignShare
	t.record = &data.Game{Generation: setup.Champion.Generation, Plies: make([]data.Ply, 0, 128)}
	champion, err := t.champion.of(setup.Champion, t.gameType)
	if err != nil {
		return err
	}
	start, given := t.pickStart(champion)
	t.record.Start = start.FEN
	if t.state, err = t.record.Replay(t.gameType, nil); err != nil {
		return err
	}
	t.evaluators, t.views = [2]*nn.Evaluator{champion, champion}, 1
	if _, private := t.state.(game.PrivateState); private || setup.Challenger != nil {
		t.views = 2
	}
	if setup.Challenger != nil {
		t.record.Source, t.record.Candidate[setup.ChallengerSeat] = data.Gate, true
		if t.evaluators[setup.ChallengerSeat], err = t.challenger.of(setup.Challenger, t.gameType); err != nil {
			return err
		}
	}
	for seat, teacher := range t.teachers[:t.views] {
		teacher.begin(game.View(t.state, game.Seat(seat)), setup.Positions)
	}
	for _, m := range start.Moves {
		t.advance(data.Ply{Move: m})
	}
	if t.given = len(start.Moves); !given {
		t.playOpening(champion)
	}
	return nil
}

// play makes a move, and then deals whatever it reveals.
func (t *Table) play(ply data.Ply) {
	for t.advance(ply); t.state.Mover() == game.Chance; {
		t.advance(data.Ply{Move: t.state.(game.ChanceState).Dealt(t.setup.Seed ^ t.setup.Deal)})
	}
}

func (t *Table) advance(ply data.Ply) {
	for seat, teacher := range t.teachers[:t.views] {
		teacher.advance(game.Seen(t.state, ply.Move, game.Seat(seat)))
	}
	t.state.Play(ply.Move)
	t.record.Plies = append(t.record.Plies, ply)
}

// step plays one move, or returns the game if it is over.
func (t *Table) step() *data.Game {
	if verdict := game.Judge(t.state); verdict.Over() {
		return t.finish(verdict.Result, data.ByRule)
	}
	// A game that a user starts inside a table is played until a capture, or it would teach nothing.
	if t.tables != nil && t.searched > 0 {
		if result := t.tables.Exact(t.state); result != game.Ongoing {
			return t.finishByTable(result)
		}
	}
	if result, ending := t.watch.result(t.config, t.state); t.mayResign && result != game.Ongoing {
		return t.finish(result, ending)
	}
	age, mover := len(t.record.Plies)-t.given, t.state.Mover()
	if age >= t.config.MaxPlies {
		return t.finish(game.Draw, data.TooLong)
	}
	ply, work := t.teachers[int(mover)%t.views].teach(t.evaluators[mover], age, t.random)
	t.Simulations += int64(work)
	t.searched++
	t.watch.note(t.config, mover, ply.Value)
	t.play(ply)
	return nil
}

// finishByTable records the table's move, so that the position in the table teaches its exact value.
func (t *Table) finishByTable(result game.Result) *data.Game {
	if moves := t.tables.Moves(t.state); len(moves) > 0 {
		value := float32(result.Score(t.state.Mover()))
		t.play(data.Ply{Move: moves[0].Move, Value: value, Draw: 1 - value*value, ValueOnly: true})
	}
	return t.finish(result, data.ByTable)
}

func (t *Table) finish(result game.Result, ending data.Ending) *data.Game {
	t.record.Result, t.record.Ending = result, ending
	return t.record
}
