package record

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"chuhe/data/record/internal/ccbridge"
	"chuhe/data/record/internal/charset"
	"chuhe/data/record/internal/dhtmlxq"
	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/pgn"
	"chuhe/data/record/internal/xqf"
	"chuhe/internal/flaw"
)

// An Error says where a record is flawed.
type Error struct {
	File string
	// Game and Ply count from 1. Each is 0 for a flaw that lies in no one game or ply.
	Game, Ply int
	Err       error
}

func (e *Error) Error() string {
	switch {
	case e.Game == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	case e.Ply == 0:
		return fmt.Sprintf("%s: game %d: %v", e.File, e.Game, e.Err)
	}
	return fmt.Sprintf("%s: game %d, ply %d: %v", e.File, e.Game, e.Ply, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Read returns the games of a file, whose name is only for errors: format,
// encoding and notation are detected from the content. It holds one game in memory
// at a time, and the sequence can be used once.
//
// Every error is an [*Error]. A flawed game comes with its tags and the legal
// moves before the flaw, and the games after it follow. A file with no game at
// all gives one error, which is [errors.ErrUnsupported] for a format that is known and not read.
func Read(r io.Reader, name string) iter.Seq2[Game, error] {
	return func(yield func(Game, error) bool) {
		source := &meter{source: r}
		raw := bufio.NewReaderSize(source, charset.SampleSize)
		head, _ := raw.Peek(magicSize)
		if err := unreadByContent(head); err != nil {
			yield(Game{}, &Error{File: name, Err: err})
			return
		}
		count := 0
		for d := range drafts(raw, head) {
			if count == 0 && d.Err != nil && len(d.Tags)+d.Len() == 0 && unreadByName(name) != nil {
				break
			}
			count++
			source.used = 0
			g, failure := gameOf(d)
			var err error
			if failure != nil {
				failure.File, failure.Game = name, count
				err = failure
			}
			if !yield(g, err) {
				return
			}
			source.reported = source.reported || source.err != nil && errors.Is(err, source.err)
		}
		switch {
		case source.err != nil && !source.reported:
			yield(Game{}, &Error{File: name, Err: source.err})
		case count == 0:
			yield(Game{}, &Error{File: name, Err: cmp.Or(unreadByName(name), errNoGame)})
		}
	}
}

// How much of a file is used to tell a binary format, and a text's.
const (
	magicSize = 16
	headSize  = 64 << 10
)

// drafts picks the parser. A parser stops at a read error, which the meter keeps.
func drafts(raw *bufio.Reader, magic []byte) iter.Seq[*draft.Draft] {
	one := func(d *draft.Draft) iter.Seq[*draft.Draft] { return slices.Values([]*draft.Draft{d}) }
	switch {
	case xqf.Matches(magic):
		return one(xqf.Parse(raw))
	case bytes.HasPrefix(magic, []byte(ccbridge.RecordMagic)):
		return one(ccbridge.ParseRecord(raw))
	case bytes.HasPrefix(magic, []byte(ccbridge.LibraryMagic)):
		return ccbridge.ParseLibrary(raw)
	}
	text := bufio.NewReaderSize(charset.NewReader(raw), headSize)
	switch head, _ := text.Peek(headSize); {
	case ccbridge.MatchesXML(head):
		return one(ccbridge.ParseXML(text))
	case !pgn.StartsWithTag(head) && dhtmlxq.Matches(head):
		return dhtmlxq.Parse(text)
	}
	return pgn.Parse(text)
}

var errNoGame = flaw.New("noGame", "it holds no game in PGN, XQF, DhtmlXQ, CBR, CBL or CBF")

var errTooLarge = flaw.New("tooLarge", "it is past the limit of %d MiB for one game", draft.MaxBytes>>20)

// A meter is a reader that fails once a single game has read too many bytes.
type meter struct {
	source io.Reader
	used   int
	ended  bool
	// err is what ended the input early, and reported says that a game has carried it.
	err      error
	reported bool
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.err == nil && m.used > draft.MaxBytes {
		m.err = errTooLarge
	}
	switch {
	case m.err != nil:
		return 0, m.err
	case m.ended:
		// Do not read past the end again: a terminal would wait for more.
		return 0, io.EOF
	}
	n, err = m.source.Read(p)
	m.used += n
	if m.ended = err == io.EOF; !m.ended {
		m.err = err
	}
	return n, err
}
