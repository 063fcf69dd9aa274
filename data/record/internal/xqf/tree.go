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

// read takes the main line, which comes first. Of the variations it only
// checks that they are all there, which needs only a counter, not a stack.
func (t *tree) read(d *draft.Draft) {
	n, err := t.next(true)
	if err != nil {
		d.Fail(cutShort(err, "its first node"))
		return
	}
	d.AddComment(n.comment)
	// Some writers of bare positions leave the first node claiming a child.
	if _, err := t.source.Peek(1); errors.Is(err, io.EOF) {
		return
	}
	unread := 0
	for n.child && d.Err == nil {
		if n, err = t.next(true); err != nil {
			d.FailAtNextPly(cutShort(err, "the main line"))
			return
		}
		from, fromOK := square(n.from)
		to, toOK := square(n.to)
		if !fromOK || !toOK {
			d.FailAtNextPly(errors.New("the move is off the board"))
		}
		d.AddMove(notation.FromSquares(from, to))
		d.AddComment(n.comment)
		if n.sibling {
			unread++
		}
	}
	for ; unread > 0 && d.Err == nil; unread-- {
		if n, err = t.next(false); err != nil {
			d.Fail(cutShort(err, "a variation"))
		}
		if n.child {
			unread++
		}
		if n.sibling {
			unread++
		}
	}
}

func (t *tree) next(keepComment bool) (n node, err error) {
	if err := t.fill(t.word[:]); err != nil {
		return n, err
	}
	n.from, n.to = t.word[0]-fromBias-t.from, t.word[1]-toBias-t.to
	flags := t.word[2]
	if t.plain {
		n.child, n.sibling = flags&0xF0 != 0, flags&0x0F != 0
	} else {
		n.child, n.sibling = flags&0x80 != 0, flags&0x40 != 0
	}
	if t.plain || flags&0x20 != 0 {
		n.comment, err = t.comment(keepComment)
	}
	return n, err
}

func (t *tree) comment(keep bool) (string, error) {
	if err := t.fill(t.word[:]); err != nil {
		return "", err
	}
	length := binary.LittleEndian.Uint32(t.word[:]) - t.commentLength
	if length > draft.MaxBytes {
		return "", fmt.Errorf("a comment claims %d bytes, past the limit of %d MiB", length, draft.MaxBytes>>20)
	}
	if !keep || length == 0 {
		t.offset += int(length)
		_, err := t.source.Discard(int(length))
		return "", err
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
