package nn

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"

	"chuhe/internal/atomicfile"
	"chuhe/internal/safetensors"
)

var fileFormat = safetensors.Format{Name: "chuhe-network", Version: 1}

const (
	architectureName = "quadratic-1"
	maxFileBytes     = 1 << 30
)

// The errors of a file that exists but cannot be read. That of a missing one is fs.ErrNotExist.
var (
	ErrDamaged = safetensors.ErrDamaged
	ErrNewer   = safetensors.ErrNewer
)

// counts lists the numbers in a file's metadata, with the range of each.
func (n *Network) counts() []count {
	const maxRows = math.MaxUint16
	return []count{
		{"generation", &n.Generation, 0, math.MaxInt},
		{"inputs", &n.Encoding.Inputs, 1, maxRows},
		{"move_inputs", &n.Encoding.MoveInputs, 1, maxRows},
		{"features_per_move", &n.Encoding.PerMove, 1, 64},
		{"symmetries", &n.Encoding.Symmetries, 1, 64},
		{"hidden", &n.Hidden, 1, maxWidth},
		{"value", &n.Value, 1, maxWidth},
		{"policy", &n.Policy, 1, maxWidth},
	}
}

type count struct {
	key      string
	value    *int
	min, max int
}

func (n *Network) tensors() (tensors []safetensors.Tensor) {
	for _, t := range n.Tables(n.Weights) {
		tensors = append(tensors, safetensors.Tensor{Name: t.Name, Shape: []int{t.Rows, t.Columns}, Data: t.Data})
	}
	return tensors
}

// Encode returns the network as a safetensors file. It refuses weights that are not finite.
func (n *Network) Encode() ([]byte, error) {
	if !safetensors.Finite(n.Weights) {
		return nil, errors.New("the network has weights that are not finite")
	}
	metadata := map[string]string{"architecture": architectureName, "game": n.Game, "encoding": n.Encoding.Name}
	for _, c := range n.counts() {
		metadata[c.key] = strconv.Itoa(*c.value)
	}
	return fileFormat.Encode(metadata, n.tensors()), nil
}

// Save writes the network to a file, replacing any old one in a single step.
func (n *Network) Save(path string) error {
	data, err := n.Encode()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

// Decode reads a network from a file's bytes.
func Decode(data []byte) (*Network, error) {
	file, err := fileFormat.Decode(data)
	if err != nil {
		return nil, err
	}
	if name := file.Metadata["architecture"]; name != architectureName {
		return nil, fmt.Errorf("%w: its architecture %.40q is unknown, so upgrade", ErrNewer, name)
	}
	n := new(Network)
	n.Game, n.Encoding.Name = file.Metadata["game"], file.Metadata["encoding"]
	for _, c := range n.counts() {
		if *c.value, err = file.Int(c.key); err != nil {
			return nil, err
		}
		if *c.value < c.min || *c.value > c.max {
			return nil, safetensors.Damagedf("its %s is %d, outside %d to %d", c.key, *c.value, c.min, c.max)
		}
	}
	if err := n.Validate(); err != nil {
		return nil, safetensors.Damagedf("its %v", err)
	}
	if n.Size() > len(data)/4 {
		return nil, safetensors.Damagedf("it is too short for its shape")
	}
	n.Weights = make([]float32, n.Size())
	for _, t := range n.tensors() {
		if err := file.Fill(t); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// Load reads a network from a file.
func Load(path string) (*Network, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > maxFileBytes || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a network, which is a plain file of at most 1 GiB", path)
	}
	data, err := atomicfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("network %s is missing: %w", path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	n, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("network %s is %w", path, err)
	}
	return n, nil
}
