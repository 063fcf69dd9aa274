package tablefile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"chuhe/internal/endgame/index"
)

// Pack compresses one block, and may change its values where they are Illegal. To make it small takes much longer.
func Pack(values []Value, small bool) []byte {
	previous := Draw
	for i, v := range values {
		if v == Illegal {
			values[i] = previous
		}
		previous = values[i]
	}
	if small {
		return thoroughCompressor().EncodeAll(asBytes(values), nil)
	}
	return quickCompressor().EncodeAll(asBytes(values), nil)
}

var quickCompressor, thoroughCompressor = compressor(zstd.SpeedDefault), compressor(zstd.SpeedBestCompression)

func compressor(level zstd.EncoderLevel) func() *zstd.Encoder {
	return sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderCRC(false), zstd.WithWindowSize(BlockValues)) // These options cannot fail.
		return e
	})
}

// Write writes the table of an index from its packed blocks.
func Write(w io.Writer, x *index.Index, longest int, blocks [][]byte) error {
	text, _ := json.Marshal(Header{version, x.String(), Rules, x.Size(), longest}) // Strings and numbers cannot fail.
	head := append(binary.LittleEndian.AppendUint32([]byte(Magic), uint32(len(text))), text...)
	var end uint64
	for _, block := range blocks {
		end += uint64(len(block))
		head, _ = binary.Append(head, binary.LittleEndian, blockEntry{end, crc32.Checksum(block, castagnoli)})
	}
	parts := []io.Reader{bytes.NewReader(binary.LittleEndian.AppendUint32(head, crc32.Checksum(head, castagnoli)))}
	for _, block := range blocks {
		parts = append(parts, bytes.NewReader(block))
	}
	_, err := io.Copy(w, io.MultiReader(parts...))
	return err
}
