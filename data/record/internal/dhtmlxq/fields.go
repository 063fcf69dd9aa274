package dhtmlxq

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// fields are the values of one game, by their names in lower case.
type fields map[string]string

type tagField struct{ field, tag string }

var tagFields = []tagField{
	{"title", "Title"}, {"event", "Event"}, {"place", "Site"}, {"date", "Date"}, {"round", "Round"},
	{"red", "Red"}, {"redteam", "RedTeam"}, {"black", "Black"}, {"blackteam", "BlackTeam"},
	{"open", "Opening"}, {"remark", "Annotator"}, {"author", "Author"},
}

// mainLineAsVariation is line 0 from ply 1, which some pages give in place of movelist.
const mainLineAsVariation = "move_0_1_0"

// isUsed keeps the rest of a web page out of memory.
func isUsed(field string) bool {
	return strings.HasPrefix(field, "comment") || strings.HasPrefix(field, "move_") ||
		slices.Contains([]string{"binit", "fen", "movelist", "result"}, field) ||
		slices.ContainsFunc(tagFields, func(t tagField) bool { return t.field == field })
}

func (f fields) text(name string) string {
	return strings.TrimSpace(html.UnescapeString(f[name]))
}

// digits drops the line breaks that forums put into long fields.
func (f fields) digits(name string) string { return strings.Join(strings.Fields(f[name]), "") }

func (f fields) draft() *draft.Draft {
	d := &draft.Draft{FEN: f.text("fen"), Result: parseResult(f.text("result"))}
	for _, t := range tagFields {
		if value := f.text(t.field); value != "" {
			d.AddTag(t.tag, value)
		}
	}
	if pieces := f.digits("binit"); d.FEN == "" && pieces != "" {
		setPieces(d, pieces)
	}
	f.addLines(d)
	return d
}

func setPieces(d *draft.Draft, list string) {
	if len(list) != 2*draft.PieceCount || strings.Trim(list, "0123456789") != "" {
		d.Fail(fmt.Errorf("binit %.70q is not %d digits", list, 2*draft.PieceCount))
		return
	}
	d.SetPieces(xiangqi.Red, func(index int) (xiangqi.Square, bool) { return draft.SquareOfDigits(list[2*index:]) })
}

func parseResult(text string) game.Result {
	switch strings.ToUpper(text) {
	case "W":
		return game.FirstWins
	case "L":
		return game.SecondWins
	case "D":
		return game.Draw
	}
	result, _ := draft.ParseResult(text)
	return result
}
