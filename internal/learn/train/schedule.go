package train

import (
	"math"

	"chuhe/configs"
	"chuhe/internal/store/checkpoint"
	"chuhe/nn"
)

// Rate returns the learning rate at some progress. It grows with the square root of the number of shards, and more slowly with the stride.
func Rate(c configs.Train, p checkpoint.Progress, shards int) float64 {
	stride := strideAt(c, p)
	warmup := min(float64(p.Steps/stride+1)/float64(c.WarmupSteps+1), 1)
	return c.Rate * warmup * math.Sqrt(math.Sqrt(float64(stride))*float64(shards)/(1+float64(p.PriorSamples+p.Samples)/float64(c.RateSamples)))
}

// strideAt returns how many steps add up their gradients for one update of the weights. A wide
// network's update costs more than a step's gradient, and once the rate has fallen, little is gained by many.
func strideAt(c configs.Train, p checkpoint.Progress) int64 {
	const most = 8
	stride := int64(1)
	for c.StrideSamples > 0 && stride < most && p.PriorSamples+p.Samples >= c.StrideSamples*stride*stride {
		stride *= 2
	}
	return stride
}

// Rate returns the learning rate at some progress.
func (l *Learner) Rate(p checkpoint.Progress) float64 { return Rate(l.config.Train, p, len(l.shards)) }

// averaging returns how far the running average moves in an update.
func (l *Learner) averaging(p checkpoint.Progress) float64 {
	c, steps := l.config.Train, p.Steps+p.PriorSamples/int64(l.BatchSize())
	return min(float64(strideAt(c, p))/(c.AverageBase/float64(len(l.shards))+c.AverageShare*float64(steps)), 1)
}

// WindowSize returns how many of the newest positions samples come from, once the run has played so many.
func (l *Learner) WindowSize(positions int64) int {
	c := l.config.Train
	return int(min(float64(c.WindowBase)+c.WindowShare*float64(l.inherited+positions), float64(l.windowLimit)))
}

// WindowLimit returns the most positions that the window can hold.
func (l *Learner) WindowLimit() int { return l.windowLimit }

func (l *Learner) windowSize(positions int64) int { return max(l.WindowSize(positions), l.span) }

// ampleShare of a window is enough to train at the full reuse ratio.
const ampleShare = 0.25

// reuse returns the samples due for each new position. A network that has more behind it than the
// window holds, as after --init or a loss of games, would overfit the few that are there, so it takes fewer.
func (l *Learner) reuse(positions int64) float64 {
	ample := ampleShare * float64(l.WindowSize(positions)-l.config.Train.WindowBase)
	return l.config.Train.Reuse * min(float64(l.window.Len())/max(ample, 1), 1)
}

// growthWidths are the widths that a first layer passes through.
var growthWidths = []int{64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096}

// ShapeAt returns the least shape of a run's network once it has played so many positions.
func ShapeAt(c configs.Config, positions int64) nn.Shape {
	shape, justified := c.Network, 256*math.Sqrt(float64(positions)/float64(c.Growth.Positions))
	for _, width := range growthWidths {
		if width = min(width, c.Growth.MaxHidden); float64(width) <= justified {
			shape.Hidden = max(shape.Hidden, width)
		}
	}
	return shape
}
