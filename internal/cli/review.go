package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/review"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/gamefiles"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

type reviewCommand struct {
	Files    []string        `arg:"" name:"file" help:"Whatever convert reads: records, runs, or folders of them; - is standard input."`
	Net      string          `placeholder:"NET" help:"The network that judges (default: the game's built-in one)."`
	To       string          `default:"text" enum:"text,pgn,json" placeholder:"text|pgn|json" help:"What to write (default: text)."`
	Notation record.Notation `placeholder:"iccs|wxf|chinese" help:"How text and PGN write moves (default: iccs). With chinese, the remarks are in Chinese too."`
	Encoding string          `default:"utf-8" enum:"utf-8,gbk" placeholder:"utf-8|gbk" help:"The encoding of PGN (default: utf-8). Older Windows programs need gbk."`
	Nodes    *int            `placeholder:"N" help:"The size of each move's first search (default: 40000)."`
	Threads  int             `placeholder:"N" help:"Threads (default: one a core)."`

	network   *nn.Network
	reviewers map[string]*review.Reviewer
}

func (*reviewCommand) Help() string {
	return `A move's loss is how much less it is expected to score than the best: from 0.06 it is an inaccuracy, from 0.12 a mistake, and from 0.24 a blunder. A game that cannot be read is reported; the rest are still reviewed, and the exit status is 1.

Examples:

    chuhe review game.xqf
    chuhe review games/ --to pgn --notation chinese --encoding gbk > reviewed.pgn
    chuhe review game.pgn --nodes 400000 --to json`
}

func (c *reviewCommand) Run(env *environment) (err error) {
	switch {
	case c.Nodes != nil && (*c.Nodes < 1 || *c.Nodes > maxReviewNodes):
		return usagef("--nodes is %d, outside 1 to %d", *c.Nodes, maxReviewNodes)
	case c.To != "pgn" && c.Encoding != "utf-8":
		return usagef("--encoding is for PGN: %s is always UTF-8", c.To)
	case c.To == "json" && c.Notation != record.ICCS:
		return usagef("--notation is for text and PGN: JSON always has ICCS")
	}
	if c.Threads, err = threadCount(c.Threads); err != nil {
		return err
	}
	if c.Net != "" && c.Net != builtin.Name {
		if c.network, _, err = rundir.LoadPlayable(c.Net); err != nil {
			return err
		}
	}
	c.reviewers = map[string]*review.Reviewer{}
	walk := gamefiles.Walk{Stdin: env.stdin, Logf: env.logf}
	walk.OnGame = func(g record.Game) error {
		report, err := c.review(env, g, walk.Place)
		if err != nil {
			return fmt.Errorf("%s: %w", walk.Place, err)
		}
		return c.write(env, report, walk.Place)
	}
	if err := walk.Run(env.ctx, c.Files); err != nil {
		return err
	}
	if env.ctx.Err() != nil {
		return errors.New("the review was interrupted")
	}
	return walk.Failure()
}

const maxReviewNodes = 500_000_000

func (c *reviewCommand) reviewer(name string) (r *review.Reviewer, err error) {
	if r = c.reviewers[name]; r != nil {
		return r, nil
	}
	g, err := all.Find(name, game.Rules{})
	if err != nil {
		return nil, err
	}
	network := c.network
	if network == nil {
		if network, err = builtin.Load(name); err != nil {
			return nil, err
		}
	}
	c.reviewers[name], err = review.New(network, g, c.Threads, *cmp.Or(c.Nodes, new(review.DefaultNodes)))
	return c.reviewers[name], err
}

func (c *reviewCommand) networkName() string {
	if c.network == nil {
		return builtin.Name
	}
	return fmt.Sprintf("%s, generation %d", filepath.Base(c.Net), c.network.Generation)
}

func (c *reviewCommand) review(env *environment, g record.Game, place string) (report review.Report, err error) {
	reviewer, err := c.reviewer(g.Name())
	if err != nil {
		return report, err
	}
	start, err := g.First()
	if err != nil {
		return report, err
	}
	plies := review.Plies(start, g.Moves)
	report = review.Report{Game: g, Plies: plies, Judgements: make([]review.Judgement, len(plies)), Network: c.networkName()}
	progress, done := newMeter(env, max(len(plies), 1)), 0
	defer progress.clear()
	return report, reviewer.Review(env.ctx, plies, func(i int, j review.Judgement) {
		report.Judgements[i] = j
		if done++; progress.due() {
			progress.show(done, place, fmt.Sprintf("%s: %d of %d plies", place, done, len(plies)))
		}
	})
}

