package draft

import (
	"slices"
	"strings"

	"chuhe/data/record/internal/notation"
	"chuhe/internal/flaw"
)

// A Line is the main line or a variation. Its maps are keyed by a count of its own plies.
type Line struct {
	Plies []notation.Move
	// Words take the place of Plies in a game with covered pieces.
	Words    []string
	Comments map[int][]byte
	Signs    map[int][]string
	// Variations[n] are played in place of ply n+1.
	Variations map[int][]*Line
	// Unread is why a variation's text could be read no further than its last ply.
	Unread error
	// Before counts the game's plies before the line's first.
	Before int
	parent *Line
}

// Len returns the number of plies.
func (l *Line) Len() int { return len(l.Plies) + len(l.Words) }

// Current returns the line to which moves, signs and comments are added.
func (d *Draft) Current() *Line {
	if d.variation == nil {
		return &d.Line
	}
	return d.variation
}

// InVariation reports whether the current line is not the main one.
func (d *Draft) InVariation() bool { return d.Current() != &d.Line }

// Resume makes a line the current one again.
func (d *Draft) Resume(l *Line) { d.variation = l }

// Branch begins a variation of a line, after so many of the game's plies, and makes it current.
// One that replaces a variation's first move becomes its sibling, so that every format gives the same tree.
func (d *Draft) Branch(from *Line, before int) {
	for from.parent != nil && before <= from.Before {
		from = from.parent
	}
	if d.variation = (&Line{Before: before, parent: from}); !d.takesEntry() {
		return
	}
	if from.Variations == nil {
		from.Variations = map[int][]*Line{}
	}
	from.Variations[before-from.Before] = append(from.Variations[before-from.Before], d.variation)
}

// AddMove extends the current line.
func (d *Draft) AddMove(m notation.Move) {
	if d.Plies == nil {
		d.Plies = make([]notation.Move, 0, usualPlies)
	}
	if l := d.Current(); d.takesPly() {
		l.Plies = append(l.Plies, m)
	}
}

// AddWord extends the current line of a variant.
func (d *Draft) AddWord(text string) {
	if l := d.Current(); d.takesPly() {
		l.Words = append(l.Words, text)
	}
}

func (d *Draft) takesPly() bool {
	if l := d.Current(); l.Before+l.Len() >= MaxPlies {
		d.FailAtNextPly(flaw.New("tooManyPlies", "it is past the limit of %d plies", MaxPlies))
	}
	// A variation has paid for its first move already.
	return d.Err == nil && (d.InVariation() && d.variation.Len() == 0 || d.takesEntry())
}

func (d *Draft) takesEntry() bool {
	if d.entries++; d.entries > MaxMoves {
		d.Fail(flaw.New("tooManyMoves", "it is past the limit of %d moves, with its variations", MaxMoves))
	}
	return d.Err == nil
}

// AddComment adds a line to the comment that follows the current line's moves so far.
func (d *Draft) AddComment(text string) {
	if text = strings.TrimSpace(text); text == "" || d.Err != nil {
		return
	}
	l := d.Current()
	if l.Comments == nil {
		l.Comments = map[int][]byte{}
	}
	comment := l.Comments[l.Len()]
	if len(comment) > 0 {
		comment = append(comment, '\n')
	}
	l.Comments[l.Len()] = append(comment, text...)
}

// AddSign judges the current line's last move, or its first if that is still to come. It takes what notation.ScanSign returns.
func (d *Draft) AddSign(sign string) {
	l := d.Current()
	ply := max(l.Len(), 1)
	code := notation.SignCode(sign)
	if d.Err != nil || slices.ContainsFunc(l.Signs[ply], func(s string) bool { return notation.SignCode(s) == code }) {
		return
	}
	if l.Signs == nil {
		l.Signs = map[int][]string{}
	}
	if len(l.Signs[ply]) > 0 {
		// Only one sign can be joined to a move.
		sign = code
	}
	l.Signs[ply] = append(l.Signs[ply], sign)
}

// A DepthFirst builds a draft's lines from nodes in the order of XQF and CCBridge: a move, all that follows it, then its alternative.
type DepthFirst struct {
	Draft *Draft
	// pending holds the moves whose alternatives are still to come.
	pending []place
}

type place struct {
	line   *Line
	before int
}

// Add adds a move, to which the caller may then add a comment.
func (t *DepthFirst) Add(m notation.Move, hasAlternative bool) {
	if l := t.Draft.Current(); hasAlternative {
		t.pending = append(t.pending, place{l, l.Before + l.Len()})
	}
	t.Draft.AddMove(m)
}

// Next prepares for the node after one that may have ended its line. It is false once the tree is whole, or flawed.
func (t *DepthFirst) Next(lineGoesOn bool) bool {
	if t.Draft.Err != nil || !lineGoesOn && len(t.pending) == 0 {
		return false
	}
	if last := len(t.pending) - 1; !lineGoesOn {
		t.Draft.Branch(t.pending[last].line, t.pending[last].before)
		t.pending = t.pending[:last]
	}
	return true
}

// Fail notes that the next node cannot be read.
func (t *DepthFirst) Fail(err error, format string) {
	if t.Draft.InVariation() {
		t.Draft.Fail(CutShort(err, format, "a variation"))
	} else {
		t.Draft.FailAtNextPly(CutShort(err, format, "the main line"))
	}
}
