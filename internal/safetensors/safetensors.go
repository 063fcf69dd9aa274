// Package safetensors reads and writes Chuhe's float32 tensor files: the
// safetensors format, whose metadata also holds a kind, a version and a checksum.
package safetensors

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"
)

const (
	metadataKey    = "__metadata__"
	checksumKey    = "crc32c"
	maxHeaderBytes = 1 << 20
)

// The two ways in which a file that exists cannot be read.
var (
	ErrDamaged = errors.New("damaged")
	ErrNewer   = errors.New("from a newer version of Chuhe")
)

// Damagedf returns an ErrDamaged with its cause.
func Damagedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// A Format is one kind of file, at the newest version that this program knows.
type Format struct {
	Name    string
	Version int
}

// A Tensor is a named array in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// A File is the contents of a tensor file.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor
}

type tensorInfo struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// checksum covers the metadata too, since a wrong counter there is damage as well.
func checksum(metadata map[string]string, body []byte) string {
	hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != checksumKey {
			_, _ = fmt.Fprintf(hash, "%s=%s\n", key, metadata[key])
		}
	}
	_, _ = hash.Write(body)
	return fmt.Sprintf("%08x", hash.Sum32())
}

// Encode returns a whole file. Equal contents give equal bytes.
func (f Format) Encode(metadata map[string]string, tensors []Tensor) []byte {
	header := map[string]any{}
	size := 0
	for _, t := range tensors {
		header[t.Name] = tensorInfo{"F32", t.Shape, [2]int{size, size + 4*len(t.Data)}}
		size += 4 * len(t.Data)
	}
	metadata = maps.Clone(metadata)
	metadata["format"], metadata["format_version"] = f.Name, strconv.Itoa(f.Version)
	header[metadataKey] = metadata
	headerText := func() []byte {
		text, _ := json.Marshal(header) // strings and ints cannot fail
		return append(text, bytes.Repeat([]byte{' '}, -len(text)&7)...)
	}

	// The checksum has a fixed length, so the body can be laid in place first.
	metadata[checksumKey] = "00000000"
	headerBytes := len(headerText())
	file := make([]byte, 8+headerBytes, 8+headerBytes+size)
	for _, t := range tensors {
		for _, x := range t.Data {
			file = binary.LittleEndian.AppendUint32(file, math.Float32bits(x))
		}
	}
	metadata[checksumKey] = checksum(metadata, file[8+headerBytes:])
	binary.LittleEndian.PutUint64(file, uint64(headerBytes))
	copy(file[8:], headerText())
	return file
}

// Decode reads a whole file. Its errors wrap ErrDamaged or ErrNewer.
func (f Format) Decode(data []byte) (*File, error) {
	if len(data) < 8 {
		return nil, Damagedf("it has only %d bytes", len(data))
	}
	headerBytes := binary.LittleEndian.Uint64(data)
	if headerBytes > uint64(min(maxHeaderBytes, len(data)-8)) {
		return nil, Damagedf("it does not begin like a safetensors file")
	}
	body := data[8+headerBytes:]
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data[8:8+headerBytes], &header); err != nil {
		return nil, Damagedf("its header is not JSON: %v", err)
	}
	file := &File{Tensors: map[string]Tensor{}}
	if json.Unmarshal(header[metadataKey], &file.Metadata) != nil || file.Metadata["format"] != f.Name {
		return nil, Damagedf("its metadata does not say that it is a %s file", f.Name)
	}
	version, err := file.Int("format_version")
	if err != nil {
		return nil, err
	}
	if version > f.Version {
		return nil, fmt.Errorf("%w: its format is version %d and this program reads up to %d, so upgrade", ErrNewer, version, f.Version)
	}
	if checksum(file.Metadata, body) != file.Metadata[checksumKey] {
		return nil, Damagedf("its checksum is wrong, so it was cut short or altered")
	}
	delete(header, metadataKey)
	unclaimed := len(body)
	for name, text := range header {
		var info tensorInfo
		if err := json.Unmarshal(text, &info); err != nil || !info.fits(len(body), unclaimed) {
			return nil, Damagedf("tensor %.40q is not a float32 array inside the file", name)
		}
		raw := body[info.Offsets[0]:info.Offsets[1]]
		unclaimed -= len(raw)
		values := make([]float32, len(raw)/4)
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
		file.Tensors[name] = Tensor{name, info.Shape, values}
	}
	return file, nil
}

func (t tensorInfo) fits(bodyBytes, unclaimed int) bool {
	size := 4
	for _, n := range t.Shape {
		if n < 1 || n > unclaimed/size {
			return false
		}
		size *= n
	}
	start, end := t.Offsets[0], t.Offsets[1]
	return t.Type == "F32" && start >= 0 && start <= end && end <= bodyBytes && end-start == size
}

// Int returns a count from the metadata.
func (f *File) Int(key string) (int, error) {
	n, err := strconv.Atoi(f.Metadata[key])
	if err != nil || n < 0 {
		return 0, Damagedf("its %s is %.20q, not a count", key, f.Metadata[key])
	}
	return n, nil
}

// Fill copies the tensor of t's name and shape into t.Data. It refuses values that are not finite.
func (f *File) Fill(t Tensor) error {
	stored := f.Tensors[t.Name]
	if !slices.Equal(stored.Shape, t.Shape) {
		return Damagedf("tensor %s has shape %v, not %v", t.Name, stored.Shape, t.Shape)
	}
	if !Finite(stored.Data) {
		return Damagedf("tensor %s holds values that are not finite", t.Name)
	}
	copy(t.Data, stored.Data)
	return nil
}

// Finite reports whether no value is infinite or NaN.
func Finite(values []float32) bool {
	const exponent = 0x7F800000
	return !slices.ContainsFunc(values, func(x float32) bool { return math.Float32bits(x)&exponent == exponent })
}