func (c *reviewCommand) write(env *environment, r review.Report, place string) error {
	notation := c.Notation
	if r.Game.Variant != "" {
		notation = record.ICCS
	}
	switch c.To {
	case "json":
		object, err := reviewAsJSON(r, place)
		if err != nil {
			return err
		}
		return env.printJSON(object)
	case "pgn":
		return record.WritePGN(encoded(env.stdout, c.Encoding), r.Annotated(notation), notation)
	}
	env.printf("%s\n", reviewAsText(r, place, notation))
	return nil
}

func reviewAsText(r review.Report, place string, notation record.Notation) string {
	var text strings.Builder
	seats := record.PlayerTags(r.Game.Name())
	fmt.Fprintf(&text, "%s, %d plies, %v, judged by %s\n", place, len(r.Plies), r.Game.Result, r.Network)
	for i, p := range r.Plies {
		if remark := r.Judgements[i].Remark(p.Before, notation); remark != "" {
			number, seat := record.NumberingFrom(r.Plies[0].Before).Of(i)
			fmt.Fprintf(&text, "%4d%-3s %s %s\n", number, []string{".", "..."}[seat], review.LineText(p.Before, []game.Move{p.Move}, notation)[0], remark)
		}
	}
	for seat, s := range r.Summaries() {
		name := seats[seat]
		if player := tagsOf(r.Game)[name]; player != "" {
			name += " (" + strings.Map(printable, player) + ")"
		}
		if accuracy := s.Accuracy(); accuracy != nil {
			fmt.Fprintf(&text, "%s: accuracy %.1f; inaccuracies %d, mistakes %d, blunders %d\n", name, *accuracy, s.Marks[review.Inaccuracy], s.Marks[review.Mistake], s.Marks[review.Blunder])
		}
	}
	return text.String()
}

// printable keeps a record's text from steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

type reviewJSON struct {
	Source  string            `json:"source"`
	Game    string            `json:"game"`
	Tags    map[string]string `json:"tags"`
	Result  string            `json:"result"`
	Network string            `json:"network"`
	// Accuracy is by seat.
	Accuracy [2]*float64       `json:"accuracy"`
	Plies    []reviewedPlyJSON `json:"plies"`
	// The annotations are the record's own.
	annotationsJSON
}

type reviewedPlyJSON struct {
	Move       string      `json:"move"`
	Best       string      `json:"best"`
	Loss       float64     `json:"loss"`
	Mark       review.Mark `json:"mark,omitempty"`
	Expected   float64     `json:"expected"`
	Line       []string    `json:"line"`
	MissedMate int         `json:"missed_mate,omitempty"`
	Exact      bool        `json:"exact,omitempty"`
}

func reviewAsJSON(r review.Report, place string) (reviewJSON, error) {
	out := reviewJSON{Source: place, Game: r.Game.Name(), Tags: tagsOf(r.Game), Result: r.Game.Result.String(), Network: r.Network, Plies: []reviewedPlyJSON{}}
	start, err := r.Game.First()
	if err != nil {
		return out, err
	}
	main, err := lineAsJSON(r.Game.MainLine(), start)
	out.annotationsJSON = main.annotationsJSON
	for seat, s := range r.Summaries() {
		out.Accuracy[seat] = s.Accuracy()
	}
	for i, j := range r.Judgements {
		before := r.Plies[i].Before
		line := review.LineText(before, j.Best.Moves, record.ICCS)
		out.Plies = append(out.Plies, reviewedPlyJSON{
			Move: before.MoveText(r.Plies[i].Move), Best: line[0], Loss: review.Rounded(j.Loss()), Mark: j.Mark(),
			Expected: review.Rounded(review.Expected(j.Played)), Line: line, MissedMate: j.MissedMate(), Exact: j.Exact(),
		})
	}
	return out, err
}
