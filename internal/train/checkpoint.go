package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"chuhe/internal/atomicfile"
	"chuhe/internal/safetensors"
	"chuhe/nn"
	"chuhe/nn/graph"
)

var checkpointFormat = safetensors.Format{Name: "chuhe-checkpoint", Version: 1}

// A Checkpoint is all of a learner but its window, which the stored games refill.
type Checkpoint struct {
	Progress
	architecture nn.Architecture
	solver       *graph.Solver
}

// Start returns the checkpoint of a network that has had no training here.
func Start(n *nn.Network) *Checkpoint {
	return &Checkpoint{architecture: n.Architecture, solver: graph.NewSolver(n.Weights)}
}

// Checkpoint returns a copy of the learner's state.
func (l *Learner) Checkpoint() (*Checkpoint, error) {
	l.lockBetweenUpdates()
	defer l.mu.Unlock()
	s := l.solver
	return &Checkpoint{l.progress, l.architecture, &graph.Solver{
		Weights: slices.Clone(s.Weights), Mean: slices.Clone(s.Mean), Variance: slices.Clone(s.Variance), Average: slices.Clone(s.Average),
	}}, l.err
}

func (c *Checkpoint) tensors() (tensors []safetensors.Tensor) {
	s := c.solver
	for i, values := range [][]float32{s.Weights, s.Mean, s.Variance, s.Average} {
		prefix := []string{"weights.", "mean.", "variance.", "average."}[i]
		for _, t := range c.architecture.Tables(values) {
			tensors = append(tensors, safetensors.Tensor{Name: prefix + t.Name, Shape: []int{t.Rows, t.Columns}, Data: t.Data})
		}
	}
	return tensors
}

// Save replaces the file at path. It refuses values that are not finite.
func (c *Checkpoint) Save(path string) error {
	tensors := c.tensors()
	progress, err := json.Marshal(c.Progress)
	if err != nil || slices.ContainsFunc(tensors, func(t safetensors.Tensor) bool { return !safetensors.Finite(t.Data) }) {
		return ErrNotFinite
	}
	metadata := map[string]string{"game": c.architecture.Game, "encoding": c.architecture.Encoding.Name, "progress": string(progress)}
	return atomicfile.Write(path, checkpointFormat.Encode(metadata, tensors))
}

// Load reads the checkpoint of a run with the given champion. Where there is none, it starts from the champion.
func Load(path string, champion *nn.Network) (*Checkpoint, error) {
	c := Start(champion)
	text, err := atomicfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	if err := c.decode(text); errors.Is(err, safetensors.ErrDamaged) {
		return nil, fmt.Errorf("checkpoint %s is %w\nWithout that file, training starts again from the champion", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("checkpoint %s is %w", path, err)
	}
	return c, nil
}

func (c *Checkpoint) decode(text []byte) error {
	file, err := checkpointFormat.Decode(text)
	if err != nil {
		return err
	}
	if a := c.architecture; file.Metadata["game"] != a.Game || file.Metadata["encoding"] != a.Encoding.Name {
		return safetensors.Damagedf("its game or encoding is not the champion's")
	}
	if err := json.Unmarshal([]byte(file.Metadata["progress"]), &c.Progress); err != nil {
		return safetensors.Damagedf("its progress: %v", err)
	}
	for _, t := range c.tensors() {
		if err := file.Fill(t); err != nil {
			return err
		}
	}
	return nil
}
