// Package engine plays its network's game for a GUI or a referee, over UCI, UCCI or MGTP.
//
// One goroutine obeys commands and owns the settings and the position. Each "go"
// becomes a job with a copy of both, so nothing that arrives later can disturb
// it. Jobs run one after another, and only the running one touches the tree.
//
// A job, the searcher and the clock hold no protocol text, so another protocol
// needs only its own way to make jobs and to word their results, as in go.go.
package engine

import (
	"context"
	"io"
	"math/rand/v2"
	"time"

	"chuhe/internal/protocol"
	"chuhe/nn"
)

// A Config is what an engine starts with.
type Config struct {
	// Network names the network to play with, and Load reads one by its name.
	Network string
	Load    func(name string) (*nn.Network, error)
	// Seed decides the random choices of a limited skill level.
	Seed uint64
}

type engine struct {
	config   Config
	out      *output
	dialect  protocol.Dialect
	settings settings
	options  []option
	position position
	mgtp     mgtpGame
	jobs     queue
	searcher searcher
}

// Run obeys commands until "quit", the end of the input or the end of ctx.
// It may leave a read of in pending.
func Run(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	e := &engine{config: config, out: &output{writer: out, failed: cancel}, dialect: protocol.UCI}
	e.jobs.out = e.out
	e.searcher.random = rand.New(rand.NewPCG(config.Seed, 0))
	if err := e.setDefaults(); err != nil {
		return err
	}
	err := e.serve(ctx, readLines(ctx, in))
	e.jobs.finish()
	if err != nil {
		return err
	}
	return e.out.err
}

func (e *engine) serve(ctx context.Context, lines <-chan line) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case l, open := <-lines:
			if !open || l.err != nil {
				return l.err
			}
			if quit := e.obey(ctx, l); quit {
				return nil
			}
		}
	}
}

func (e *engine) obey(ctx context.Context, l line) (quit bool) {
	name, rest := protocol.SplitCommand(l.text)
	if l.tooLong {
		e.refuseLongLine(name)
		return false
	}
	if command, args, ok := protocol.ParseMGTPRequest(name + " " + rest); ok {
		return e.obeyMGTP(ctx, command, args)
	}
	switch name {
	case "uci", "ucci":
		e.introduce(protocol.Dialect(name))
	case protocol.IsReady:
		e.answerReady(ctx)
	case "setoption":
		e.setOption(protocol.ReadSetOption(rest))
	case "ucinewgame":
		e.settings.clearings++
	case "position":
		e.setPosition(rest)
	case "fen":
		e.setPosition("fen " + rest)
	case "banmoves":
		e.ban(rest)
	case "go":
		e.start(ctx, rest)
	case "ponderhit":
		e.jobs.ponderHit(rest == "draw")
	case "stop":
		if e.dialect == protocol.UCCI && e.jobs.idle() {
			e.out.send(e.dialect.BestMove(nil, false))
		}
		e.jobs.stop()
	case "probe":
		e.out.send("pophash")
	case protocol.Quit:
		e.quit()
		return true
	}
	return false
}

func (e *engine) tell(text string) { e.out.send(e.dialect.Message(text)) }

func (e *engine) refuseLongLine(command string) {
	if command == "position" || command == "fen" {
		e.position = position{err: errLongLine}
	}
	e.tell(errLongLine.Error())
}

func (e *engine) introduce(d protocol.Dialect) {
	e.dialect = d
	lines := []string{"id name Chuhe", "id author the Chuhe authors"}
	for _, o := range e.options {
		if name := o.nameIn(d); name != "" {
			lines = append(lines, d.Offer(name, o.Offer))
		}
	}
	e.out.send(append(lines, d.HelloDone())...)
}

func (e *engine) answerReady(ctx context.Context) {
	switch {
	case e.jobs.idle():
		// GUIs wait here off the clock, which makes it the place to allocate.
		if err := e.searcher.equip(e.settings); err != nil {
			e.tell(err.Error())
		}
	case e.jobs.last().Perft > 0:
		// Scripts take "readyok" for the end of a count.
		count := e.jobs.last().Go
		e.jobs.add(ctx, &job{Go: count}, func(context.Context) []string { return []string{protocol.ReadyOK} })
		return
	}
	e.out.send(protocol.ReadyOK)
}

// quitGrace lets a short search that is piped in just before "quit" run to its limit.
const quitGrace = 200 * time.Millisecond

func (e *engine) quit() {
	e.jobs.stopAfter(quitGrace)
	e.jobs.finish()
	if e.dialect == protocol.UCCI {
		e.out.send("bye")
	}
}
