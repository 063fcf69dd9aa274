package data

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"chuhe/game"
)

// A block's games are split into columns, each compressed alone, so that bytes of one
// kind share an entropy code. The policies have few repeats, so that is most of the gain.
const (
	gameColumn = iota
	moveHighColumn
	moveLowColumn
	policyLenColumn
	valueColumn
	drawColumn
	rootColumn
	// candidateColumn may be missing. Readers that do not know it pass over it.
	candidateColumn
	columnCount
)

const (
	valueUnit      = 1.0 / 4096
	drawUnit       = 1.0 / 255
	maxStartBytes  = 255
	maxColumnBytes = 16 << 20
	maxBlockPlies  = blockPlies + MaxPlies + 1
	// valueOnlyLen stands in the column of policy lengths for a ply that has a value and no policy.
	valueOnlyLen = 255
)

// Neither constructor can fail with these options.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<17))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxColumnBytes))
		return d
	})
)

type columns struct {
	bytes [columnCount][]byte
	// short is set once a read has run past the end of a column.
	short bool
}

func (c *columns) put(column int, b ...byte) { c.bytes[column] = append(c.bytes[column], b...) }

func (c *columns) putMove(m game.Move) {
	c.put(moveHighColumn, byte(m>>8))
	c.put(moveLowColumn, byte(m))
}

func (c *columns) putCount(n int) {
	c.bytes[gameColumn] = binary.AppendUvarint(c.bytes[gameColumn], uint64(n))
}

func appendGames(dst []byte, games []*Game) []byte {
	var c columns
	for _, g := range games {
		c.put(gameColumn, byte(g.Result), byte(g.Ending), byte(g.Source), byte(len(g.Start)))
		c.put(gameColumn, []byte(g.Start)...)
		c.putCount(g.Generation)
		c.putCount(len(g.Plies))
		c.put(candidateColumn, byte(1+slices.Index(g.Candidate[:], true)))
		for i := range g.Plies {
			c.putPly(&g.Plies[i])
		}
	}
	for i, column := range c.bytes {
		if i == candidateColumn && bytes.Count(column, []byte{0}) == len(column) {
			break
		}
		packed := compressor().EncodeAll(column, nil)
		dst = append(binary.AppendUvarint(dst, uint64(len(packed))), packed...)
	}
	return dst
}

func (c *columns) putPly(p *Ply) {
	c.putMove(p.Move)
	if p.ValueOnly && p.Policy.Len == 0 {
		c.put(policyLenColumn, valueOnlyLen)
	} else {
		c.put(policyLenColumn, p.Policy.Len)
	}
	if !p.Teaches() {
		return
	}
	value := int16(math.Round(float64(p.Value) / valueUnit))
	c.put(valueColumn, byte(value), byte(value>>8))
	c.put(drawColumn, byte(p.Draw/drawUnit+0.5))
	previous := uint8(255)
	for i, root := range p.Policy.Roots[:p.Policy.Len] {
		c.putMove(p.Policy.Moves[i])
		c.put(rootColumn, previous-root)
		previous = root
	}
}

func (c *columns) next(column int) byte {
	if len(c.bytes[column]) == 0 {
		c.short = true
		return 0
	}
	b := c.bytes[column][0]
	c.bytes[column] = c.bytes[column][1:]
	return b
}

func (c *columns) nextMove() game.Move {
	return game.Move(c.next(moveHighColumn))<<8 | game.Move(c.next(moveLowColumn))
}

func (c *columns) nextCount() int {
	n, size := binary.Uvarint(c.bytes[gameColumn])
	if size <= 0 || n > math.MaxInt32 {
		c.short = true
		return 0
	}
	c.bytes[gameColumn] = c.bytes[gameColumn][size:]
	return int(n)
}

func decodeGames(block []byte) (games []*Game, err error) {
	var c columns
	for i := range c.bytes {
		if i == candidateColumn && len(block) == 0 {
			break
		}
		size, n := binary.Uvarint(block)
		if n <= 0 || size > uint64(len(block)-n) {
			return nil, errors.New("a column runs past its end")
		}
		if c.bytes[i], err = decompressor().DecodeAll(block[n:][:size], nil); err != nil {
			return nil, err
		}
		block = block[n+int(size):]
	}
	for plies := 0; len(c.bytes[gameColumn]) > 0; {
		g, err := c.nextGame()
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", len(games)+1, err)
		}
		if plies += len(g.Plies) + 1; plies > maxBlockPlies {
			return nil, fmt.Errorf("it has more than %d plies", maxBlockPlies)
		}
		games = append(games, g)
	}
	return games, nil
}

func (c *columns) nextGame() (*Game, error) {
	g := &Game{Result: game.Result(c.next(gameColumn)), Ending: Ending(c.next(gameColumn)), Source: Source(c.next(gameColumn))}
	start := make([]byte, c.next(gameColumn))
	for i := range start {
		start[i] = c.next(gameColumn)
	}
	g.Start, g.Generation = string(start), c.nextCount()
	plies := c.nextCount()
	if len(c.bytes[candidateColumn]) > 0 {
		seat := c.next(candidateColumn)
		g.Candidate = [2]bool{seat == 1, seat == 2}
	}
	if g.Result > game.Draw || plies > MaxPlies {
		return nil, errors.New("its result or length is out of range")
	}
	g.Plies = make([]Ply, plies)
	for i := range g.Plies {
		if !c.nextPly(&g.Plies[i]) {
			return nil, fmt.Errorf("ply %d has a target out of range", i+1)
		}
	}
	if c.short {
		return nil, errors.New("it is cut short")
	}
	return g, nil
}

func (c *columns) nextPly(p *Ply) bool {
	p.Move, p.Policy.Len = c.nextMove(), c.next(policyLenColumn)
	if p.Policy.Len == valueOnlyLen {
		p.Policy.Len, p.ValueOnly = 0, true
	}
	if !p.Teaches() || p.Policy.Len > PolicyMoves {
		return !p.Teaches()
	}
	p.Value = float32(int16(c.next(valueColumn))|int16(c.next(valueColumn))<<8) * valueUnit
	p.Draw = float32(c.next(drawColumn)) * drawUnit
	root := uint8(255)
	for i := range p.Policy.Len {
		root -= c.next(rootColumn)
		p.Policy.Moves[i], p.Policy.Roots[i] = c.nextMove(), root
	}
	return p.Value >= -1 && p.Value <= 1
}
