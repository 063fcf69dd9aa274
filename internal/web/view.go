package web

import (
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"chuhe/data/record"
	"chuhe/game"
)

// A view is what the browser may know of a table. Keep it in step with static/types.d.ts.
type view struct {
	ID   string `json:"id"`
	Game string `json:"game"`
	// Frames are the positions of the line in view, and Path is its place in the Tree.
	Frames []frame       `json:"frames"`
	Path   []int         `json:"path"`
	Tree   []outlinedPly `json:"tree"`
	// FirstMove is the number of the game's first move.
	FirstMove int  `json:"firstMove"`
	Study     bool `json:"study"`
	// Network names the opponent, as a request would. NetworkSeat is −1 where only people play.
	Network     string       `json:"network,omitempty"`
	NetworkSeat int          `json:"networkSeat"`
	Level       int          `json:"level,omitempty"`
	Names       [2]string    `json:"names"`
	Tags        []record.Tag `json:"tags,omitempty"`
	Result      string       `json:"result"`
	Reason      string       `json:"reason"`
	CanTakeBack bool         `json:"canTakeBack"`
	Clock       *clockView   `json:"clock,omitempty"`
	Warnings    []problem    `json:"warnings,omitempty"`
	// Accuracy is by seat, once one network has reviewed every move.
	Accuracy []*float64 `json:"accuracy,omitempty"`
	// Saved is missing if the request has changed nothing in it.
	Saved *savedGame `json:"saved,omitempty"`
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
	// Choices counts the plies that the tree has from here.
	Choices int `json:"choices"`
	// Last is the ply that led here.
	Last    *plyName       `json:"last,omitempty"`
	Comment string         `json:"comment,omitempty"`
	Review  *verdictOnMove `json:"review,omitempty"`
	// Value is the first seat's chance to win less its chance to lose.
	Value     *float32     `json:"value,omitempty"`
	Preferred []preference `json:"preferred,omitempty"`
}

// A plyName is a move with what came of it.
type plyName struct {
	moveName
	// Revealed has the letters of the pieces that the move showed, and Captured that of the one that it took.
	Revealed string   `json:"revealed,omitempty"`
	Captured string   `json:"captured,omitempty"`
	Signs    []string `json:"signs,omitempty"`
}

type preference struct {
	moveName
	Share float32 `json:"share"`
}

func (t *table) savedView(now time.Time) (v *view, err error) {
	v = t.view(now)
	v.Saved, err = t.save()
	return v, err
}

func (t *table) view(now time.Time) *view {
	verdict := t.verdict()
	v := &view{
		ID: t.id, Game: t.game.Name(), Frames: t.frames(), Path: t.path(), Tree: t.outline(), Study: t.setup.Study, NetworkSeat: -1,
		Tags: t.tags, Result: verdict.Result.String(), Reason: verdict.Reason, CanTakeBack: t.canTakeBack(), Warnings: slices.Clip(t.flaws),
	}
	v.FirstMove, _ = record.NumberingFrom(t.start).Of(0)
	for seat, name := range record.PlayerTags(v.Game) {
		v.Names[seat] = tagValue(t.tags, name)
	}
	if t.setup.Network != "" {
		v.NetworkSeat, v.Level, v.Network = int(t.setup.Seat.Other()), t.setup.Level, t.setup.Network
	}
	if stated := t.last().Ending; stated != nil && stated.Result != verdict.Result {
		v.Warnings = append(v.Warnings, problemOf(refuse(http.StatusOK, "wrongResult", "the record's result is %v, but on the board it is %v", stated.Result, verdict.Result)))
	}
	if seats, network := t.summary(t.plies); network != "" {
		v.Accuracy = []*float64{seats[0].Accuracy(), seats[1].Accuracy()}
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
	f.Comment, f.Choices = t.root.comment, len(t.root.children)
	for _, p := range t.plies {
		if t.setup.Study {
			f.Legal = legalMoves(s)
		}
		if p.Search != nil {
			f.addSearch(s, p.Search)
		}
		frames = append(frames, f)
		verdict := verdictOf(s, p.Review)
		name := t.playNamed(s, f, p)
		f = frameOf(s)
		f.Last, f.Comment, f.Review, f.Choices = &name, p.comment, verdict, len(p.children)
	}
	if t.setup.Study || !t.verdict().Over() && !t.networkPlays(s.Mover()) {
		f.Legal = legalMoves(s)
	}
	return append(frames, f)
}

// playNamed plays a ply as the browser may know it on s, whose frame is before.
func (t *table) playNamed(s game.State, before frame, p *node) plyName {
	name := plyName{moveName: nameOf(s, p.moves[0]), Signs: p.signs}
	s.Play(p.moves[0])
	for _, outcome := range p.moves[1:] {
		outcome = t.shown(s, outcome)
		name.Revealed += s.MoveText(outcome)
		s.Play(outcome)
	}
	name.Captured = before.victim(name.Squares, name.Revealed)
	return name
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

// letterOn returns "" for a square beyond the board's last rank or file.
func (f *frame) letterOn(square string) string {
	file, row := int(square[0]-'a'), len(f.Rows)-1-int(square[1]-'0')
	if row < 0 || file >= len(f.Rows[row]) {
		return ""
	}
	return f.Rows[row][file : file+1]
}

// victim returns the letter of what a move from f takes. A covered piece is named
// by the last reveal if that is of its colour, and otherwise stays covered.
func (f *frame) victim(squares, reveals string) string {
	target := rune(f.letterOn(squares[2:])[0])
	if target == '.' || squares[:2] == squares[2:] {
		return ""
	}
	if n := len(reveals); unicode.ToLower(target) == 'x' && n > 0 && unicode.IsUpper(rune(reveals[n-1])) == unicode.IsUpper(target) {
		return reveals[n-1:]
	}
	return string(target)
}

func (f *frame) addSearch(s game.State, searched *searchNote) {
	f.Value = new(searched.Value)
	if f.Mover == game.Second {
		*f.Value = -searched.Value
	}
	for _, p := range searched.Preferred {
		f.Preferred = append(f.Preferred, preference{nameOf(s, p.Move), p.Share})
	}
}
