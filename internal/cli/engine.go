package cli

import (
	"cmp"
	"math/rand/v2"
	"os"

	"golang.org/x/term"

	"chuhe/internal/builtin"
	"chuhe/internal/engine"
	"chuhe/internal/rundir"
)

func init() {
	commands = append(commands, entry{"engine", "Play for a GUI, over UCI, UCCI or MGTP.", func() command { return new(engineCommand) }})
}

type engineCommand struct {
	Net string `placeholder:"NET" help:"A network file, a run folder for its champion, or builtin-GAME (default: builtin, which plays xiangqi)."`
}

func (*engineCommand) Help() string {
	return `It reads commands on standard input; "uci" or "ucci" picks the protocol and lists the options. The network decides the game, and one of banqi also answers MGTP. Started by a GUI with no arguments, chuhe is this command.

Examples:

    chuhe engine --net runs/xiangqi
    printf 'position startpos moves h2e2\ngo movetime 1000\n' | chuhe engine`
}

func (c *engineCommand) Run(env *environment) error {
	config := engine.Config{Network: cmp.Or(c.Net, builtin.Name), Load: rundir.LoadNetwork, Seed: rand.Uint64()}
	return engine.Run(env.ctx, config, env.stdin, env.stdout)
}

const advice = overview + `

To play against it, add this program to a xiangqi GUI as a UCI or UCCI engine.
"chuhe engine" takes an engine's commands here, and "chuhe --help" lists the rest.
`

// typedAt reports whether a person, rather than a GUI, is at standard input.
func (e *environment) typedAt() bool {
	file, ok := e.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
