package dhtmlxq

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/internal/flaw"
)

// A variation is a field move_P_N_K: line K, which replaces ply N of the game in line P. The main line is 0.
type variation struct {
	field       string
	ply, number int
}

// addLines adds the main line, and each variation after the line from which it branches.
func (f fields) addLines(d *draft.Draft) {
	byParent := map[int][]variation{}
	for field := range f {
		v, parent := variation{field: field}, 0
		if _, err := fmt.Sscanf(field, "move_%d_%d_%d", &parent, &v.ply, &v.number); err == nil && field != mainLineAsVariation && f.digits(field) != "" {
			byParent[parent] = append(byParent[parent], v)
		}
	}
	f.addComment(d, "comment")
	f.addMoves(d, cmp.Or(f.digits("movelist"), f.digits(mainLineAsVariation)), "comment")
	strays := f.addVariations(d, 0, byParent)
	for _, parent := range slices.Sorted(maps.Keys(byParent)) {
		strays = append(strays, byParent[parent]...)
	}
	if len(strays) > 0 {
		first := slices.MinFunc(strays, func(a, b variation) int { return cmp.Compare(a.field, b.field) })
		d.Doubt(flaw.New("strayVariations", "%d variations, such as %s, branch from no move of the game and are left out", len(strays), first.field))
	}
}

// addVariations takes those of the current line out of byParent, and returns any that begin past its end.
func (f fields) addVariations(d *draft.Draft, number int, byParent map[int][]variation) (strays []variation) {
	line, variations := d.Current(), byParent[number]
	delete(byParent, number)
	slices.SortFunc(variations, func(a, b variation) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.field, b.field))
	})
	for _, v := range variations {
		switch before, end := v.ply-1, line.Before+line.Len(); {
		case before < 0 || before > end:
			strays = append(strays, v)
			continue
		case before == end && line.Len() > 0:
			// It goes on from the line's last move, which it repeats so as to be a variation.
			d.Branch(line, before-1)
			d.AddMove(line.Plies[line.Len()-1])
		default:
			d.Branch(line, before)
		}
		f.addMoves(d, f.digits(v.field), fmt.Sprintf("comment%d_", v.number))
		strays = append(strays, f.addVariations(d, v.number, byParent)...)
	}
	return strays
}

func (f fields) addMoves(d *draft.Draft, list, commentField string) {
	for ; list != "" && d.Err == nil; list = list[min(4, len(list)):] {
		from, fromOK := draft.SquareOfDigits(list)
		to, toOK := draft.SquareOfDigits(list[min(2, len(list)):])
		switch {
		case fromOK && toOK:
			d.AddMove(notation.FromSquares(from, to))
		case d.InVariation():
			d.AddMove(notation.OffBoard())
		default:
			d.FailAtNextPly(flaw.New("notAMove", "%.4q is not a move like 7747", list))
		}
		f.addComment(d, commentField)
	}
}

// addComment adds the field whose name ends in the number of the game's plies so far.
func (f fields) addComment(d *draft.Draft, field string) {
	line := d.Current()
	d.AddComment(strings.ReplaceAll(f.text(field+strconv.Itoa(line.Before+line.Len())), "||", "\n"))
}
