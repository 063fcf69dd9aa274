package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/review"
	"chuhe/internal/play/search"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

type analyseCommand struct {
	Moves    []string        `arg:"" optional:"" name:"move" help:"Moves to play first, in any notation."`
	Net      string          `placeholder:"NET" help:"The network (default: the game's built-in one)."`
	Game     string          `placeholder:"G" help:"xiangqi, banqi, banqi-simple or jieqi (default: the network's, or xiangqi)."`
	FEN      string          `name:"fen" placeholder:"FEN" help:"The position (default: the start)."`
	Lines    int             `default:"3" placeholder:"N" help:"How many of the best moves to show (default: 3)."`
	Time     time.Duration   `placeholder:"T" help:"How long to search (default: 2s, if no other limit is given)."`
	Nodes    int             `placeholder:"N" help:"Stop after so many nodes."`
	Depth    int             `placeholder:"N" help:"Stop at this depth."`
	Tables   string          `placeholder:"FOLDER" help:"Where the larger endgame tables are, or off for none at all (default: where tables makes them)."`
	Threads  int             `placeholder:"N" help:"Threads (default: one a core)."`
	Notation record.Notation `placeholder:"iccs|wxf|chinese" xor:"form" help:"How to write moves (default: iccs)."`
	JSON     bool            `name:"json" xor:"form" help:"Print one JSON object."`
}

func (*analyseCommand) Help() string {
	return `All is seen from the side to move. Ctrl-C ends the search, and shows what it has found.

Examples:

    chuhe analyse h2e2 h9g7
    chuhe analyse 炮二平五 --notation chinese --time 10s
    chuhe analyse --net runs/xiangqi --fen "4k4/9/9/9/9/9/9/9/4A4/4K3R w" --json`
}

const (
	defaultAnalysisTime = 2 * time.Second
	analysisBytes       = 128 << 20
)

type analysisJSON struct {
	FEN string `json:"fen"`
	// Result and Reason are for a game that is over, which has no lines.
	Result  string             `json:"result,omitempty"`
	Reason  string             `json:"reason,omitempty"`
	Depth   int                `json:"depth"`
	Nodes   int                `json:"nodes"`
	Seconds float64            `json:"seconds"`
	Lines   []analysedLineJSON `json:"lines"`
}

type analysedLineJSON struct {
	Move     string   `json:"move"`
	Moves    []string `json:"moves"`
	Expected float64  `json:"expected"`
	Win      float64  `json:"win"`
	Draw     float64  `json:"draw"`
	Loss     float64  `json:"loss"`
	Score    int      `json:"score"`
	Mate     int      `json:"mate,omitempty"`
	// Exact says that an endgame table gives the result.
	Exact bool `json:"exact,omitempty"`
}

func (c *analyseCommand) Run(env *environment) error {
	if c.Lines < 1 || min(c.Nodes, c.Depth) < 0 || c.Time < 0 {
		return usagef("--lines, --time, --nodes and --depth must be above zero")
	}
	threads, err := threadCount(c.Threads)
	if err != nil {
		return err
	}
	network, g, err := c.load()
	if err != nil {
		return err
	}
	s, err := c.position(g)
	if err != nil {
		return err
	}
	a := analysisJSON{FEN: s.FEN(), Lines: []analysedLineJSON{}}
	if verdict := game.Judge(s); verdict.Over() {
		a.Result, a.Reason = verdict.Result.String(), verdict.Reason
		return c.print(env, a)
	}
	settings := search.Strongest(g)
	settings.Tables = c.Tables
	searcher, err := search.New(search.Config{Settings: settings, Game: g, Network: network, Threads: threads, Bytes: analysisBytes, Warn: env.warn})
	if err != nil {
		return err
	}
	s = game.View(s, s.Mover())
	searcher.Reset(s)
	progress := newMeter(env, -1)
	found := searcher.Search(env.ctx, search.Request{Limits: c.limits(), Lines: min(c.Lines, game.MaxMoves), Report: func(p search.Progress) {
		if text := fmt.Sprintf("depth %d, %d nodes, best %s", p.Depth, p.Nodes, s.MoveText(p.Best.Moves[0])); progress.due() {
			progress.show(p.Depth, text, text)
		}
	}})
	progress.clear()
	a.Depth, a.Nodes, a.Seconds = found.Depth, found.Nodes, review.Rounded(found.Time.Seconds())
	// A search that stops within an iteration has lines of two depths.
	slices.SortStableFunc(found.Lines, func(x, y search.Line) int { return y.Score() - x.Score() })
	for _, l := range found.Lines {
		moves, chances := review.LineText(s, l.Moves, c.Notation), l.Thousandths()
		a.Lines = append(a.Lines, analysedLineJSON{
			Move: moves[0], Moves: moves, Expected: review.Rounded(review.Expected(l)), Score: l.Score(), Mate: l.MovesToMate(), Exact: l.Exact,
			Win: float64(chances[0]) / 1000, Draw: float64(chances[1]) / 1000, Loss: float64(chances[2]) / 1000,
		})
	}
	return c.print(env, a)
}

