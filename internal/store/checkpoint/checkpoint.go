// Package checkpoint is the trainer's state and its file.
package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"chuhe/internal/architecture"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/safetensors"
	"chuhe/nn"
)

var format = safetensors.Format{Name: "chuhe-checkpoint", Version: 1}

// ErrDiverged stops training whose weights have run away.
var ErrDiverged = errors.New("training diverged: the weights are huge or not finite, so they were not stored; lower train.rate")

// Progress is what a learner has done.
type Progress struct {
	// Positions counts those taken in, and Samples the times that one was trained on.
	Positions int64 `json:"positions"`
	Samples   int64 `json:"samples"`
	Steps     int64 `json:"steps"`
	// PriorSamples trained the network that the learner began from.
	PriorSamples int64 `json:"prior_samples,omitzero"`
	// Shards is how many parts the last step had.
	Shards int `json:"shards,omitzero"`
	// Owed is how many samples the reuse ratio asks for and no step has yet taken.
	Owed float64 `json:"owed"`
	// The losses are running means.
	ValueLoss  float64 `json:"value_loss"`
	PolicyLoss float64 `json:"policy_loss"`
}

// A Solver converts to and from graph.Solver, which only training may import.
type Solver struct{ Weights, Mean, Variance, Average []float32 }

// A Checkpoint is all of a learner but its window, which the stored games refill.
type Checkpoint struct {
	Progress
	Spec architecture.Spec
	Solver
	// Config is a copy of the run's settings as TOML, from which they can be repaired. It may be "".
	Config string
}

// Start returns the checkpoint of a network that has had no training here.
func Start(n *nn.Network) *Checkpoint {
	size := len(n.Weights)
	return &Checkpoint{
		Spec:   n.Spec,
		Solver: Solver{slices.Clone(n.Weights), make([]float32, size), make([]float32, size), slices.Clone(n.Weights)},
	}
}

// Clone returns a copy with memory of its own.
func (c *Checkpoint) Clone() *Checkpoint {
	clone := *c
	clone.Solver = Solver{slices.Clone(c.Weights), slices.Clone(c.Mean), slices.Clone(c.Variance), slices.Clone(c.Average)}
	return &clone
}

// Averaged returns the running average of the weights as a network.
func (c *Checkpoint) Averaged() *nn.Network {
	return &nn.Network{Spec: c.Spec, Weights: c.Spec.Rounded(c.Average)}
}

// Widened returns the checkpoint of a network that computes the same, and has at least the given widths.
func (c *Checkpoint) Widened(shape nn.Shape, seed uint64) *Checkpoint {
	wide := *c
	wide.Spec.Shape = c.Spec.Max(shape)
	if wide.Spec == c.Spec {
		return c
	}
	widen := func(values []float32, random *rand.Rand) []float32 {
		widened := make([]float32, wide.Spec.Size())
		wide.Spec.Architecture().Widen(wide.Spec.Divide(widened), c.Spec.Shape, c.Spec.Divide(values), random)
		return widened
	}
	// The weights and their average must be split alike.
	splits := func() *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(len(c.Weights)))) }
	wide.Solver = Solver{widen(c.Weights, splits()), widen(c.Mean, nil), widen(c.Variance, nil), widen(c.Average, splits())}
	return &wide
}

func (c *Checkpoint) tensors() []safetensors.Tensor {
	tensors := c.Spec.Tensors
	return slices.Concat(tensors("weights.", c.Weights), tensors("mean.", c.Mean), tensors("variance.", c.Variance), tensors("average.", c.Average))
}

func (c *Checkpoint) sound() bool {
	return architecture.InRange(c.Weights) && architecture.InRange(c.Average) && safetensors.Finite(c.Mean) && safetensors.Finite(c.Variance)
}

// Save replaces the file at path, unless training has diverged.
func (c *Checkpoint) Save(path string) error {
	progress, err := json.Marshal(c.Progress)
	if err != nil || !c.sound() {
		return ErrDiverged
	}
	metadata := c.Spec.Metadata()
	metadata["progress"], metadata["config"] = string(progress), c.Config
	return atomicfile.Write(path, format.Encode(metadata, c.tensors()))
}

// Load reads a checkpoint. An early one, which does not state its sizes, has those of the champion's architecture.
func Load(path string, champion architecture.Spec) (*Checkpoint, error) {
	content, err := atomicfile.Read(path)
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{Spec: champion}
	if err := c.decode(content); err != nil {
		return nil, fmt.Errorf("checkpoint %s is %w", path, err)
	}
	return c, nil
}

func (c *Checkpoint) decode(content []byte) error {
	file, err := format.Decode(content)
	if err != nil {
		return err
	}
	if _, stated := file.Metadata["architecture"]; stated {
		spec, err := architecture.ReadSpec(file)
		if err != nil {
			return err
		}
		c.Spec = spec
	} else if file.Metadata["game"] != c.Spec.Game || file.Metadata["encoding"] != c.Spec.Encoding.Name {
		return safetensors.Damagedf("its game or encoding is not the champion's")
	}
	if err := c.Spec.Validate(); err != nil {
		return safetensors.Damagedf("its %v", err)
	}
	if err := json.Unmarshal([]byte(file.Metadata["progress"]), &c.Progress); err != nil {
		return safetensors.Damagedf("its progress: %v", err)
	}
	size := c.Spec.Size()
	if size > len(content)/16 {
		return safetensors.Damagedf("it is too short for its shape")
	}
	c.Config = file.Metadata["config"]
	c.Solver = Solver{make([]float32, size), make([]float32, size), make([]float32, size), make([]float32, size)}
	for _, t := range c.tensors() {
		if err := file.Fill(t); err != nil {
			return err
		}
	}
	if !c.sound() {
		return safetensors.Damagedf("it has weights beyond ±%d", architecture.MaxWeight)
	}
	return nil
}
