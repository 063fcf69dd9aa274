package data

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
)

// maxDamages is how many damaged stretches of a shard are passed over. It bounds the time that a ruined one takes.
const maxDamages = 64

// SalvageShard returns what is intact of a shard that [OpenShard] finds damaged, trusting nothing in its header.
func SalvageShard(path string, label Label) (*Shard, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	s := &Shard{Path: path, Label: label, Totals: Totals{Bytes: info.Size()}, salvaged: true}
	var intact Totals
	for g, err := range s.All() {
		if err != nil {
			return nil, err
		}
		intact.Add(totalsOf([]*Game{g}))
	}
	s.Add(intact)
	return s, nil
}

var zstdMagic = []byte{0x28, 0xB5, 0x2F, 0xFD}

// nextBlock returns the first offset after 0 at which something shaped like a block begins, or else the size.
func nextBlock(r *io.SectionReader) int64 {
	content := make([]byte, min(r.Size(), 2*maxBlockBytes))
	n, _ := r.ReadAt(content, 0)
	content = content[:n]
	for from := 0; ; from++ {
		found := bytes.Index(content[from:], zstdMagic)
		if found < 0 {
			return r.Size()
		}
		from += found
		// The first column's length comes between the block's header and its first frame.
		for at := max(from-binary.MaxVarintLen32-blockHeaderBytes, 1); at < from-blockHeaderBytes; at++ {
			if shapedLikeABlock(content[at:]) {
				return int64(at)
			}
		}
	}
}

// shapedLikeABlock reports whether the lengths of the columns add up to that of the block.
func shapedLikeABlock(content []byte) bool {
	columns := content[blockHeaderBytes:]
	for column := range columnCount {
		size, n := binary.Uvarint(columns)
		if n <= 0 || size > uint64(len(columns)-n) {
			return false
		}
		columns = columns[n+int(size):]
		if column >= candidateColumn-1 && int(binary.LittleEndian.Uint32(content)) == len(content)-blockHeaderBytes-len(columns) {
			return true
		}
	}
	return false
}
