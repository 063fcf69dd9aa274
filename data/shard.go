package data

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"

	"chuhe/game"
)

// A shard is a header and a series of blocks. A writer appends a block and only
// then rewrites the header to take it in, so a crash leaves at worst some bytes
// past the end that the header states, and a shard can be read while it grows.
const (
	// ShardMagic begins every shard.
	ShardMagic = "CHUHEGMS"
	// ShardSuffix ends the name of a shard.
	ShardSuffix = ".games"

	// Version 2 has only added values to version 1, so one reader serves both.
	shardVersion  = 2
	maxLabelBytes = 1 << 10
	maxBlockBytes = 8 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ErrNewer is the error of a shard whose format this program is too old to read.
var ErrNewer = errors.New("it is from a newer version of Chuhe, so upgrade")

// A Label says what a shard's games are games of.
type Label struct {
	Game  string     `json:"game"`
	Rules game.Rules `json:"rules"`
}

// Totals count what a shard holds.
type Totals struct {
	Games, Positions int64
	// Imported counts the games that came from outside.
	Imported int64
	Bytes    int64
}

// Add includes other in t.
func (t *Totals) Add(other Totals) {
	t.Games += other.Games
	t.Positions += other.Positions
	t.Imported += other.Imported
	t.Bytes += other.Bytes
}

// A header is followed by the label's JSON, and a checksum of both.
type header struct {
	Magic      [len(ShardMagic)]byte
	Version    uint32
	LabelBytes uint32
	Totals
}

const headerBytes = 48

func encodeHeader(label []byte, totals Totals) []byte {
	h := header{[len(ShardMagic)]byte([]byte(ShardMagic)), shardVersion, uint32(len(label)), totals}
	data, _ := binary.Append(nil, binary.LittleEndian, h) // a struct of fixed size cannot fail
	data = append(data, label...)
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

// A Shard is a file of games, as it stood when it was opened.
type Shard struct {
	Path string
	Label
	Totals
	firstBlock int64
	// salvaged means that the totals count the intact blocks, and that the damage is known.
	salvaged bool
}

// OpenShard reads a shard's header. It keeps no file open.
func OpenShard(path string) (*Shard, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := &Shard{Path: path}
	// A header that a live writer is rewriting may be read half old, half new.
	for range 3 {
		if err = s.readHeader(file); err == nil {
			break
		}
	}
	if errors.Is(err, ErrNewer) {
		return nil, fmt.Errorf("shard %s: %w", path, err)
	}
	if info, statErr := file.Stat(); err == nil && statErr == nil && info.Size() < s.Bytes {
		err = fmt.Errorf("it has %d bytes of its %d", info.Size(), s.Bytes)
	}
	if err != nil {
		return nil, s.damaged(err)
	}
	return s, nil
}

func (s *Shard) damaged(cause error) error {
	return fmt.Errorf("shard %s is damaged: %w", s.Path, cause)
}

func (s *Shard) readHeader(file io.ReaderAt) error {
	data := make([]byte, headerBytes+maxLabelBytes+4)
	n, err := file.ReadAt(data, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var h header
	if _, err := binary.Decode(data[:n], binary.LittleEndian, &h); err != nil || !bytes.HasPrefix(data, []byte(ShardMagic)) {
		return errors.New("it does not begin like a shard")
	}
	if h.Version > shardVersion {
		return fmt.Errorf("format version %d: %w", h.Version, ErrNewer)
	}
	end := headerBytes + int(min(h.LabelBytes, maxLabelBytes))
	if end+4 > n || binary.LittleEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], castagnoli) {
		return errors.New("its header's checksum is wrong")
	}
	s.Totals, s.firstBlock = h.Totals, int64(end+4)
	if min(s.Games, s.Positions, s.Imported, s.Bytes-s.firstBlock) < 0 {
		return errors.New("its header's counts are negative")
	}
	return json.Unmarshal(data[headerBytes:end], &s.Label)
}

// All yields the games in order. At damage it yields an error, and goes on with the next intact block.
// The games are whole, but only [Game.Replay] shows that they are legal.
func (s *Shard) All() iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		file, err := os.Open(s.Path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		var read Totals
		damages := 0
		for at := s.firstBlock; at < s.Bytes && damages < maxDamages; {
			rest := io.NewSectionReader(file, at, s.Bytes-at)
			games, size, err := readBlock(rest)
			if err != nil {
				if damages++; !s.salvaged && !yield(nil, s.damaged(fmt.Errorf("the block at byte %d: %w", at, err))) {
					return
				}
				size = nextBlock(rest)
			}
			at += size
			read.Add(totalsOf(games))
			for _, g := range games {
				if !yield(g, nil) {
					return
				}
			}
		}
		if damages == 0 && (read.Games != s.Games || read.Positions != s.Positions) && !s.salvaged {
			yield(nil, s.damaged(fmt.Errorf("it holds %d games of the %d that its header counts", read.Games, s.Games)))
		}
	}
}

// A block is its length, its checksum and its contents.
const blockHeaderBytes = 8

func readBlock(r *io.SectionReader) (games []*Game, size int64, err error) {
	var frame [blockHeaderBytes]byte
	if _, err := io.ReadFull(r, frame[:]); err != nil {
		return nil, 0, err
	}
	size = int64(binary.LittleEndian.Uint32(frame[:]))
	if size > min(maxBlockBytes, r.Size()-blockHeaderBytes) {
		return nil, 0, fmt.Errorf("its length of %d cannot be right", size)
	}
	contents := make([]byte, size)
	if _, err := io.ReadFull(r, contents); err != nil {
		return nil, 0, err
	}
	if crc32.Checksum(contents, castagnoli) != binary.LittleEndian.Uint32(frame[4:]) {
		return nil, 0, errors.New("its checksum is wrong")
	}
	games, err = decodeGames(contents)
	return games, blockHeaderBytes + size, err
}

func totalsOf(games []*Game) (t Totals) {
	for _, g := range games {
		t.Games++
		t.Positions += int64(g.Positions())
		if g.Source == Imported {
			t.Imported++
		}
	}
	return t
}
