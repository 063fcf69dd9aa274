package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
)

// Nothing written here has parentheses, which ElephantEye's reader would take for part of a variation.

// remarkPrefix lets a second review replace the remarks of the first.
const remarkPrefix = "Chuhe "

// networkTag names the network that judged.
const networkTag = "ReviewNetwork"

// Annotated returns the game with each remark as a comment, which every program shows, each better line
// as a variation, and the accuracies as tags. They replace those of an earlier review.
func (r Report) Annotated(n record.Notation) record.Game {
	g := r.Game
	g.Comments, g.Variations = map[int]string{}, map[int][]record.Line{}
	maps.Copy(g.Comments, r.Game.Comments)
	for i, p := range r.Plies {
		g.Comments[i+1] = WithRemark(g.Comments[i+1], r.Judgements[i].Remark(p.Before, n))
		variations := slices.DeleteFunc(slices.Clone(r.Game.Variations[i]), IsBetterLine)
		if better, due := r.Judgements[i].BetterLine(p.Before, n, variations); due {
			variations = append(variations, better)
		}
		if len(variations) > 0 {
			g.Variations[i] = variations
		}
	}
	g.Tags = WithTags(g, r.Summaries(), r.Network)
	return g
}

// WithRemark puts a remark, which may be "", in a comment in place of an earlier review's.
func WithRemark(comment, remark string) string {
	lines := slices.DeleteFunc(strings.Split(comment, "\n"), func(line string) bool { return strings.HasPrefix(line, remarkPrefix+"?") })
	if remark != "" {
		lines = append(lines, remarkPrefix+remark)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// WithTags returns a game's tags with a review's in place of an earlier one's. An empty review adds none.
func WithTags(g record.Game, seats [2]Summary, network string) []record.Tag {
	tags := g.Tags
	for seat, summary := range seats {
		text := ""
		if accuracy := summary.Accuracy(); accuracy != nil {
			text = fmt.Sprintf("%.1f", *accuracy)
		}
		tags = withTag(tags, record.PlayerTags(g.Name())[seat]+"Accuracy", text)
	}
	return withTag(tags, networkTag, network)
}

// withTag replaces a tag, or removes it if the value is "".
func withTag(tags []record.Tag, name, value string) []record.Tag {
	tags = slices.DeleteFunc(slices.Clone(tags), func(t record.Tag) bool { return t.Name == name })
	if value != "" {
		tags = append(tags, record.Tag{Name: name, Value: value})
	}
	return tags
}

// BetterLine returns the variation for a marked move, unless one of those that the move has already begins with it.
// The line stops before a move that turns a piece over, since nobody knows what that would show.
func (j Judgement) BetterLine(before game.State, n record.Notation, existing []record.Line) (line record.Line, due bool) {
	if j.Mark() == "" {
		return line, false
	}
	for s, m := range Shown(before, j.Best.Moves) {
		s.Play(m)
		if s.Mover() != game.Chance {
			line.Moves = append(line.Moves, m)
		}
		s.Undo()
	}
	line.Comments = map[int]string{1: wordingOf(n).variation}
	covers := func(other record.Line) bool {
		return slices.Equal(other.Moves[:min(len(other.Moves), len(line.Moves))], line.Moves)
	}
	return line, len(line.Moves) > 0 && !slices.ContainsFunc(existing, covers)
}

// IsBetterLine reports whether a variation is a review's, to which nobody has added anything.
func IsBetterLine(l record.Line) bool {
	isOwn := l.Comments[1] == english.variation || l.Comments[1] == chinese.variation
	return isOwn && len(l.Comments) == 1 && len(l.Signs)+len(l.Variations) == 0 && len(l.Moves) <= linePlies
}
