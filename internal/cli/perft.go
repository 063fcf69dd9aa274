package cli

import (
	"fmt"
	"slices"
	"time"

	"chuhe/game"
)

const maxPerftDepth = 20

type perftCommand struct {
	positionFlags
	Divide bool `help:"Print the count after each first move too."`
	Depth  int  `arg:"" help:"Plies to count."`
}

func (*perftCommand) Help() string {
	return `It uses one thread, no cache, and the generator that search uses. The last line is the count alone.

Examples:

    chuhe perft 5
    chuhe perft --divide --fen "4k4/9/9/9/9/9/9/9/4A4/4K3R w" 3`
}

func (c *perftCommand) Run(env *environment) error {
	if c.Depth < 0 || c.Depth > maxPerftDepth {
		return usagef("the depth is %d, outside 0 to %d", c.Depth, maxPerftDepth)
	}
	state, err := c.state(game.Rules{})
	if err != nil {
		return err
	}
	start := time.Now()
	var lines []string
	counted := make(chan uint64, 1)
	go func() {
		if !c.Divide || c.Depth == 0 {
			counted <- game.Perft(state, c.Depth)
			return
		}
		var total uint64
		lines, total = divide(state, c.Depth)
		counted <- total
	}()
	select {
	case <-env.ctx.Done():
		env.logf("Interrupted before the count was complete.")
	case nodes := <-counted:
		elapsed := max(time.Since(start), time.Microsecond).Seconds()
		env.logf("%.3f s, %.1f million nodes/s", elapsed, float64(nodes)/elapsed/1e6)
		for _, line := range lines {
			env.printf("%s\n", line)
		}
		env.printf("%d\n", nodes)
	}
	return nil
}

func divide(state game.State, depth int) (lines []string, total uint64) {
	for _, m := range state.AppendMoves(nil) {
		text := state.MoveText(m)
		state.Play(m)
		nodes := game.Perft(state, depth-1)
		state.Undo()
		lines, total = append(lines, fmt.Sprintf("%s: %d", text, nodes)), total+nodes
	}
	slices.Sort(lines)
	return lines, total
}
