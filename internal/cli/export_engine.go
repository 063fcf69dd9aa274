package cli

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"chuhe/internal/endgame"
	"chuhe/internal/engine"
	"chuhe/internal/export/standalone"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

const (
	// embeddedNetwork is what an exported engine calls its own network.
	embeddedNetwork = "embedded"
	maxNameLength   = 100
)

func (c *exportCommand) checkEngine() error {
	for flag, text := range map[string]string{"--name": c.Name, "--author": c.Author} {
		if strings.ContainsFunc(text, unicode.IsControl) || !utf8.ValidString(text) || utf8.RuneCountInString(text) > maxNameLength {
			return usagef("%s must be one line of at most %d characters", flag, maxNameLength)
		}
	}
	for _, setting := range splitSettings(c.Set) {
		name, value, _ := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		if strings.EqualFold(name, engine.NetworkOption) || strings.EqualFold(name, engine.TablesOption) && !strings.EqualFold(value, endgame.Off) {
			return usagef("--set %s would make the engine need another file", setting)
		}
	}
	if runtime.GOOS == "windows" && !strings.EqualFold(filepath.Ext(c.Out), ".exe") {
		return usagef("--out must end in .exe, or Windows will not run it")
	}
	return standalone.CheckSystem(runtime.GOOS)
}

func (c *exportCommand) writeEngine(env *environment) error {
	if err := c.checkEngine(); err != nil {
		return err
	}
	network, _, err := rundir.LoadPlayable(c.Net)
	if err != nil {
		return err
	}
	e := standalone.Engine{Author: strings.TrimSpace(c.Author), Settings: splitSettings(c.Set), Network: network}
	e.Name = cmp.Or(strings.TrimSpace(c.Name), engine.NameWith("Chuhe", c.Net, network))
	if err := exportedConfig(e).Check(); err != nil {
		return asEngineUsage(err)
	}
	if err := e.Write(c.guard(c.Net), c.Out); err != nil {
		return err
	}
	env.printf("Wrote %s. It is the engine %q, and plays %s with generation %d on %s/%s.\n", c.Out, e.Name, network.Game, network.Generation, runtime.GOOS, runtime.GOARCH)
	return nil
}

func asEngineUsage(err error) error {
	if errors.As(err, new(engine.SettingError)) {
		return usagef("--set: %w", err)
	}
	return err
}

func exportedConfig(e standalone.Engine) engine.Config {
	load := func(name string) (*nn.Network, error) {
		if name == embeddedNetwork {
			return e.Network, nil
		}
		return rundir.LoadNetwork(name)
	}
	return engine.Config{Network: embeddedNetwork, Load: load, Name: e.Name, Author: e.Author, Settings: e.Settings, Seed: rand.Uint64()}
}

// exportedCommands are all that an exported engine does.
type exportedCommands struct {
	Version kong.VersionFlag `help:"Show which build of Chuhe this is."`
	Engine  struct{}         `cmd:"" default:"1" help:"Play for a GUI, over UCI, UCCI, CECP or MGTP (the default)."`
	Bench   struct{}         `cmd:"" help:"Run some fixed searches, and print their nodes and speed."`
}

// Run is called by the parser, whichever the command.
func (*exportedCommands) Run(env *environment, parsed *kong.Context) error {
	e, err := standalone.Open()
	if err != nil {
		return err
	}
	if parsed.Command() == "engine" {
		return engine.Run(env.ctx, exportedConfig(e), env.stdin, env.stdout)
	}
	benchmark, err := engine.Bench(env.ctx, exportedConfig(e))
	if err == nil {
		env.printf("%v\n", benchmark)
	}
	return err
}
