package web

import (
	"cmp"
	"slices"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/internal/play/review"
)

const terminationTag = "Termination"

// pgn writes the whole game as the browser knows it. What it adds to the tree's own comments and tags, forgetAdditions removes.
func (t *table) pgn() (string, error) {
	g := record.Game{Tags: slices.Clone(t.tags), Start: t.start.FEN()}
	g.SetGame(t.game.Name())
	main := t.root.continuation()
	first, alternatives := t.root.next()
	line := t.lineFrom(t.start.Clone(), first, alternatives, true)
	line.Comments[0] = t.root.comment
	g.SetMainLine(line)

	final, _ := t.shownOf(main)
	last := t.root
	if len(main) > 0 {
		last = main[len(main)-1]
	}
	verdict := verdictAt(final, last)
	if stated := cmp.Or(last.Ending, t.root.Ending); stated != nil && stated.Result != verdict.Result {
		// The result stays the record's word, even where the board disagrees.
		verdict = game.Verdict{Result: stated.Result}
	}
	if g.Result = verdict.Result; verdict.Reason != "" && !t.setup.Study {
		g.Tags = append(g.Tags, record.Tag{Name: terminationTag, Value: verdict.Reason})
	}
	if seats, network := t.summary(main); network != "" {
		g.Tags = review.WithTags(g, seats, network)
	}
	var text strings.Builder
	err := record.WritePGN(&text, g, record.ICCS)
	return text.String(), err
}

// lineFrom returns the line that begins with a ply in the state s, which it leaves as it was.
func (t *table) lineFrom(s game.State, p *node, alternatives []*node, isMain bool) record.Line {
	l := record.Line{Comments: map[int]string{}, Signs: map[int][]string{}, Variations: map[int][]record.Line{}}
	for i := 0; p != nil; i++ {
		for _, other := range alternatives {
			l.Variations[i] = append(l.Variations[i], t.lineFrom(s, other, nil, false))
		}
		comment := p.comment
		if p.preface != "" && i == 0 && !isMain {
			l.Comments[0] = p.preface
		} else if p.preface != "" {
			comment = p.preface + "\n" + comment
		}
		if p.Review != nil {
			j := p.Review.judgement()
			comment = review.WithRemark(comment, j.Remark(s, record.ICCS))
			// A study has its better lines in the tree.
			if better, due := j.BetterLine(s, record.ICCS, nil); due && !t.setup.Study {
				l.Variations[i] = append(l.Variations[i], better)
			}
		}
		if p.Ending != nil && !isMain {
			comment += "\n" + p.Ending.comment()
		}
		if comment = strings.TrimSpace(comment); comment != "" {
			l.Comments[i+1] = comment
		}
		if p.signs != nil {
			l.Signs[i+1] = p.signs
		}
		l.Moves = t.playShown(s, p, l.Moves)
		p, alternatives = p.next()
	}
	undo(s, len(l.Moves))
	return l
}

// comment keeps a game's result when another line has been promoted over it.
func (e *ending) comment() string { return "The game ended here: " + e.Result.String() }

// forgetAdditions removes from a game that has been read back what pgn made from its notes.
func (t *table) forgetAdditions() {
	for p := range t.root.all() {
		if p.Ending != nil {
			p.comment = strings.TrimSpace(strings.TrimSuffix(p.comment, p.Ending.comment()))
		}
		if p.Review != nil {
			p.comment = review.WithRemark(p.comment, "")
		}
		if !t.setup.Study {
			p.children = p.children[:min(len(p.children), 1)]
		}
	}
	if _, network := t.summary(t.root.continuation()); network != "" {
		g := record.Game{Tags: t.tags}
		g.SetGame(t.game.Name())
		t.tags = review.WithTags(g, [2]review.Summary{}, "")
	}
	if !t.setup.Study {
		t.tags = slices.DeleteFunc(t.tags, func(tag record.Tag) bool { return tag.Name == terminationTag || tag.Name == "Result" })
	}
}

func tagValue(tags []record.Tag, name string) string {
	if i := slices.IndexFunc(tags, func(tag record.Tag) bool { return tag.Name == name }); i >= 0 {
		return tags[i].Value
	}
	return ""
}
