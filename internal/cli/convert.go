package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/simplifiedchinese"

	"chuhe/data/record"
	"chuhe/internal/store/gamefiles"
)

type convertCommand struct {
	To       string          `required:"" enum:"pgn,json,xqf" placeholder:"pgn|json|xqf" help:"The format to write."`
	Notation record.Notation `placeholder:"iccs|wxf|chinese" help:"How PGN writes moves (default: iccs). JSON always has ICCS."`
	Encoding string          `default:"utf-8" enum:"utf-8,gbk" placeholder:"utf-8|gbk" help:"The encoding of PGN (default: utf-8). Older Windows programs need gbk."`
	Partial  bool            `help:"Write a flawed game too, as far as its last good move."`
	Out      string          `placeholder:"FOLDER" help:"The folder for XQF files, one a game. Without it, a single game goes to standard output."`
	forceFlag
	Files []string `arg:"" name:"file" help:"PGN, XQF, DhtmlXQ or CCBridge files, a run's shards, or folders of them; - is standard input."`
}

func (*convertCommand) Help() string {
	return `Format, encoding and notation are told from the content. Each game goes to standard output with its variations, comments and signs. A flawed game is reported on standard error and left out; the rest are still written, and the exit status is 1.

Examples:

    chuhe convert game.xqf --to pgn --notation chinese > game.pgn
    chuhe convert collection/ --to json > games.jsonl
    chuhe convert games.pgn --to xqf --out games/
    chuhe convert runs/xiangqi --to pgn --notation wxf > selfplay.pgn`
}

func (c *convertCommand) check() error {
	switch {
	case c.To == "json" && c.Encoding != "utf-8":
		return usagef("--encoding is for PGN: JSON is always UTF-8")
	case c.To == "xqf" && (c.Encoding != "utf-8" || c.Notation != record.ICCS):
		return usagef("--encoding and --notation are for PGN: XQF has its own")
	case c.To != "xqf" && c.Out != "":
		return usagef("--out is for XQF: %s goes to standard output", c.To)
	case c.Force && c.Out == "":
		return usagef("--force goes with --out")
	}
	return nil
}

func (c *convertCommand) Run(env *environment) error {
	if err := c.check(); err != nil {
		return err
	}
	out, walk := bufio.NewWriterSize(env.stdout, 64<<10), gamefiles.Walk{Stdin: env.stdin, Logf: env.logf}
	var xqf bytes.Buffer
	format := c.pgnWriter(out)
	switch {
	case c.To == "json":
		format = jsonWriter(out)
	case c.Out != "":
		folder := xqfFolder{c.Out, c.guard(c.Files...), &walk, map[string]int{}, map[string]bool{}}
		if err := folder.guard.MakeFolder(c.Out); err != nil {
			return err
		}
		format = folder.write
	case c.To == "xqf":
		format = oneXQF(&xqf)
	}
	write := func(g record.Game, flaw error) error {
		if err := format(g, flaw); err != nil {
			return fmt.Errorf("%s: %w", walk.Place, err)
		}
		return nil
	}
	walk.OnGame = func(g record.Game) error { return write(g, nil) }
	if c.Partial {
		walk.OnFlawed = func(g record.Game, flaw error) error {
			if len(g.Moves) == 0 {
				return nil
			}
			return write(g, flaw)
		}
	}
	err := walk.Run(env.ctx, c.Files)
	if err == nil {
		_, err = xqf.WriteTo(out)
	}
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
	return func(g record.Game, flaw error) error { return record.WritePGN(out, withFlaw(g, flaw), c.Notation) }
}

// withFlaw gives a game that was cut short a tag with the cause.
func withFlaw(g record.Game, flaw error) record.Game {
	if where, ok := errors.AsType[*record.Error](flaw); ok {
		g.Tags = append(g.Tags, record.Tag{Name: "Error", Value: where.Err.Error()})
	}
	return g
}
