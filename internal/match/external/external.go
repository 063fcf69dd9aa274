// Package external runs outside engines as child processes, and is the referee's
// end of their protocols. Each protocol has a file, which turns the requests of a
// [Session] into its commands. An engine that misbehaves is killed, and forfeits.
package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/internal/play/protocol"
)

// defaultTimeout is how long an engine may take to start or to get ready.
const defaultTimeout = 10 * time.Second

// A Config says how to run an engine. docs/matches.md describes the settings.
type Config struct {
	Command string
	// Dir is the folder that the engine runs in, or "" for this process's.
	Dir  string
	Game game.Game
	// Dialect is found by asking the engine if it is empty.
	Dialect protocol.Dialect
	// Limits are those of a game's first move.
	Limits          protocol.Limits
	Timeout         time.Duration
	Threads, HashMB int
	Milliseconds    bool
	Options         []Option
	Log             *Log
}

// unoffered returns a warning for each setting that an engine does not offer.
func (c Config) unoffered(threads, hash bool, offers func(option string) bool) (warnings []string) {
	if c.Threads > 1 && !threads {
		warnings = append(warnings, "it offers no option for threads")
	}
	if c.HashMB > 0 && !hash {
		warnings = append(warnings, "it offers no option for hash")
	}
	for _, option := range c.Options {
		if !offers(option.Name) {
			warnings = append(warnings, fmt.Sprintf("it offers no option %q, which is sent anyway", option.Name))
		}
	}
	return warnings
}

// An Option is sent to the engine as written. An empty value presses a button.
type Option struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// An Engine is a program that has answered in its protocol. It holds no process.
type Engine struct {
	// Name is what the engine calls itself, if anything.
	Name string
	// Warnings name the settings that it does not offer.
	Warnings []string
	// Files are its program and the files that it is known to read, such as its network.
	Files []string

	config Config
	argv   []string
	// defaults are the values that its options have unless they are set.
	defaults []Option
	habits
}

// A Session is one process of an engine, which lasts from game to game. Its errors are of type [*Forfeit].
type Session interface {
	// Begin starts a game from view, which the session keeps. No protocol can pass on the seed.
	Begin(ctx context.Context, view game.State, seed uint64) error
	// Observe reports every move, the engine's own and those of chance too.
	Observe(m game.Move)
	// Prepare brings the engine up to date, off the clock.
	Prepare(ctx context.Context) error
	// Choose asks for a legal move. The time is up when ctx ends.
	Choose(ctx context.Context, limits protocol.Limits) (Choice, error)
	// Release ends the process, at once if it has just forfeited. Begin starts another.
	Release(forfeited bool)
}

type protocolSession interface {
	Session
	// probe fills in the Engine's name and warnings, and refuses settings that the protocol lacks.
	probe(ctx context.Context) error
}

// A Choice is a move, with what the engine said of it.
type Choice struct {
	Move game.Move
	// Score is in hundredths of a pawn, from the mover's view, if Scored.
	Score   int
	Scored  bool
	Nodes   int64
	Resigns bool
	// ClaimsDraw comes in place of a move.
	ClaimsDraw bool
}

var sessionMakers = map[protocol.Dialect]func(*Engine) protocolSession{
	protocol.UCI:   newUCISession,
	protocol.UCI10: newUCISession,
	protocol.UCCI:  newUCCISession,
	protocol.CECP:  newCECPSession,
	protocol.MGTP:  newMGTPSession,
}

// Probe starts an engine to learn its name, its protocol and its habits, and ends it again.
func Probe(ctx context.Context, config Config) (*Engine, error) {
	argv, err := resolveCommand(config.Command, config.Dir)
	if err != nil {
		return nil, err
	}
	if config.Dialect == "" && config.Game.Name() == banqi.Name {
		config.Dialect = protocol.MGTP
	}
	e := &Engine{config: config, argv: argv}
	filesRead := e.watchFiles()
	defer func() { e.Files = filesRead() }()
	if e.ranksUnknown = config.Dialect == ""; e.ranksUnknown {
		err = e.detectDialect(ctx)
	}
	if err == nil {
		session := sessionMakers[e.config.Dialect](e)
		defer session.Release(false)
		err = session.probe(ctx)
	}
	return e, cmp.Or(ctx.Err(), err)
}

// NewSession returns a session, whose process starts with its first game.
func (e *Engine) NewSession() Session { return sessionMakers[e.config.Dialect](e) }

// String returns the engine's name and protocol.
func (e *Engine) String() string {
	return fmt.Sprintf("%s, protocol=%s", cmp.Or(e.Name, e.argv[0]), e.config.Dialect)
}

// timeout is how long the engine may take over an answer that needs no search.
func (e *Engine) timeout() time.Duration { return cmp.Or(e.config.Timeout, defaultTimeout) }

// A Fault is a way to lose other than on the board.
type Fault string

// The faults. Journals and reports hold these values.
const (
	Crash       Fault = "crash"
	Hang        Fault = "hang"
	Flood       Fault = "flood"
	TimeLoss    Fault = "time loss"
	IllegalMove Fault = "illegal move"
)

// A Forfeit is an error that costs a player one game, and lets the match go on.
type Forfeit struct {
	Fault  Fault
	Detail string
	// said is the last lines of an engine that crashed.
	said []string
}

func forfeitf(fault Fault, format string, args ...any) error {
	return &Forfeit{Fault: fault, Detail: fmt.Sprintf(format, args...)}
}

// faultOf returns "" if err is no forfeit.
func faultOf(err error) Fault {
	if f, ok := errors.AsType[*Forfeit](err); ok {
		return f.Fault
	}
	return ""
}

func (f *Forfeit) Error() string { return string(f.Fault) + ": " + f.Detail }
