package record

import (
	"cmp"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/flaw"
)

// gameOf applies the rules to a draft. After a flaw, the game holds the moves before it.
func gameOf(d *draft.Draft) (Game, *Error) {
	line := bestReplay(d)
	g := Game{Variant: d.Variant, Start: line.start, Result: d.Result, Doubts: append(d.Doubts, line.doubts...)}
	for _, tag := range d.Tags {
		g.Tags = append(g.Tags, Tag(tag))
	}
	plies := d.Len()
	if line.err != nil {
		plies = max(line.failedPly-1, 0)
	}
	main := Line{Moves: line.moves}
	if len(d.Comments)+len(d.Signs)+len(d.Variations) > 0 {
		if state, err := g.First(); err == nil {
			r := resolver{state: state, reading: line.reading}
			main = r.mainLine(d, plies)
			g.Doubts = append(g.Doubts, r.flaws...)
		}
	}
	g.SetMainLine(main)
	switch {
	case d.Err != nil && (d.ErrPly == 0 || line.err == nil):
		return g, &Error{Ply: d.ErrPly, Err: d.Err}
	case line.err != nil:
		return g, &Error{Ply: line.failedPly, Err: line.err}
	}
	return g, nil
}

// A replay is how far some moves get from one start.
type replay struct {
	start     string
	moves     []game.Move
	err       error
	failedPly int // 0 if the start itself is at fault
	reading   notation.Reading
	doubts    []error
}

// bestReplay takes the likeliest reading under which the moves are legal, or else the one that gets furthest.
func bestReplay(d *draft.Draft) replay {
	if d.Variant != "" {
		return replayVariant(d)
	}
	readings := notation.Readings(d.Plies)
	best, chosen := replayAs(d, readings[0]), readings[0]
	for _, reading := range readings[1:] {
		if best.err != nil {
			if other := replayAs(d, reading); other.err == nil || other.failedPly > best.failedPly {
				best, chosen = other, reading
			}
		} else if other := replayFrom(cmp.Or(d.FEN, xiangqi.StartFEN), d.Plies, reading); other.err == nil && !slices.Equal(other.moves, best.moves) {
			best.doubts = append(best.doubts, flaw.New("twoReadings", "it was read with %v, but its moves are also legal with %v", chosen, reading))
		}
	}
	best.reading = chosen
	return best
}

// replayAs lets the moves overrule the stated side to move, which records often have wrong.
func replayAs(d *draft.Draft, reading notation.Reading) replay {
	stated := replayFrom(cmp.Or(d.FEN, xiangqi.StartFEN), d.Plies, reading)
	doubted := d.FEN != "" && !strings.HasPrefix(d.FEN, usualBoard) && signsContradict(d)
	if stated.err == nil && !doubted {
		return stated
	}
	other := replayFrom(withOtherMover(cmp.Or(d.FEN, xiangqi.StartFEN)), d.Plies, reading)
	if other.err == nil && stated.err == nil {
		other.doubts = []error{flaw.New("otherSide", "it was read with the other side to move than its FEN states, as its moves are written; they are legal either way")}
	}
	if other.err == nil || stated.err != nil && other.failedPly > stated.failedPly {
		return other
	}
	return stated
}

var usualBoard, _, _ = strings.Cut(xiangqi.StartFEN, " ")

// signsContradict reports whether the first two moves are written as if the
// other side began. A few moves may well be legal for either.
func signsContradict(d *draft.Draft) bool {
	if len(d.Plies) < 2 || d.Plies[0].LooksBlack() == d.Plies[1].LooksBlack() {
		return false
	}
	fields := strings.Fields(d.FEN)
	return d.Plies[0].LooksBlack() != (len(fields) > 1 && strings.EqualFold(fields[1], "b"))
}

func withOtherMover(fen string) string {
	fields := strings.Fields(fen)
	switch {
	case len(fields) < 2:
		fields = append(fields, "b")
	case strings.EqualFold(fields[1], "b"):
		fields[1] = "w"
	case slices.Contains([]string{"w", "r"}, strings.ToLower(fields[1])):
		fields[1] = "b"
	}
	return strings.Join(fields, " ")
}

func replayFrom(fen string, plies []notation.Move, reading notation.Reading) (r replay) {
	p, err := xiangqi.ParseFEN(fen)
	if err != nil {
		return replay{start: fen, err: flaw.Label(err, "badFEN")}
	}
	if start := p.FEN(); start != xiangqi.StartFEN {
		r.start = start
	}
	r.moves = slices.Grow(r.moves, len(plies))
	for i, ply := range plies {
		m, err := ply.Resolve(p, reading)
		if err != nil {
			r.err, r.failedPly = err, i+1
			break
		}
		p.Play(m)
		r.moves = append(r.moves, m)
	}
	return r
}

// replayVariant plays the words of a game with covered pieces.
func replayVariant(d *draft.Draft) (r replay) {
	usual, _ := Game{Variant: d.Variant}.First()
	state, err := Game{Variant: d.Variant, Start: d.FEN}.First()
	if err != nil {
		return replay{start: d.FEN, err: flaw.Label(err, "badFEN")}
	}
	if start := state.FEN(); start != usual.FEN() {
		r.start = start
	}
	for i, word := range d.Words {
		if r.moves, r.err = playWord(state, word, r.moves); r.err != nil {
			r.failedPly = i + 1
			break
		}
	}
	return r
}

func playWord(state game.State, word string, moves []game.Move) ([]game.Move, error) {
	moves, err := game.PlayPly(state, word, moves)
	if err != nil {
		err = flaw.Label(err, "illegal", word)
	}
	return moves, err
}
