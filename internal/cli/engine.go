package cli

import (
	"cmp"
	"math/rand/v2"
	"strings"

	"chuhe/internal/engine"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/rundir"
)

type engineCommand struct {
	Net string   `placeholder:"NET" help:"A network file, a run folder for its champion, RUN,gen=N or builtin-GAME (default: builtin, which plays xiangqi)."`
	Set []string `placeholder:"KEY=VALUE" sep:"none" help:"Change the default of an option or of a constant of the search, such as Threads=4. May be repeated."`
}

func (*engineCommand) Help() string {
	return `It reads commands on standard input; "uci", "ucci" or "xboard" picks the protocol and lists the options. The network decides the game, and one of banqi also answers MGTP. Started by a GUI with no arguments, chuhe is this command.

Examples:

    chuhe engine --net runs/xiangqi
    printf 'position startpos moves h2e2\ngo movetime 1000\n' | chuhe engine`
}

func (c *engineCommand) Run(env *environment) error {
	config := engine.Config{Network: cmp.Or(c.Net, builtin.Name), Load: rundir.LoadNetwork, Settings: splitSettings(c.Set), Seed: rand.Uint64()}
	return asEngineUsage(engine.Run(env.ctx, config, env.stdin, env.stdout))
}

// splitSettings also takes the list that tune prints. A path may have commas of its own.
func splitSettings(flags []string) (settings []string) {
	for _, flag := range flags {
		if name, _, _ := strings.Cut(flag, "="); strings.EqualFold(name, engine.NetworkOption) || strings.EqualFold(name, engine.TablesOption) {
			settings = append(settings, flag)
		} else {
			settings = append(settings, strings.Split(flag, ",")...)
		}
	}
	return settings
}

const advice = overview + `

To play against it, add this program to a xiangqi GUI as a UCI, UCCI or XBoard engine.
"chuhe engine" takes an engine's commands here, and "chuhe --help" lists the rest.
`
