package cli

import (
	"cmp"
	"math/rand/v2"

	"chuhe/internal/engine"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/rundir"
)

type engineCommand struct {
	Net string `placeholder:"NET" help:"A network file, a run folder for its champion, RUN,gen=N or builtin-GAME (default: builtin, which plays xiangqi)."`
}

func (*engineCommand) Help() string {
	return `It reads commands on standard input; "uci", "ucci" or "xboard" picks the protocol and lists the options. The network decides the game, and one of banqi also answers MGTP. Started by a GUI with no arguments, chuhe is this command.

Examples:

    chuhe engine --net runs/xiangqi
    printf 'position startpos moves h2e2\ngo movetime 1000\n' | chuhe engine`
}

func (c *engineCommand) Run(env *environment) error {
	config := engine.Config{Network: cmp.Or(c.Net, builtin.Name), Load: rundir.LoadNetwork, Seed: rand.Uint64()}
	return engine.Run(env.ctx, config, env.stdin, env.stdout)
}

const advice = overview + `

To play against it, add this program to a xiangqi GUI as a UCI, UCCI or XBoard engine.
"chuhe engine" takes an engine's commands here, and "chuhe --help" lists the rest.
`
