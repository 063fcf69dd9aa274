package arena

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/game/xiangqi"
	"chuhe/internal/protocol"
)

const (
	// defaultTimeout is how long an engine may take to start or to get ready.
	defaultTimeout = 10 * time.Second
	// An engine with no limit of time hangs if it is slower than these.
	slowestNode  = time.Millisecond
	slowestDepth = 5 * time.Minute

	variantOption     = "UCI_Variant"
	millisecondOption = "usemillisec"
)

// An engineAgent is an outside engine. Its process lasts from game to game.
type engineAgent struct {
	spec    Spec
	argv    []string
	dialect protocol.Dialect
	game    game.Game

	process  *process
	identity protocol.Identity

	view game.State
	// fen is a position of the game, "" for the usual start, and moves are those since, in the dialect.
	fen   string
	moves []string
}

func (a *engineAgent) timeout() time.Duration { return cmp.Or(a.spec.Timeout, defaultTimeout) }

// await sends commands and waits for a reply that takes no thought.
func (a *engineAgent) await(ctx context.Context, reply string, commands ...string) error {
	ctx, cancel := context.WithTimeout(ctx, a.timeout())
	defer cancel()
	return a.process.ask(ctx, func(line string) bool { return line == reply }, commands...)
}

// start runs the engine and sets its options.
func (a *engineAgent) start(ctx context.Context) (err error) {
	if a.process, err = startProcess(a.argv); err != nil {
		return &forfeit{Crash, err.Error()}
	}
	greeting, cancel := context.WithTimeout(ctx, a.timeout())
	defer cancel()
	a.identity = protocol.Identity{}
	err = a.process.ask(greeting, func(line string) bool {
		a.identity.Read(line)
		return line == a.dialect.HelloDone()
	}, a.dialect.Hello())
	if err != nil {
		return err
	}
	return a.await(ctx, protocol.ReadyOK, append(a.optionCommands(), protocol.IsReady)...)
}

func (a *engineAgent) optionCommands() []string {
	var commands []string
	setIfOffered := func(value string, names ...string) {
		for _, name := range names {
			if option, ok := a.identity.Option(name); ok {
				commands = append(commands, a.dialect.SetOption(option.Name, value))
			}
		}
	}
	if a.offersVariant() {
		setIfOffered(a.game.Name(), variantOption)
	}
	setIfOffered("true", millisecondOption)
	// Some engines take every core unless told.
	setIfOffered(strconv.Itoa(max(a.spec.Threads, 1)), "Threads")
	if a.spec.HashMB > 0 {
		setIfOffered(strconv.Itoa(a.spec.HashMB), "Hash", "hashsize")
	}
	for _, option := range a.spec.Options {
		commands = append(commands, a.dialect.SetOption(option.Name, option.Value))
	}
	return commands
}

func (a *engineAgent) offers(name string) bool {
	_, ok := a.identity.Option(name)
	return ok
}

func (a *engineAgent) offersVariant() bool {
	option, _ := a.identity.Option(variantOption)
	return slices.Contains(option.Choices, a.game.Name())
}

// ucciUnit returns the unit in which a UCCI engine counts time.
func (a *engineAgent) ucciUnit() time.Duration {
	if a.spec.Milliseconds || a.offers(millisecondOption) {
		return time.Millisecond
	}
	return time.Second
}

func (a *engineAgent) begin(ctx context.Context, view game.State, _ uint64) error {
	a.view, a.fen, a.moves = view, view.FEN(), a.moves[:0]
	if _, isBanqi := view.(*banqi.Position); !isBanqi && a.fen == a.game.Start().FEN() {
		a.fen = ""
	}
	if a.process == nil {
		if err := a.start(ctx); err != nil {
			return err
		}
	}
	return a.await(ctx, protocol.ReadyOK, a.dialect.NewGame(), protocol.IsReady)
}

// observe starts the moves afresh at a capture, which no rule looks behind.
// Fairy-Stockfish takes milliseconds to replay a whole game. MistyBanqi reads no
// reveals, so banqi starts afresh at a flip too.
func (a *engineAgent) observe(m game.Move) {
	var afresh bool
	switch position := a.view.(type) {
	case *xiangqi.Position:
		afresh = gain(position, m) > 0
	case *banqi.Position:
		if afresh = position.Mover() == game.Chance; !afresh {
			_, _, afresh = position.Capture(m)
		}
	}
	a.moves = game.AppendPlayed(a.moves, a.view, m)
	last := &a.moves[len(a.moves)-1]
	if *last = a.dialect.WriteMove(*last); afresh {
		a.fen, a.moves = a.view.FEN(), a.moves[:0]
	}
}

// prepare waits until the engine has the position. That also discards whatever
// it wrote after its last move.
func (a *engineAgent) prepare(ctx context.Context) error {
	return a.await(ctx, protocol.ReadyOK, protocol.Position(a.fen, a.moves), protocol.IsReady)
}

func (a *engineAgent) choose(ctx context.Context, limits protocol.Limits) (choice, error) {
	if !a.spec.timed() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.searchTimeout())
		defer cancel()
	}
	search, err := a.search(ctx, limits)
	if err != nil {
		return choice{}, err
	}
	c := choice{score: search.Score, scored: search.Scored, nodes: search.Nodes, resigns: search.Resigns}
	if c.resigns {
		return c, nil
	}
	if search.Move == "" {
		return c, &forfeit{IllegalMove, "it gave no move, though it has one"}
	}
	if c.move, err = readMove(a.view, a.dialect, search.Move); err != nil {
		return c, &forfeit{IllegalMove, fmt.Sprintf("bestmove %.20q: %v", search.Move, err)}
	}
	return c, nil
}

func (a *engineAgent) searchTimeout() time.Duration {
	switch {
	case a.spec.Timeout > 0:
		return a.spec.Timeout
	case a.spec.Nodes > 0:
		return defaultTimeout + time.Duration(a.spec.Nodes)*slowestNode
	}
	return slowestDepth
}

func (a *engineAgent) search(ctx context.Context, limits protocol.Limits) (protocol.Search, error) {
	command := protocol.GoUCI(limits, a.view.Mover() == game.RedSeat(a.view))
	if a.dialect == protocol.UCCI {
		command = protocol.GoUCCI(limits, a.ucciUnit())
	}
	var search protocol.Search
	err := a.process.ask(ctx, search.Read, command)
	return search, err
}

func readMove(state game.State, dialect protocol.Dialect, text string) (game.Move, error) {
	iccs, err := dialect.ReadMove(text)
	if err != nil {
		return 0, err
	}
	return state.ParseMove(iccs)
}

func (a *engineAgent) release(forfeited bool) {
	a.process.end(forfeited, protocol.Quit)
	a.process = nil
}
