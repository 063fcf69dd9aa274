package ccbridge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
)

// LibraryMagic begins a CBL file.
const LibraryMagic = "CCBridgeLibrary\x00"

// A library is a header, an index with a fixed number of slots, and records that each begin a block.
const (
	slotsOffset = 60
	indexOffset = 66624
	slotSize    = 276
	blockSize   = 4096
	// live is the flag that deleting a record clears.
	live = 2
)

type entry struct{ offset, size int64 }

// ParseLibrary returns the games of a CBL file, in the order in which they are stored.
func ParseLibrary(source io.Reader) iter.Seq[*draft.Draft] {
	return func(yield func(*draft.Draft) bool) {
		entries, err := readIndex(source)
		if err != nil {
			yield(&draft.Draft{Err: draft.CutShort(err, "CBL", "its index")})
			return
		}
		at := int64(0)
		for _, e := range entries {
			if e.offset < at {
				if !yield(&draft.Draft{Err: errors.New("the library's index has it overlap the game before")}) {
					return
				}
				continue
			}
			if _, err := io.CopyN(io.Discard, source, e.offset-at); err != nil {
				yield(&draft.Draft{Err: draft.CutShort(err, "CBL", "its games")})
				return
			}
			record := &io.LimitedReader{R: source, N: e.size}
			if d := ParseRecord(record); !isHeading(d) && !yield(d) {
				return
			}
			at = e.offset + e.size - record.N
		}
	}
}

// isHeading reports whether a record has neither pieces nor moves. Libraries use those for their section titles.
func isHeading(d *draft.Draft) bool {
	return d.Err == nil && d.Len() == 0 && strings.HasPrefix(d.FEN, "9/9/9/9/9/9/9/9/9/9 ")
}

// readIndex returns the live entries, whose offsets count from the end of the index.
func readIndex(source io.Reader) (entries []entry, err error) {
	header := make([]byte, indexOffset)
	if _, err := io.ReadFull(source, header); err != nil {
		return nil, err
	}
	slot := make([]byte, slotSize)
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(slot[4*i:])) }
	for range binary.LittleEndian.Uint32(header[slotsOffset:]) {
		if _, err := io.ReadFull(source, slot); err != nil {
			return nil, err
		}
		if word(0)&live != 0 {
			entries = append(entries, entry{offset: word(1) * blockSize, size: word(3)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.offset, b.offset) })
	return entries, nil
}
