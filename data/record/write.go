package record

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// WritePGN writes a game as UTF-8 in a single call to w, or nothing if a move is
// illegal. Games written one after another make one PGN file.
// A variant has only its own notation, which is like ICCS.
func WritePGN(w io.Writer, g Game, n Notation) error {
	if g.Variant != "" && n != ICCS {
		return fmt.Errorf("%s has no %v notation", g.Variant, n)
	}
	state, err := g.First()
	if err != nil {
		return err
	}
	text, firstSeat := appendTags(make([]byte, 0, 2048), g, state.FEN(), n), state.Mover()
	plies, err := n.plyTexts(state, g.Moves)
	if err != nil {
		return err
	}
	text = appendPlies(append(text, '\n'), plies, g.Comments, firstSeat)
	_, err = w.Write(fmt.Appendf(text, "%v\n\n", g.Result))
	return err
}

func (n Notation) plyTexts(state game.State, moves []game.Move) ([]string, error) {
	p, ok := state.(*xiangqi.Position)
	if !ok {
		return game.PlyTexts(state, moves)
	}
	texts := make([]string, len(moves))
	for i, m := range moves {
		if !p.Legal(m) {
			return nil, fmt.Errorf("ply %d: %q is illegal", i+1, p.MoveText(m))
		}
		texts[i] = n.MoveText(p, m)
		p.Play(m)
	}
	return texts, nil
}

func appendTags(dst []byte, g Game, fen string, n Notation) []byte {
	// Xiangqi programs know their files by this first line.
	dst = appendTag(dst, "Game", cmp.Or(g.Variant, "Chinese Chess"))
	for _, tag := range g.Tags {
		switch name := cmp.Or(strings.Map(tagNameRune, tag.Name), "_"); strings.ToLower(name) {
		case "game", "result", "fen", "format":
		default:
			dst = appendTag(dst, name, tag.Value)
		}
	}
	dst = appendTag(dst, "Result", g.Result.String())
	if usual, _ := (Game{Variant: g.Variant}).First(); fen != usual.FEN() {
		dst = appendTag(dst, "FEN", fen)
	}
	return appendTag(dst, "Format", n.String())
}

func tagNameRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return '_'
}

func appendTag(dst []byte, name, value string) []byte {
	dst = append(append(append(dst, '['), name...), ` "`...)
	for _, r := range value {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\')
		case unicode.IsControl(r):
			r = ' '
		}
		dst = append(dst, string(r)...)
	}
	return append(dst, "\"]\n"...)
}

// appendPlies writes one numbered move a line.
func appendPlies(dst []byte, plies []string, comments map[int]string, firstSeat game.Seat) []byte {
	dst = appendComment(dst, comments[0])
	number, midLine := int64(1), false
	for i, ply := range plies {
		red := game.Seat(i&1) == firstSeat
		switch {
		case midLine:
			dst = append(dst, ' ')
		case red:
			dst = append(strconv.AppendInt(dst, number, 10), ". "...)
		default:
			dst = append(strconv.AppendInt(dst, number, 10), ". ... "...)
		}
		dst = append(dst, ply...)
		if !red {
			number++
		}
		comment := comments[i+1]
		if midLine = red && comment == "" && i+1 < len(plies); !midLine {
			dst = appendComment(append(dst, '\n'), comment)
		}
	}
	return dst
}

func appendComment(dst []byte, comment string) []byte {
	if comment == "" {
		return dst
	}
	return fmt.Appendf(dst, "{%s}\n", strings.Map(commentRune, comment))
}

// commentRune gives braces their full-width forms, since PGN cannot escape them.
func commentRune(r rune) rune {
	switch {
	case r == '{':
		return '｛'
	case r == '}':
		return '｝'
	case unicode.IsControl(r) && r != '\n' && r != '\t':
		return -1
	}
	return r
}
