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

// A view is what the browser may know of a table. Keep it in step with static/types.d.ts.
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
	// Games counts those of the file that was opened, Number is this one's, and Warning is a flaw in it.
	Games   int    `json:"games,omitempty"`
	Number  int    `json:"number,omitempty"`
	Warning string `json:"warning,omitempty"`
	// Network names the opponent, as a request would.
	Network string `json:"network,omitempty"`
	// Accuracy is by seat, once every move is reviewed.
	Accuracy []*float64 `json:"accuracy,omitempty"`
	Memento  memento    `json:"memento"`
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
	// Last is the move that led here, and Captured is the letter of what it took.
	Last     *moveName `json:"last,omitempty"`
	Captured string    `json:"captured,omitempty"`
	Comment  string    `json:"comment,omitempty"`
	// Revealed has the letters of the pieces that the move showed.
	Revealed string `json:"revealed,omitempty"`
	// Tried marks a move that is not the record's.
	Tried  bool           `json:"tried,omitempty"`
	Review *verdictOnMove `json:"review,omitempty"`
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
		ID: t.id, Game: t.game.Name(), Frames: t.frames(), Study: t.study, NetworkSeat: -1, Tags: t.tags,
		Result: t.verdict.Result.String(), Reason: t.verdict.Reason, CanTakeBack: t.canTakeBack(), Warning: t.warning, Memento: t.memento(now),
	}
	for seat, name := range record.PlayerTags(v.Game) {
		v.Names[seat] = tagValue(t.tags, name)
	}
	if t.opponent != nil {
		v.NetworkSeat, v.Level, v.Network = int(t.opponent.seat), t.opponent.level, t.opponent.name
	}
	if t.file != nil {
		v.Games, v.Number = len(t.file.games), t.number
	}
	if report, whole := t.report(t.line); whole {
		for _, summary := range report.Summaries() {
			v.Accuracy = append(v.Accuracy, summary.Accuracy())
		}
	}
	if c := t.clock; c != nil {
		v.Clock = &clockView{v.Memento.Seconds, c.running}
	}
	return v
}

func (t *table) frames() []frame {
	s := t.start.Clone()
	frames := make([]frame, 0, len(t.plies)+1)
	f := frameOf(s)
	f.Comment = t.preface
	for i, p := range t.plies {
		if t.study {
			f.Legal = legalMoves(s)
		}
		if p.searched != nil {
			f.addSearch(s, p.searched)
		}
		frames = append(frames, f)
		name, reveals, verdict := nameOf(s, p.moves[0]), "", verdictOf(s, p.judged)
		s.Play(p.moves[0])
		for _, outcome := range p.moves[1:] {
			outcome = t.shown(s, outcome)
			reveals += s.MoveText(outcome)
			s.Play(outcome)
		}
		captured := f.victim(name.Squares, reveals)
		f = frameOf(s)
		f.Last, f.Captured, f.Comment = &name, captured, p.comment
		f.Revealed, f.Review, f.Tried = reveals, verdict, t.aside != nil && i >= t.triedFrom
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

func (f *frame) addSearch(s game.State, searched *data.Ply) {
	f.Value = new(searched.Value)
	if f.Mover == game.Second {
		*f.Value = -searched.Value
	}
	for i, m := range searched.Policy.Moves[:min(searched.Policy.Len, preferredMoves)] {
		f.Preferred = append(f.Preferred, preference{nameOf(s, m), searched.Policy.Probability(i)})
	}
}
