// Package tablefile is the file of one endgame table: a value for each number of an index, in
// compressed blocks that can be read one at a time. docs/formats.md describes it.
package tablefile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"chuhe/game"
	"chuhe/internal/endgame/index"
)

const (
	// Magic begins every table.
	Magic = "CHUHEEGT"
	// Suffix ends a table's name.
	Suffix = ".table"

	// BlockValues is how many values a block holds.
	BlockValues = 1 << 15

	version        = 1
	maxHeaderBytes = 1 << 10
)

// Rules are those that tables are made under. They also hold where only perpetual check loses,
// since a table calls a draw only what neither side needs a perpetual check or chase for.
var Rules = game.Rules{Repetition: game.Asian, NoCaptureLimit: NoCaptureLimit}

// ErrDamaged is the error of a file that was a table, and no longer holds all of it.
var ErrDamaged = errors.New("damaged")

var errOtherKind = errors.New("some other kind of file")

func damagedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Header is what a file says of itself.
type Header struct {
	Version  int        `json:"version"`
	Material string     `json:"material"`
	Rules    game.Rules `json:"rules"`
	Values   int        `json:"values"`
	// Longest is the longest distance in the table and in those that captures lead to.
	Longest int `json:"longest"`
}

// A blockEntry has the offset at which a block ends, from where the first begins, and its checksum.
type blockEntry struct {
	End      uint64
	Checksum uint32
}

const blockEntryBytes = 12

// A File is a table whose header has been read. It keeps nothing open, and is safe for concurrent use.
type File struct {
	Header
	// Checksum covers the header and the blocks' checksums, and so names the contents.
	Checksum uint32

	folder     fs.FS
	name       string
	blocks     []blockEntry
	firstBlock int64
}

// Name returns the name of a material's file.
func Name(m index.Material) string { return m.String() + Suffix }

// Open reads and checks all but the blocks of a material's table. The errors of this package complete the words "the table is".
func Open(folder fs.FS, m index.Material) (*File, error) {
	file, err := folder.Open(Name(m))
	if err != nil {
		return nil, fmt.Errorf("unreadable: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, errOtherKind
	}
	size := info.Size()
	f, r := &File{folder: folder, name: Name(m)}, io.NewSectionReader(file.(io.ReaderAt), 0, size)
	sum := crc32.New(castagnoli)
	summed := io.TeeReader(r, sum)
	if err := f.readHeader(summed, size); err != nil {
		return nil, err
	}
	f.blocks = make([]blockEntry, (f.Values+BlockValues-1)/BlockValues)
	if binary.Read(summed, binary.LittleEndian, f.blocks) != nil || binary.Read(r, binary.LittleEndian, &f.Checksum) != nil {
		return nil, damagedf("it is cut short")
	}
	f.firstBlock, _ = r.Seek(0, io.SeekCurrent)
	switch whole := f.firstBlock + int64(f.blocks[len(f.blocks)-1].End); {
	case f.Checksum != sum.Sum32():
		return nil, damagedf("its header's checksum is wrong")
	case size != whole:
		return nil, damagedf("it has %d bytes, not %d", size, whole)
	case f.Material != m.String():
		return nil, fmt.Errorf("misnamed: it holds %.40s", f.Material)
	case f.Rules != Rules:
		return nil, fmt.Errorf("for other rules: %.20s repetition, and a no-capture limit of %d", f.Rules.Repetition, f.Rules.NoCaptureLimit)
	}
	return f, nil
}

func (f *File) readHeader(r io.Reader, size int64) error {
	var start struct {
		Magic  [len(Magic)]byte
		Length uint32
	}
	if binary.Read(r, binary.LittleEndian, &start) != nil {
		return damagedf("it is cut short")
	} else if string(start.Magic[:]) != Magic {
		return errOtherKind
	}
	text := make([]byte, min(start.Length, maxHeaderBytes))
	_, _ = io.ReadFull(r, text) // What is missing is no JSON.
	switch err := json.Unmarshal(text, &f.Header); {
	case f.Version > version:
		return fmt.Errorf("from a newer version of Chuhe (format version %d), so upgrade", f.Version)
	case err != nil || f.Values < 1 || int64(f.Values/BlockValues) > size/blockEntryBytes:
		return damagedf("its header is garbled, or it is cut short")
	}
	return nil
}

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0)) // These options cannot fail.
	return d
})

// Blocks counts the blocks.
func (f *File) Blocks() int { return len(f.blocks) }

// BlockLen returns how many values a block holds.
func (f *File) BlockLen(block int) int { return min(f.Values-block*BlockValues, BlockValues) }

// ReadBlock fills dst, whose length is BlockLen.
func (f *File) ReadBlock(block int, dst []Value) error {
	var start uint64
	if block > 0 {
		start = f.blocks[block-1].End
	}
	packed := make([]byte, min(f.blocks[block].End-start, 2*BlockValues))
	file, err := f.folder.Open(f.name)
	if err == nil {
		defer file.Close()
		_, err = file.(io.ReaderAt).ReadAt(packed, f.firstBlock+int64(start))
	}
	if err != nil {
		return fmt.Errorf("unreadable: %w", err)
	}
	if crc32.Checksum(packed, castagnoli) != f.blocks[block].Checksum {
		return damagedf("the checksum of block %d is wrong", block)
	}
	if got, err := decompressor().DecodeAll(packed, asBytes(dst)[:0]); err != nil || len(got) != len(dst) {
		return damagedf("block %d does not decompress", block)
	}
	return nil
}

// Verify reads every block.
func (f *File) Verify() error {
	values := make([]Value, BlockValues)
	for block := range f.blocks {
		if err := f.ReadBlock(block, values[:f.BlockLen(block)]); err != nil {
			return err
		}
	}
	return nil
}

func asBytes(values []Value) []byte {
	return unsafe.Slice((*byte)(unsafe.SliceData(values)), len(values))
}
