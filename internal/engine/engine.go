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
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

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
	// Name and Author, unless they are empty, take the place of Chuhe's own.
	Name, Author string
	// Settings change the defaults of options. Each is like "Threads=4".
	Settings []string
	// Seed decides the random choices of a limited skill level.
	Seed uint64
}

// An engine is a [protocol.Engine].
type engine struct {
	config        Config
	settings      settings
	options       []protocol.Option
	showConstants bool
	searcher      searcher
	// arrived is when the command that is being obeyed was read, or the end of a wait that the GUI has asked for since.
	arrived time.Time
	queue
}

func newEngine(ctx context.Context, config Config) (*engine, error) {
	e := &engine{config: config, queue: queue{ctx: ctx}, settings: settings{search: search.Defaults()}}
	e.searcher.random = rand.New(rand.NewPCG(config.Seed, 0))
	if err := e.loadNetwork(config.Network); err != nil {
		return nil, err
	}
	if err := e.declareOptions(); err != nil {
		return nil, err
	}
	if err := e.preset(config.Settings); err != nil {
		return nil, err
	}
	return e, e.searcher.equip(e.settings)
}

// Check returns the error with which an engine would fail to start.
func (c Config) Check() error {
	_, err := newEngine(context.Background(), c)
	return err
}

// Run obeys commands until "quit", the end of the input or the end of ctx.
// It may leave a read of in pending.
func Run(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Reading begins first, since a GUI's clock may be running already.
	lines := readLines(ctx, in)
	e, err := newEngine(ctx, config)
	if err != nil {
		return err
	}
	answers := &output{writer: out, failed: cancel}
	err = e.serve(ctx, protocol.NewServer(e, answers.send), lines)
	e.Wait()
	return cmp.Or(err, answers.err)
}

func (e *engine) serve(ctx context.Context, server *protocol.Server, lines <-chan line) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case l, open := <-lines:
			switch e.arrived = later(e.arrived, l.arrived); {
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

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Identity names the network too, unless the engine has a name of its own and plays with its own network.
func (e *engine) Identity() (name, author string) {
	name, author = cmp.Or(e.config.Name, "Chuhe"), cmp.Or(e.config.Author, "the Chuhe authors")
	if s := e.settings; e.config.Name == "" || s.networkName != e.config.Network {
		name = NameWith(name, s.networkName, s.network)
	}
	return name, author
}

// NameWith adds to an engine's name which network it plays with.
func NameWith(name, networkName string, network *nn.Network) string {
	file, _, _ := strings.Cut(filepath.Base(networkName), ",gen=")
	return fmt.Sprintf("%s (%s, generation %d)", name, file, network.Generation)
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
			e.searcher.Warm()
		}
		e.arrived = time.Now()
		answer(err)
	case e.last().perft > 0:
		// Scripts ask this to learn that a count is over.
		e.add(&job{perft: e.last().perft}, func(context.Context) func() { return func() { answer(nil) } })
	default:
		answer(nil)
	}
}

func (e *engine) Search(g protocol.Go, l protocol.Listener) {
	j := &job{Go: g, settings: e.settings, began: e.arrived}
	e.add(j, func(ctx context.Context) func() {
		moves, wouldDraw := e.searcher.choose(ctx, j, l)
		j.hold(ctx)
		offered := j.DrawOffered || j.wasHit() && j.drawOnHit
		return func() { l.Done(moves, offered && wouldDraw) }
	})
}
