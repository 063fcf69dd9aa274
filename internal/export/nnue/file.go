package nnue

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"chuhe/game/xiangqi"
	"chuhe/internal/store/output"
)

// Suffix ends the name of a network's file, by custom.
const Suffix = ".nnue"

// The hashes name the shape, and neither the game nor the weights.
const (
	version         = 0x7AF32F20
	transformerHash = 0x5F2348B8
	stackHash       = 0x633376CA

	maxDescription = 1 << 16
)

type header struct{ Version, Hash, DescriptionBytes uint32 }

// descriptionStart begins the description of every network that Chuhe trains.
const descriptionStart = "Trained by Chuhe"

// Kind tells Chuhe's networks from those that were trained elsewhere.
var Kind = output.Kind{Name: "a Fairy-Stockfish network that Chuhe wrote", Recognise: func(file *bufio.Reader) bool {
	var h header
	if binary.Read(file, binary.LittleEndian, &h) != nil || h.Version != version {
		return false
	}
	description, _ := file.Peek(len(descriptionStart))
	return string(description) == descriptionStart
}}

// Ignored reports whether Fairy-Stockfish would pass over a file of this name.
func Ignored(path string) bool { return !strings.HasPrefix(filepath.Base(path), xiangqi.Name) }

// body lists what follows the transformer's hash, in pieces that package binary handles quickly.
func (n *Network) body() []any {
	parts := []any{n.bias[:]}
	for i := range n.weights {
		parts = append(parts, n.weights[i][:])
	}
	for i := range n.material {
		parts = append(parts, n.material[i][:])
	}
	return append(parts, &n.stacks)
}

// Write writes the network's file.
func (n *Network) Write(w io.Writer) error {
	start := []any{header{version, transformerHash ^ stackHash, uint32(len(n.Description))}, []byte(n.Description), uint32(transformerHash)}
	for _, part := range append(start, n.body()...) {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

// Load reads a network's file.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	n, err := read(bufio.NewReader(file))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it ends too soon")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a xiangqi network for Fairy-Stockfish: %w", path, err)
	}
	return n, nil
}

func read(r *bufio.Reader) (*Network, error) {
	var h header
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return nil, err
	}
	if h.Version != version || h.Hash != transformerHash^stackHash || h.DescriptionBytes > maxDescription {
		return nil, errors.New("its header is of another format")
	}
	n, description := new(Network), make([]byte, h.DescriptionBytes)
	var hash uint32
	for _, part := range append([]any{description, &hash}, n.body()...) {
		if err := binary.Read(r, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	n.Description = string(description)
	for i := range n.stacks {
		if hash != transformerHash || n.stacks[i].Hash != stackHash {
			return nil, errors.New("its layers have another shape")
		}
	}
	if _, err := r.ReadByte(); err == nil {
		return nil, errors.New("it goes on after the last layer")
	}
	return n, nil
}
