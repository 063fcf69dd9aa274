package web

import (
	"strings"
	"time"
	"unicode"

	"chuhe/data"
	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// preferredMoves is how many of a stored policy's moves are shown.
const preferredMoves = 3

// A view is a table as the browser may know it. static/types.d.ts is its twin.
type view struct {
	ID     string  `json:"id"`
	Game   string  `json:"game"`
	Frames []frame `json:"frames"`
	Study  bool    `json:"study"`
	Level  int     `json:"level,omitempty"`
	// NetworkSeat is −1 where only people play.
	NetworkSeat int          `json:"networkSeat"`
	Names       [2]string    `json:"names"`
	Tags        []record.Tag `json:"tags,omitempty"`
	Result      string       `json:"result"`
	Reason      string       `json:"reason"`
	CanTakeBack bool         `json:"canTakeBack"`
	Clock       *clockView   `json:"clock,omitempty"`
	// Games counts those of the file that was opened, and Warning is a flaw in this one.
	Games   int    `json:"games,omitempty"`
	Warning string `json:"warning,omitempty"`
}

type clockView struct {
	Seconds [2]float64 `json:"seconds"`
	Running bool       `json:"running"`
}

// A frame is the position after some plies.
type frame struct {
	FEN string `json:"fen"`
	// Rows go from the highest rank down, with a dot for an empty square.
	Rows  []string  `json:"rows"`
	Mover game.Seat `json:"mover"`
	// RedSeat is −1 until play decides it.
	RedSeat int      `json:"redSeat"`
	Check   bool     `json:"check,omitempty"`
	Legal   []string `json:"legal,omitempty"`
	// Last led here, and Captured is the letter of what it took.
	Last     *moveName `json:"last,omitempty"`
	Captured string    `json:"captured,omitempty"`
	Comment  string    `json:"comment,omitempty"`
	// Value is the first seat's chance to win less its chance to lose.
	Value     *float32     `json:"value,omitempty"`
	Preferred []preference `json:"preferred,omitempty"`
}

// A moveName is a move as squares, and as it is written in each language.
type moveName struct {
	Squares string `json:"squares"`
	English string `json:"en"`
	Chinese string `json:"zh"`
}

type preference struct {
	moveName
	Share float32 `json:"share"`
}

func nameOf(s game.State, m game.Move) moveName {
	squares := s.MoveText(m)
	if p, ok := s.(*xiangqi.Position); ok {
		return moveName{squares, record.WXF.MoveText(p, m), record.Chinese.MoveText(p, m)}
	}
	text := squares[:2]
	if to := squares[2:]; to != text {
		text += "-" + to
	}
	return moveName{squares, text, text}
}

func (t *table) view(now time.Time) *view {
	v := &view{
		ID: t.id, Game: t.rules.Name(), Frames: t.frames(), Study: t.study, NetworkSeat: -1, Tags: t.tags,
		Result: t.verdict.Result.String(), Reason: t.verdict.Reason, CanTakeBack: t.canTakeBack(),
	}
	for seat, name := range record.PlayerTags(v.Game) {
		for _, tag := range t.tags {
			if tag.Name == name {
				v.Names[seat] = tag.Value
			}
		}
	}
	if t.opponent != nil {
		v.NetworkSeat, v.Level = int(t.opponent.seat), t.opponent.level
	}
	if c := t.clock; c != nil {
		v.Clock = &clockView{[2]float64{c.left(game.First, now).Seconds(), c.left(game.Second, now).Seconds()}, c.running}
	}
	return v
}

func (t *table) frames() []frame {
	s := t.start.Clone()
	frames := make([]frame, 0, len(t.plies)+1)
	f := frameOf(s)
	f.Comment = t.preface
	for _, p := range t.plies {
		if t.study {
			f.Legal = legalMoves(s)
		}
		if p.thought != nil {
			f.addThought(s, p.thought)
		}
		frames = append(frames, f)
		name, reveals := nameOf(s, p.moves[0]), ""
		s.Play(p.moves[0])
		for _, outcome := range p.moves[1:] {
			outcome = t.shown(s, outcome)
			reveals += s.MoveText(outcome)
			s.Play(outcome)
		}
		captured := f.victim(name.Squares, reveals)
		f = frameOf(s)
		f.Last, f.Captured, f.Comment = &name, captured, p.comment
	}
	if t.study || !t.verdict.Over() && !t.networkPlays(s.Mover()) {
		f.Legal = legalMoves(s)
	}
	return append(frames, f)
}

func frameOf(s game.State) frame {
	f := frame{FEN: s.FEN(), Mover: s.Mover(), RedSeat: int(game.RedSeat(s))}
	fields := strings.Fields(f.FEN)
	if fields[1] == "-" {
		f.RedSeat = -1
	}
	for rank := range strings.SplitSeq(fields[0], "/") {
		var row strings.Builder
		for _, letter := range rank {
			if unicode.IsDigit(letter) {
				row.WriteString(strings.Repeat(".", int(letter-'0')))
			} else {
				row.WriteRune(letter)
			}
		}
		f.Rows = append(f.Rows, row.String())
	}
	if king, ok := s.(interface{ InCheck() bool }); ok {
		f.Check = king.InCheck()
	}
	return f
}

func legalMoves(s game.State) (texts []string) {
	if !game.Judge(s).Over() {
		for _, m := range s.AppendMoves(nil) {
			texts = append(texts, s.MoveText(m))
		}
	}
	return texts
}

// victim returns the letter of what a move from f takes. A covered piece is named
// by the last reveal if that is of its colour, and otherwise stays covered.
func (f *frame) victim(squares, reveals string) string {
	target := rune(f.Rows[len(f.Rows)-1-int(squares[3]-'0')][squares[2]-'a'])
	if target == '.' || squares[:2] == squares[2:] {
		return ""
	}
	if n := len(reveals); unicode.ToLower(target) == 'x' && n > 0 && unicode.IsUpper(rune(reveals[n-1])) == unicode.IsUpper(target) {
		return reveals[n-1:]
	}
	return string(target)
}

func (f *frame) addThought(s game.State, thought *data.Ply) {
	f.Value = new(thought.Value)
	if f.Mover == game.Second {
		*f.Value = -thought.Value
	}
	for i, m := range thought.Policy.Moves[:min(thought.Policy.Len, preferredMoves)] {
		f.Preferred = append(f.Preferred, preference{nameOf(s, m), thought.Policy.Probability(i)})
	}
}
