package record

import (
	"fmt"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/flaw"
)

// maxReported limits the flawed variations that one game names.
const maxReported = 20

// A resolver applies the rules to a draft's variations. What follows a flaw is kept as a comment.
type resolver struct {
	state   game.State
	reading notation.Reading
	// path leads from the main line to the variation at hand.
	path   []branch
	flaws  []error
	flawed int
}

// A branch is one of the variations that replace a ply of the game. Both count from 1.
type branch struct{ ply, number int }

// mainLine returns the first plies of a draft, which are legal, with all that belongs to them.
func (r *resolver) mainLine(d *draft.Draft, plies int) Line {
	line := r.line(&d.Line, plies, false)
	if r.flawed > maxReported {
		r.flaws = append(r.flaws, flaw.New("moreFlaws", "%d more variations are flawed", r.flawed-maxReported))
	}
	return line
}

// line resolves up to so many plies, and leaves the state as it was.
func (r *resolver) line(l *draft.Line, plies int, isVariation bool) (out Line) {
	out.Moves = make([]game.Move, 0, plies)
	out.annotate(l, 0)
	played, failure := 0, error(nil)
	var alternatives []Line
	var remarks []string
	for {
		if alternatives, remarks = r.variations(l, played); played == plies {
			break
		}
		if out.Moves, failure = r.play(l, played, out.Moves); failure != nil {
			break
		}
		out.addVariations(played, alternatives)
		played++
		out.annotate(l, played)
		out.addComment(played, remarks...)
	}
	for range out.Moves {
		r.state.Undo()
	}
	if failure != nil {
		r.report(l.Before+played+1, failure)
		remarks = append(remarks, "Not legal here:"+string(appendUnplayed(nil, l, played)))
	} else if l.Unread != nil {
		r.report(l.Before+played+1, l.Unread)
	}
	out.addComment(played, remarks...)
	if len(alternatives) > 0 && (isVariation || l.Len() == 0) {
		// The move that they would replace is missing, so the first takes its place.
		out.extend(played, alternatives[0])
		out.addVariations(played, alternatives[1:])
	}
	return out
}

// variations resolves the lines that replace a ply. Of one with no legal move, only its text remains.
func (r *resolver) variations(l *draft.Line, before int) (lines []Line, remarks []string) {
	for i, v := range l.Variations[before] {
		r.path = append(r.path, branch{v.Before + 1, i + 1})
		if line := r.line(v, v.Len(), true); len(line.Moves) > 0 {
			lines = append(lines, line)
		} else if line.Comments[0] != "" {
			remarks = append(remarks, line.Comments[0])
		}
		r.path = r.path[:len(r.path)-1]
	}
	return lines, remarks
}

func (r *resolver) play(l *draft.Line, ply int, moves []game.Move) ([]game.Move, error) {
	p, isXiangqi := r.state.(*xiangqi.Position)
	if !isXiangqi {
		return playWord(r.state, l.Words[ply], moves)
	}
	m, err := l.Plies[ply].Resolve(p, r.reading)
	if err != nil {
		return moves, err
	}
	p.Play(m)
	return append(moves, m), nil
}

func (r *resolver) report(ply int, cause error) {
	if r.flawed++; r.flawed > maxReported {
		return
	}
	var place []string
	for _, b := range slices.Backward(r.path) {
		place = append(place, fmt.Sprintf("in variation %d of ply %d", b.number, b.ply))
	}
	err := fmt.Errorf("ply %d, %s: %w; the rest of that variation is kept as a comment", ply, strings.Join(place, ", "), cause)
	r.flaws = append(r.flaws, flaw.Label(err, "flawedVariation", fmt.Sprint(r.path[len(r.path)-1].ply), fmt.Sprint(ply)))
}

// appendUnplayed gives a line from one of its plies on, as it was written. Its variations go in square brackets.
func appendUnplayed(dst []byte, l *draft.Line, from int) []byte {
	for i := from; i < l.Len(); i++ {
		if dst = append(dst, ' '); l.Words != nil {
			dst = append(dst, l.Words[i]...)
		} else {
			dst = append(dst, l.Plies[i].String()...)
		}
		for _, sign := range l.Signs[i+1] {
			dst = append(append(dst, ' '), sign...)
		}
		if comment := l.Comments[i+1]; comment != nil {
			dst = append(append(dst, ' '), comment...)
		}
		// Those of the first ply have been resolved, unless the whole line is unplayed.
		for _, v := range l.Variations[i] {
			if i > from {
				dst = append(appendUnplayed(append(append(dst, " ["...), v.Comments[0]...), v, 0), " ]"...)
			}
		}
	}
	return dst
}

// annotate copies the comment and the signs that follow some plies.
func (l *Line) annotate(from *draft.Line, plies int) {
	if comment := from.Comments[plies]; comment != nil {
		l.addComment(plies, string(comment))
	}
	if signs := from.Signs[plies]; signs != nil {
		put(&l.Signs, plies, signs)
	}
}

func (l *Line) addComment(plies int, texts ...string) {
	if len(texts) > 0 {
		put(&l.Comments, plies, strings.TrimPrefix(l.Comments[plies]+"\n"+strings.Join(texts, "\n"), "\n"))
	}
}

func (l *Line) addVariations(plies int, lines []Line) {
	if len(lines) > 0 {
		put(&l.Variations, plies, append(l.Variations[plies], lines...))
	}
}

// extend appends another line to one of so many plies.
func (l *Line) extend(plies int, next Line) {
	l.Moves = append(l.Moves, next.Moves...)
	for n, comment := range next.Comments {
		l.addComment(plies+n, comment)
	}
	for n, signs := range next.Signs {
		put(&l.Signs, plies+n, signs)
	}
	for n, lines := range next.Variations {
		l.addVariations(plies+n, lines)
	}
}

func put[V any](m *map[int]V, key int, value V) {
	if *m == nil {
		*m = map[int]V{}
	}
	(*m)[key] = value
}
