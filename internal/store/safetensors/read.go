package safetensors

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// A File is the contents of a tensor file.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor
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
	delete(header, metadataKey)
	infos, layoutErr := layoutOf(header, len(body))
	if err := cmp.Or(f.verify(file.Metadata, infos, body), layoutErr); err != nil {
		return nil, err
	}
	for name, info := range infos {
		file.Tensors[name] = Tensor{Name: name, Shape: info.Shape, Data: info.values(body)}
	}
	return file, nil
}

// layoutOf checks that the tensors fill the body exactly, which also shows that a file without a checksum is whole.
func layoutOf(header map[string]json.RawMessage, bodyBytes int) (map[string]tensorInfo, error) {
	infos := map[string]tensorInfo{}
	for name, text := range header {
		var info tensorInfo
		if err := json.Unmarshal(text, &info); err != nil || !info.fits(bodyBytes) {
			return nil, Damagedf("tensor %.40q is not an array of F32 or I16 inside the file", name)
		}
		infos[name] = info
	}
	end := 0
	for _, info := range slices.SortedFunc(maps.Values(infos), func(a, b tensorInfo) int { return a.Offsets[0] - b.Offsets[0] }) {
		if info.Offsets[0] != end {
			return nil, Damagedf("its tensors overlap or leave a gap")
		}
		end = info.Offsets[1]
	}
	if end != bodyBytes {
		return nil, Damagedf("%d bytes follow its last tensor", bodyBytes-end)
	}
	return infos, nil
}

func (f Format) verify(metadata map[string]string, infos map[string]tensorInfo, body []byte) error {
	stated, present := metadata[checksumKey]
	if !present && f.Editable != nil || checksum(metadata, body) == stated {
		return nil
	}
	if f.Editable == nil || infos == nil {
		return Damagedf("its checksum is wrong, so it was cut short or altered")
	}
	var inOrder [][]byte
	for _, name := range f.Editable(metadata) {
		inOrder = append(inOrder, infos[name].bytes(body))
	}
	if checksum(metadata, inOrder...) != stated {
		return Damagedf("its checksum is wrong, so it was altered; if that was meant, leave %s out of its metadata", checksumKey)
	}
	return nil
}

func (t tensorInfo) fits(bodyBytes int) bool {
	size := map[string]int{"F32": 4, "I16": 2}[t.Type]
	for _, n := range t.Shape {
		if size == 0 || n < 1 || n > bodyBytes/size {
			return false
		}
		size *= n
	}
	start, end := t.Offsets[0], t.Offsets[1]
	return size > 0 && start >= 0 && start <= end && end <= bodyBytes && end-start == size
}

func (t tensorInfo) bytes(body []byte) []byte { return body[t.Offsets[0]:t.Offsets[1]] }

func (t tensorInfo) values(body []byte) []float32 {
	raw := t.bytes(body)
	if t.Type == "I16" {
		values := make([]float32, len(raw)/2)
		for i := range values {
			values[i] = float32(int16(binary.LittleEndian.Uint16(raw[2*i:]))) * FixedUnit
		}
		return values
	}
	values := make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values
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
