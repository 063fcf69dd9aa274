package endgame

import (
	"fmt"
	"sync"

	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/tablefile"
)

// cache holds the blocks that were last read, 8 MiB at most, for all the tables of the process.
var cache [8 << 20 / tablefile.BlockValues]cachedBlock

type cachedBlock struct {
	sync.Mutex
	// checksum and material name the table. An empty place has no material.
	checksum uint32
	material index.Material
	block    int
	values   []tablefile.Value
}

// read reports false for a position that could not arise in a game.
func (t *table) read(p *index.Position) (_ tablefile.Value, ok bool, err error) {
	x := t.index()
	if x == nil || x.Size() != t.Values {
		return 0, false, fmt.Errorf("%w: it has %d values, which is not one for each position", tablefile.ErrDamaged, t.Values)
	}
	number := x.Number(p)
	if number < 0 {
		return 0, false, nil
	}
	block := number / tablefile.BlockValues
	c := &cache[(uint(t.Checksum)+uint(block))%uint(len(cache))]
	c.Lock()
	defer c.Unlock()
	if c.checksum != t.Checksum || c.material != p.Material || c.block != block {
		if c.material = (index.Material{}); c.values == nil {
			c.values = make([]tablefile.Value, tablefile.BlockValues)
		}
		if err := t.ReadBlock(block, c.values[:t.BlockLen(block)]); err != nil {
			return 0, false, err
		}
		c.checksum, c.material, c.block = t.Checksum, p.Material, block
	}
	return c.values[number%tablefile.BlockValues], true, nil
}
