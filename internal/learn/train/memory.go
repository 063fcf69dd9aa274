package train

import (
	"fmt"
	"math"

	"chuhe/configs"
	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/learn/replay"
	"chuhe/internal/machine"
)

func windowLimit(c configs.Train, g game.Game) int {
	return int(min(int64(c.WindowMB*(1<<20)), machine.Memory()/2) / int64(replay.PositionBytes(g)))
}

// CheckMemory refuses settings whose training, in so many shards, would not fit the machine once the network has grown.
func CheckMemory(c configs.Config, shards int) error {
	g, err := c.NewGame()
	if err != nil {
		return err
	}
	a, err := architecture.NewSpec(g, c.Encoding, ShapeAt(c, math.MaxInt64))
	if err != nil {
		return err
	}
	if need, have := memoryNeeded(a, c.Train.Batch, shards), machine.Memory(); need > have {
		return fmt.Errorf("training a network %d wide on %d × %d positions at a time needs about %.1f GB of memory, and there is %.1f GB: lower network.hidden, growth.max_hidden, train.batch or --threads",
			a.Hidden, shards, c.Train.Batch, float64(need)/1e9, float64(have)/1e9)
	}
	return nil
}

// memoryNeeded leaves out the window, which takes at most half of the machine's memory.
func memoryNeeded(a architecture.Spec, batch, shards int) int64 {
	// The solver has four copies of the weights, and a checkpoint four more, twice over as it is written.
	// The champion and the candidate make up the rest. Each shard has a gradient.
	const copies, floatBytes, featureBytes = 16, 4, 1 << 10
	weights := int64(a.Size()) * floatBytes
	// Each layer has its outputs and their gradients.
	perPosition := int64(a.Hidden+2*a.Value+a.Policy)*2*floatBytes + featureBytes
	return copies*weights + int64(shards)*(weights+int64(batch)*perPosition)
}
