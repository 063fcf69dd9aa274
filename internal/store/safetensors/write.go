package safetensors

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// An Array is a tensor of any type, as its bytes.
type Array struct {
	Name, Type string
	Shape      []int
	Bytes      []byte
}

// ArrayOf encodes some values, given the name that safetensors has for their type.
func ArrayOf[T int16 | uint16 | int64 | float32](name, typeName string, values []T, shape ...int) Array {
	encoded, _ := binary.Append(nil, binary.LittleEndian, values) // it takes all these types
	return Array{name, typeName, shape, encoded}
}

func (t Tensor) array() Array {
	if !t.Compact {
		return ArrayOf(t.Name, "F32", t.Data, t.Shape...)
	}
	fixed := make([]int16, len(t.Data))
	for i, x := range t.Data {
		if fixed[i] = int16(x / FixedUnit); float32(fixed[i])*FixedUnit != x {
			return ArrayOf(t.Name, "F32", t.Data, t.Shape...)
		}
	}
	return ArrayOf(t.Name, "I16", fixed, t.Shape...)
}

// Encode returns a whole file. Equal contents give equal bytes.
func (f Format) Encode(metadata map[string]string, tensors []Tensor) []byte {
	arrays := make([]Array, len(tensors))
	for i, t := range tensors {
		arrays[i] = t.array()
	}
	return slices.Concat(f.Pieces(metadata, arrays)...)
}

// Pieces returns what makes a file when laid end to end: its header, and the bytes of each array.
func (f Format) Pieces(metadata map[string]string, arrays []Array) [][]byte {
	header, pieces, size := map[string]any{}, [][]byte{nil}, 0
	for _, a := range arrays {
		header[a.Name] = tensorInfo{a.Type, a.Shape, [2]int{size, size + len(a.Bytes)}}
		pieces, size = append(pieces, a.Bytes), size+len(a.Bytes)
	}
	metadata = maps.Clone(metadata)
	metadata["format"], metadata["format_version"] = f.Name, strconv.Itoa(f.Version)
	metadata[checksumKey] = checksum(metadata, pieces...)
	header[metadataKey] = metadata
	text, _ := json.Marshal(header) // strings and ints cannot fail
	text = append(text, bytes.Repeat([]byte{' '}, -len(text)&7)...)
	pieces[0] = append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)
	return pieces
}
