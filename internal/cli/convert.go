package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"

	"golang.org/x/text/encoding/simplifiedchinese"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/internal/store/gamefiles"
)

type convertCommand struct {
	To       string          `required:"" enum:"pgn,json" placeholder:"pgn|json" help:"The format to write."`
	Notation record.Notation `placeholder:"iccs|wxf|chinese" help:"How PGN writes moves (default: iccs). JSON always has ICCS."`
	Encoding string          `default:"utf-8" enum:"utf-8,gbk" placeholder:"utf-8|gbk" help:"The encoding of PGN (default: utf-8). Older Windows programs need gbk."`
	Partial  bool            `help:"Write a flawed game too, as far as its last good move."`
	Files    []string        `arg:"" name:"file" help:"PGN, XQF, DhtmlXQ or CCBridge files, a run's shards, or folders of them; - is standard input."`
}

func (*convertCommand) Help() string {
	return `Format, encoding and notation are told from the content. Each game's main line and comments go to standard output. A flawed game is reported on standard error and left out; the rest are still written, and the exit status is 1.

Examples:

    chuhe convert game.xqf --to pgn --notation chinese > game.pgn
    chuhe convert collection/ --to json > games.jsonl
    chuhe convert runs/xiangqi --to pgn --notation wxf > selfplay.pgn`
}

func (c *convertCommand) Run(env *environment) error {
	out := bufio.NewWriterSize(env.stdout, 64<<10)
	write := c.pgnWriter(out)
	if c.To == "json" {
		if c.Encoding != "utf-8" {
			return usagef("--encoding is for PGN: JSON is always UTF-8")
		}
		write = jsonWriter(out)
	}
	walk := gamefiles.Walk{Stdin: env.stdin, Logf: env.logf, OnGame: func(g record.Game) error { return write(g, nil) }}
	if c.Partial {
		walk.OnFlawed = func(g record.Game, flaw error) error {
			if len(g.Moves) == 0 {
				return nil
			}
			return write(g, flaw)
		}
	}
	err := walk.Run(env.ctx, c.Files)
	return cmp.Or(err, out.Flush(), walk.Failure())
}

// A gameWriter writes a game, and the flaw that cut it short if there is one.
type gameWriter func(g record.Game, flaw error) error

// encoded returns a writer of the encoding that an --encoding flag names.
func encoded(out io.Writer, encoding string) io.Writer {
	if encoding == "gbk" {
		// GB 18030 is GBK for every character that GBK has, and loses none of the others.
		return simplifiedchinese.GB18030.NewEncoder().Writer(out)
	}
	return out
}

func (c *convertCommand) pgnWriter(out io.Writer) gameWriter {
	out = encoded(out, c.Encoding)
	return func(g record.Game, flaw error) error {
		if where, ok := errors.AsType[*record.Error](flaw); ok {
			g.Tags = append(g.Tags, record.Tag{Name: "Error", Value: where.Err.Error()})
		}
		return record.WritePGN(out, g, c.Notation)
	}
}

type gameJSON struct {
	Game     string            `json:"game,omitempty"`
	FEN      string            `json:"fen"`
	Moves    []string          `json:"moves"`
	FinalFEN string            `json:"final_fen"`
	Result   string            `json:"result"`
	Tags     map[string]string `json:"tags"`
	Comments map[int]string    `json:"comments,omitempty"`
	Error    string            `json:"error,omitempty"`
}

func jsonWriter(out io.Writer) gameWriter {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return func(g record.Game, flaw error) error {
		state, err := g.First()
		if err != nil {
			return err
		}
		line := gameJSON{
			Game: g.Variant, FEN: state.FEN(), Result: g.Result.String(),
			Tags: tagsOf(g), Comments: g.Comments,
		}
		plies, err := game.PlyTexts(state, g.Moves)
		if err != nil {
			return err
		}
		line.Moves, line.FinalFEN = append([]string{}, plies...), state.FEN()
		if flaw != nil {
			line.Error = flaw.Error()
		}
		return encoder.Encode(line)
	}
}

func tagsOf(g record.Game) map[string]string {
	tags := make(map[string]string, len(g.Tags))
	for _, tag := range g.Tags {
		tags[tag.Name] = tag.Value
	}
	return tags
}
