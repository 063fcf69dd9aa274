package review

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/search"
)

// linePlies is as much of a line as is worth showing.
const linePlies = 8

// A Report is a game with a judgement of each ply.
type Report struct {
	Game       record.Game
	Plies      []Ply
	Judgements []Judgement
	// Network names the one that judged.
	Network string
}

// Summaries returns how each seat played.
func (r Report) Summaries() (seats [2]Summary) {
	for i, p := range r.Plies {
		seats[p.Before.Mover()].Add(r.Judgements[i])
	}
	return seats
}

// Shown yields each move of the start of a line with the state before it, up to the first thing that chance decides.
func Shown(from game.State, moves []game.Move) iter.Seq2[game.State, game.Move] {
	return func(yield func(game.State, game.Move) bool) {
		s := from.Clone()
		for _, m := range moves[:min(len(moves), linePlies)] {
			if s.Mover() == game.Chance || !yield(s, m) {
				return
			}
			s.Play(m)
		}
	}
}

// LineText writes what is shown of a line. ICCS is in the short form, h2e2.
func LineText(from game.State, moves []game.Move, n record.Notation) (texts []string) {
	for s, m := range Shown(from, moves) {
		text := s.MoveText(m)
		if p, ok := s.(*xiangqi.Position); ok && n != record.ICCS {
			text = n.MoveText(p, m)
		}
		texts = append(texts, text)
	}
	return texts
}

// A wording is a language's texts.
type wording struct {
	marks                           map[Mark]string
	change, exactChange, mate, best string
	// results are a loss, a draw and a win.
	results [3]string
	// variation is the comment on a better line.
	variation string
}

var (
	english = wording{
		marks:  map[Mark]string{Inaccuracy: "?! Inaccuracy", Mistake: "? Mistake", Blunder: "?? Blunder"},
		change: "%s: %.0f%% to %.0f%%.", exactChange: "%s: the exact result falls from %s to %s.", mate: " Missed mate in %d.", best: " Better: %s",
		results: [3]string{"a loss", "a draw", "a win"}, variation: "Better, says Chuhe.",
	}
	chinese = wording{
		marks:  map[Mark]string{Inaccuracy: "?! 缓着", Mistake: "? 错着", Blunder: "?? 败着"},
		change: "%s：期望得分由 %.0f%% 降至 %.0f%%。", exactChange: "%s：确切结果由%s变为%s。", mate: "漏算 %d 步杀。", best: "应走：%s",
		results: [3]string{"负", "和", "胜"}, variation: "楚河推荐。",
	}
)

func wordingOf(n record.Notation) wording {
	if n == record.Chinese {
		return chinese
	}
	return english
}

// Remark explains the mark, in Chinese if the notation is. It is "" for a move without one.
func (j Judgement) Remark(before game.State, n record.Notation) string {
	w := wordingOf(n)
	if j.Mark() == "" {
		return ""
	}
	text := fmt.Sprintf(w.change, w.marks[j.Mark()], 100*Expected(j.Best), 100*Expected(j.Played))
	if j.Exact() {
		result := func(l search.Line) string { return w.results[1+cmp.Compare(l.Value, 0)] }
		text = fmt.Sprintf(w.exactChange, w.marks[j.Mark()], result(j.Best), result(j.Played))
	}
	if moves := j.MissedMate(); moves > 0 {
		text += fmt.Sprintf(w.mate, moves)
	}
	return text + fmt.Sprintf(w.best, strings.Join(LineText(before, j.Best.Moves, n), " "))
}

// Rounded keeps the digits of a score that mean something.
func Rounded(score float64) float64 { return math.Round(1000*score) / 1000 }
