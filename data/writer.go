package data

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/shardlock"
)

const (
	// shardBytes is the size past which a writer begins a new shard.
	shardBytes = 8 << 20
	// blockPlies is the number of plies past which it begins a new block.
	blockPlies = 1 << 15
)

// A Writer adds games to a folder of shards. Several writers may share a
// folder, since each has shards of its own. It is not safe for concurrent use.
type Writer struct {
	folder string
	label  []byte
	// suffix ends the names of this writer's shards.
	suffix string
	file   *os.File
	begun  int64 // when the newest was, in microseconds
	unlock func()
	totals Totals
}

// NewWriter returns a writer, which makes no file until it has games.
func NewWriter(folder string, label Label) *Writer {
	text, _ := json.Marshal(label) // strings and ints cannot fail
	return &Writer{folder: folder, label: text, suffix: fmt.Sprintf("-%08x%s", rand.Uint32(), ShardSuffix)}
}

// Wrote reports whether a shard is one of this writer's. Any thread may call it.
func (w *Writer) Wrote(s *Shard) bool { return strings.HasSuffix(s.Path, w.suffix) }

// Append stores games. Once it returns nil they are safe on the disk, and if
// it fails, those stored before are unharmed.
func (w *Writer) Append(games []*Game) error {
	for len(games) > 0 {
		n := 0
		for plies := 0; n < len(games) && plies < blockPlies; n++ {
			if err := games[n].checkLength(); err != nil {
				return err
			}
			plies += len(games[n].Plies) + 1
		}
		if err := w.appendBlock(games[:n]); err != nil {
			return fmt.Errorf("cannot store games: %w", err)
		}
		games = games[n:]
	}
	return nil
}

func (g *Game) checkLength() error {
	if len(g.Plies) > MaxPlies || len(g.Start) > maxStartBytes {
		return fmt.Errorf("a game of %d plies from %.40q is too long to store", len(g.Plies), g.Start)
	}
	return nil
}

// makeRoom begins a shard unless the current one can take a block.
func (w *Writer) makeRoom() error {
	if w.file != nil && w.totals.Bytes < shardBytes {
		// Somebody may have deleted it.
		if _, err := os.Stat(w.file.Name()); err == nil {
			return nil
		}
	}
	return w.beginShard()
}

func (w *Writer) appendBlock(games []*Game) error {
	if err := w.makeRoom(); err != nil {
		return err
	}
	block := appendGames(make([]byte, blockHeaderBytes), games)
	binary.LittleEndian.PutUint32(block, uint32(len(block)-blockHeaderBytes))
	binary.LittleEndian.PutUint32(block[4:], crc32.Checksum(block[blockHeaderBytes:], castagnoli))
	totals := totalsOf(games)
	totals.Bytes = int64(len(block))
	totals.Add(w.totals)
	if err := w.writeAt(block, w.totals.Bytes); err != nil {
		return err
	}
	if err := w.writeAt(encodeHeader(w.label, totals), 0); err != nil {
		return err
	}
	w.totals = totals
	return nil
}

func (w *Writer) writeAt(data []byte, offset int64) error {
	if _, err := w.file.WriteAt(data, offset); err != nil {
		return err
	}
	return w.file.Sync()
}

func (w *Writer) beginShard() (err error) {
	if err := w.Close(); err != nil {
		return err
	}
	if err := os.MkdirAll(w.folder, 0o777); err != nil {
		return err
	}
	// Names sort by age, and differ even where the clock is coarse.
	w.begun = max(time.Now().UnixMicro(), w.begun+1)
	path := filepath.Join(w.folder, time.UnixMicro(w.begun).UTC().Format("20060102-150405.000000")+w.suffix)
	if w.unlock, err = shardlock.Hold(path); err != nil {
		return err
	}
	w.totals = Totals{Bytes: int64(len(encodeHeader(w.label, Totals{})))}
	if err = atomicfile.Write(path, encodeHeader(w.label, w.totals)); err == nil {
		w.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		w.unlock()
	}
	return err
}

// Close ends the current shard.
func (w *Writer) Close() error {
	if w.file == nil {
		return nil
	}
	file := w.file
	w.file = nil
	defer w.unlock()
	return file.Close()
}
