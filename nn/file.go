package nn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"chuhe/internal/architecture"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/safetensors"
)

var fileFormat = safetensors.Format{Name: "chuhe-network", Version: 2, Editable: architecture.TableNames}

const maxFileBytes = 1 << 30

// The errors of a file that exists but cannot be read. That of a missing one is fs.ErrNotExist.
var (
	ErrDamaged = safetensors.ErrDamaged
	ErrNewer   = safetensors.ErrNewer
)

// Encode returns the network as a safetensors file. It refuses weights that are not finite, or huge.
func (n *Network) Encode() ([]byte, error) {
	if !architecture.InRange(n.Weights) {
		return nil, fmt.Errorf("the network has weights that are not finite, or beyond ±%d", architecture.MaxWeight)
	}
	metadata := n.Metadata()
	metadata["generation"] = strconv.Itoa(n.Generation)
	if n.Positions > 0 {
		metadata["positions"] = strconv.FormatInt(n.Positions, 10)
	}
	tensors := n.Tensors("", n.Weights)
	tensors[0].Compact = true
	return fileFormat.Encode(metadata, tensors), nil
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
	spec, err := architecture.ReadSpec(file)
	if err != nil {
		return nil, err
	}
	n := &Network{Spec: spec}
	if n.Generation, err = file.Int("generation"); err != nil {
		return nil, err
	}
	if text, stated := file.Metadata["positions"]; stated {
		count, err := strconv.ParseUint(text, 10, 48)
		if err != nil {
			return nil, safetensors.Damagedf("its positions are %.20q, not a count", text)
		}
		n.Positions = int64(count)
	}
	if err := n.Validate(); err != nil {
		return nil, safetensors.Damagedf("its %v", err)
	}
	if n.Size() > len(data)/2 {
		return nil, safetensors.Damagedf("it is too short for its shape")
	}
	n.Weights = make([]float32, n.Size())
	for _, t := range n.Tensors("", n.Weights) {
		if err := file.Fill(t); err != nil {
			return nil, err
		}
		if !architecture.InRange(t.Data) {
			return nil, safetensors.Damagedf("tensor %s has weights beyond ±%d", t.Name, architecture.MaxWeight)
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
