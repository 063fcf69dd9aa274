package xqf

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
)

// What the format adds to a move's squares, besides the cipher.
const (
	fromBias = 24
	toBias   = 32
)

// A node's flags, after version 10.
const (
	childFlag   = 0x80
	siblingFlag = 0x40
	commentFlag = 0x20
)

// A tree reads nodes in the file's order: a node, its child's subtree, then its sibling.
type tree struct {
	source *bufio.Reader
	cipher
	plain  bool
	offset int
	word   [4]byte
}

type node struct {
	from, to       byte
	child, sibling bool
	comment        string
}

func (t *tree) read(d *draft.Draft) {
	n, err := t.next()
	if err != nil {
		d.Fail(cutShort(err, "its first node"))
		return
	}
	addOpeningComment(d, n.comment)
	// Some writers of bare positions leave the first node claiming a child.
	if _, err := t.source.Peek(1); errors.Is(err, io.EOF) {
		return
	}
	for lines := (draft.DepthFirst{Draft: d}); lines.Next(n.child); {
		if n, err = t.next(); err != nil {
			lines.Fail(err, "XQF")
			return
		}
		lines.Add(n.move(), n.sibling)
		addMoveComment(d, n.comment)
	}
}

func (n node) move() notation.Move {
	from, fromOK := square(n.from)
	to, toOK := square(n.to)
	if !fromOK || !toOK {
		return notation.OffBoard()
	}
	return notation.FromSquares(from, to)
}

func (t *tree) next() (n node, err error) {
	if err := t.fill(t.word[:]); err != nil {
		return n, err
	}
	n.from, n.to = t.word[0]-fromBias-t.from, t.word[1]-toBias-t.to
	flags := t.word[2]
	if t.plain {
		n.child, n.sibling = flags&0xF0 != 0, flags&0x0F != 0
	} else {
		n.child, n.sibling = flags&childFlag != 0, flags&siblingFlag != 0
	}
	if t.plain || flags&commentFlag != 0 {
		n.comment, err = t.comment()
	}
	return n, err
}

func (t *tree) comment() (string, error) {
	if err := t.fill(t.word[:]); err != nil {
		return "", err
	}
	length := binary.LittleEndian.Uint32(t.word[:]) - t.commentLength
	if length > draft.MaxBytes {
		return "", fmt.Errorf("a comment claims %d bytes, past the limit of %d MiB", length, draft.MaxBytes>>20)
	}
	if length == 0 {
		return "", nil
	}
	text := make([]byte, length)
	if err := t.fill(text); err != nil {
		return "", err
	}
	return decodeText(text), nil
}

func (t *tree) fill(data []byte) error {
	_, err := io.ReadFull(t.source, data)
	t.decipher(data, t.offset)
	t.offset += len(data)
	return err
}
