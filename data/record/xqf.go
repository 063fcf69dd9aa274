package record

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/xqf"
	"chuhe/game/xiangqi"
)

// WriteXQF writes a game of xiangqi as an XQF file in a single call to w, or nothing if a move is illegal.
// A comment before a variation's first move joins the one after it.
func WriteXQF(w io.Writer, g Game) error {
	if g.Variant != "" {
		return fmt.Errorf("XQF holds only xiangqi, not %s", g.Variant)
	}
	// What can be written as PGN has legal moves and signs throughout.
	if err := WritePGN(io.Discard, g, ICCS); err != nil {
		return err
	}
	start, err := g.First()
	if err != nil {
		return err
	}
	var tags []draft.Tag
	for _, tag := range g.plainTags() {
		if tag.Value != "" {
			tags = append(tags, draft.Tag(tag))
		}
	}
	file := xqf.NewWriter(start.(*xiangqi.Position), tags, g.Result, g.Comments[0], len(g.Moves) > 0)
	writeNodes(file, g.MainLine(), "", false)
	_, err = w.Write(file.Bytes())
	return err
}

// writeNodes writes a line to its end, and then its variations from the last back to the first.
func writeNodes(file *xqf.Writer, l Line, preface string, hasSibling bool) {
	alternatives := func(before int) []Line {
		return slices.DeleteFunc(slices.Clone(l.Variations[before]), func(v Line) bool { return len(v.Moves) == 0 })
	}
	for i, m := range l.Moves {
		file.Move(m, l.Signs[i+1], strings.TrimSpace(preface+"\n"+l.Comments[i+1]), i+1 < len(l.Moves), hasSibling && i == 0 || len(alternatives(i)) > 0)
		preface = ""
	}
	for i := range slices.Backward(l.Moves) {
		lines := alternatives(i)
		for k, v := range lines {
			writeNodes(file, v, v.Comments[0], k+1 < len(lines) || hasSibling && i == 0)
		}
	}
}
