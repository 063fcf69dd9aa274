// Package engine plays its network's game for a GUI or a referee, over UCI, UCCI, CECP or MGTP.
//
// Package protocol reads the commands and words the answers. This package does
// what they request, and holds no text of any protocol.
//
// One goroutine obeys commands and owns the settings. Each search becomes a job
// with a copy of them, so nothing that arrives later can disturb it. Jobs run one
// after another, and only the running one touches the searcher.
package engine

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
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

// An engine is a [protocol.Engine].
type engine struct {
	config   Config
	settings settings
	options  []protocol.Option
	searcher searcher
	queue
}

// Run obeys commands until "quit", the end of the input or the end of ctx.
// It may leave a read of in pending.
func Run(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	e := &engine{config: config, queue: queue{ctx: ctx}}
	e.searcher.random = rand.New(rand.NewPCG(config.Seed, 0))
	if err := e.setDefaults(); err != nil {
		return err
	}
	answers := &output{writer: out, failed: cancel}
	err := serve(ctx, protocol.NewServer(e, answers.send), readLines(ctx, in))
	e.Wait()
	return cmp.Or(err, answers.err)
}

func serve(ctx context.Context, server *protocol.Server, lines <-chan line) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case l, open := <-lines:
			switch {
			case !open || l.err != nil:
				return l.err
			case l.tooLong:
				server.Refuse(l.text, errLongLine)
			case server.Obey(l.text):
				return nil
			}
		}
	}
}

func (e *engine) Game() game.Game            { return e.settings.game }
func (e *engine) Options() []protocol.Option { return e.options }
func (e *engine) NewGame()                   { e.settings.clearings++ }

func (e *engine) Ready(answer func(error)) {
	switch {
	case e.idle():
		// GUIs wait here off the clock, which makes it the place to allocate.
		err := e.searcher.equip(e.settings)
		if err == nil {
			e.searcher.Warm(search.Request{Handicap: search.Skill(e.settings.skill, nil)})
		}
		answer(err)
	case e.last().perft > 0:
		// Scripts ask this to learn that a count is over.
		e.add(&job{perft: e.last().perft}, func(context.Context) func() { return func() { answer(nil) } })
	default:
		answer(nil)
	}
}

func (e *engine) Search(g protocol.Go, l protocol.Listener) {
	j := &job{Go: g, settings: e.settings}
	e.add(j, func(ctx context.Context) func() {
		moves, wouldDraw := e.searcher.choose(ctx, j, l)
		j.hold(ctx)
		offered := j.DrawOffered || j.wasHit() && j.drawOnHit
		return func() { l.Done(moves, offered && wouldDraw) }
	})
}
