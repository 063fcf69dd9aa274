package cli

import (
	"cmp"
	"time"

	"chuhe/internal/engine"
	"chuhe/internal/learn/bench"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/rundir"
)

type benchCommand struct {
	configFlags
	Net  string        `placeholder:"NET" help:"Measure this network (default: one of the configured shape, trained here for a few seconds)."`
	Time time.Duration `default:"2s" placeholder:"2s" help:"How long to measure each stage."`
	JSON bool          `name:"json" help:"Print JSON."`
}

func (*benchCommand) Help() string {
	return `A signature is a hash of fixed searches: MCTS's with a stand-in for the network, and alpha-beta's with the built-in one. It does not depend on the kernels or the clock, and changes when the rules or the search do. The last line is the engine's, in the form that OpenBench reads.

Examples:

    chuhe bench
    chuhe bench --set network.hidden=512 --json`
}

func (c *benchCommand) Run(env *environment) error {
	if c.Time <= 0 {
		return usagef("--time must be above zero")
	}
	request := c.request()
	request.Init = c.Net
	initial, err := request.Initial()
	if err != nil {
		return err
	}
	report, err := bench.Run(env.ctx, initial.Config, initial.Network, c.Time)
	var benchmark engine.Benchmark
	if err == nil && !c.JSON {
		benchmark, err = engine.Bench(env.ctx, engine.Config{Network: cmp.Or(c.Net, builtin.Name+"-"+initial.Config.Game), Load: rundir.LoadNetwork})
	}
	switch {
	case env.ctx.Err() != nil:
		env.logf("Interrupted.")
		return nil //nolint:nilerr // Ctrl-C is no failure.
	case err != nil:
		return err
	case c.JSON:
		return env.printJSON(report)
	}
	env.printf("Kernels    %s\n", report.Kernels)
	env.printf("Perft      %.1f million nodes/s\n", report.PerftNodes/1e6)
	env.printf("Self-play  %.0f simulations/s, %.0f positions/s\n", report.Simulations, report.Positions)
	env.printf("Training   %.0f samples/s\n", report.Samples)
	env.printf("Signature  %s\n", report.Signature)
	if report.AlphaBetaSignature != "" {
		env.printf("Alpha-beta %.0f nodes/s, signature %s\n", report.AlphaBetaNodes, report.AlphaBetaSignature)
	}
	env.printf("Engine     %v\n", benchmark)
	return nil
}
