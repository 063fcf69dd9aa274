package web

import (
	"fmt"

	"chuhe/internal/play/review"
)

// wholeOutline is the most moves of a tree that is shown whole. A larger one opens only along the line in view.
const wholeOutline = 1000

// An outlinedPly is a ply as the move list shows it.
type outlinedPly struct {
	plyName
	Mark review.Mark `json:"mark,omitempty"`
	// Comment is only the start of a long one.
	Comment string `json:"comment,omitempty"`
	Preface string `json:"preface,omitempty"`
	// Result is stated where the game ended.
	Result string `json:"result,omitempty"`
	// Variations are played in its place.
	Variations [][]outlinedPly `json:"variations,omitempty"`
	// Folded says that its line goes on, and is not shown.
	Folded bool `json:"folded,omitempty"`
}

// outline returns the main line with its variations.
func (t *table) outline() []outlinedPly {
	whole := t.root.size() <= wholeOutline
	s := t.start.Clone()
	var line func(p *node, alternatives []*node, before int) []outlinedPly
	line = func(p *node, alternatives []*node, before int) []outlinedPly {
		plies, played := []outlinedPly{}, 0
		for ; p != nil; before++ {
			out := outlinedPly{Comment: excerpt(p.comment), Preface: p.preface}
			for _, other := range alternatives {
				out.Variations = append(out.Variations, line(other, nil, before))
			}
			if p.Ending != nil {
				out.Result = p.Ending.Result.String()
			}
			if p.Review != nil {
				out.Mark = p.Review.judgement().Mark()
			}
			out.plyName, played = t.playNamed(s, frameOf(s), p), played+len(p.moves)
			inView := before < len(t.plies) && t.plies[before] == p
			out.Folded = len(p.children) > 0 && !whole && !inView
			if plies = append(plies, out); out.Folded {
				break
			}
			p, alternatives = p.next()
		}
		undo(s, played)
		return plies
	}
	first, alternatives := t.root.next()
	return line(first, alternatives, 0)
}

func excerpt(comment string) string {
	if start := fmt.Sprintf("%.60s", comment); start != comment {
		return start + "…"
	}
	return comment
}