func (c *analyseCommand) limits() protocol.Limits {
	if c.Nodes == 0 && c.Depth == 0 {
		return protocol.Limits{MoveTime: cmp.Or(c.Time, defaultAnalysisTime)}
	}
	return protocol.Limits{MoveTime: c.Time, Nodes: c.Nodes, Depth: c.Depth}
}

func (c *analyseCommand) load() (n *nn.Network, g game.Game, err error) {
	if g, err = all.Find(cmp.Or(c.Game, all.Default), game.Rules{}); err != nil {
		return nil, nil, usageError{err}
	}
	if c.Net == "" || c.Net == builtin.Name {
		n, err = builtin.Load(g.Name())
	} else if n, g, err = rundir.LoadPlayable(c.Net); err == nil && c.Game != "" && c.Game != g.Name() {
		err = usagef("%s plays %s, not %s", c.Net, g.Name(), c.Game)
	}
	if err == nil && c.Notation != record.ICCS && g.Name() != all.Default {
		err = usagef("%s has no %v notation", g.Name(), c.Notation)
	}
	return n, g, err
}

func (c *analyseCommand) position(g game.Game) (game.State, error) {
	s, err := g.Parse(cmp.Or(c.FEN, g.Start().FEN()))
	if err != nil {
		return nil, err
	}
	for i, text := range strings.Fields(strings.Join(c.Moves, " ")) {
		if _, err := record.PlayPly(s, text, nil); err != nil {
			return nil, fmt.Errorf("ply %d: %w", i+1, err)
		}
	}
	return s, nil
}

func (c *analyseCommand) print(env *environment, a analysisJSON) error {
	if c.JSON {
		return env.printJSON(a)
	}
	if env.printf("%s\n", a.FEN); a.Result != "" {
		env.printf("The game is over: %s, by %s.\n", a.Result, a.Reason)
		return nil
	}
	env.printf("Depth %d, %d nodes, %.1f s\n\nexpected  score   win draw loss  line\n", a.Depth, a.Nodes, a.Seconds)
	for _, l := range a.Lines {
		score := fmt.Sprintf("%+d", l.Score)
		if l.Mate != 0 {
			score = fmt.Sprintf("#%d", l.Mate)
		} else if l.Exact {
			score = [...]string{"loss", "draw", "win"}[1+cmp.Compare(l.Score, 0)]
		}
		env.printf("%7.1f%% %6s  %3.0f%% %3.0f%% %3.0f%%  %s\n", 100*l.Expected, score, 100*l.Win, 100*l.Draw, 100*l.Loss, strings.Join(l.Moves, " "))
	}
	if slices.ContainsFunc(a.Lines, func(l analysedLineJSON) bool { return l.Exact && l.Mate == 0 }) {
		env.printf("\nA score of win, draw or loss is exact: it comes from an endgame table.\n")
	}
	return nil
}
