package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"chuhe/data/record"
	"chuhe/game"
)

// A memento is all that the browser needs to save a game, or to have it back from a server that has forgotten it.
type memento struct {
	Setup setup `json:"setup"`
	// Record is the game in PGN, and Tried the line that is being tried in its place.
	Record  string     `json:"record"`
	Tried   string     `json:"tried,omitempty"`
	Seconds [2]float64 `json:"seconds"`
	Warning string     `json:"warning,omitempty"`
	// PlayFrom asks for a new game that begins with so many of the plies.
	PlayFrom *int `json:"playFrom,omitempty"`
}

func (t *table) memento(now time.Time) memento {
	m := memento{Setup: t.setup, Record: t.pgn(t.line, t.tags), Warning: t.warning}
	if t.aside != nil {
		m.Record, m.Tried = t.pgn(*t.aside, t.tags), t.triedPGN()
	}
	if c := t.clock; c != nil {
		m.Seconds = [2]float64{c.left(game.First, now).Seconds(), c.left(game.Second, now).Seconds()}
	}
	return m
}

// triedPGN has no players and no result, since nobody played that game.
func (t *table) triedPGN() string {
	tried := line{plies: slices.Clone(t.plies)}
	tried.plies[t.triedFrom].comment = "This move and those after it were tried in analysis."
	return t.pgn(tried, []record.Tag{{Name: "Event", Value: "Analysis"}})
}

// pgn writes a line as the browser knows it.
func (t *table) pgn(l line, tags []record.Tag) string {
	g := record.Game{Tags: slices.Clone(tags), Start: t.start.FEN(), Result: l.verdict.Result, Comments: map[int]string{0: t.preface}}
	g.SetGame(t.game.Name())
	_, g.Moves = t.shownOf(l.plies)
	for i, p := range l.plies {
		g.Comments[i+1] = p.comment
	}
	if l.verdict.Reason != "" && tagValue(tags, "Termination") == "" {
		g.Tags = append(g.Tags, record.Tag{Name: "Termination", Value: l.verdict.Reason})
	}
	var text strings.Builder
	_ = record.WritePGN(&text, t.withReview(g, l), record.ICCS) // the moves are legal
	return text.String()
}

func tagValue(tags []record.Tag, name string) string {
	if i := slices.IndexFunc(tags, func(tag record.Tag) bool { return tag.Name == name }); i >= 0 {
		return tags[i].Value
	}
	return ""
}

func (s *site) savePGN(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	t.Lock()
	m := t.memento(s.now())
	t.Unlock()
	w.Header().Set("Content-Type", "application/x-chess-pgn; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+t.game.Name()+`.pgn"`)
	_, err = io.WriteString(w, cmp.Or(m.Tried, m.Record))
	return nil, err
}

// restore opens a table from a memento.
func (s *site) restore(w http.ResponseWriter, r *http.Request) (any, error) {
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	var m memento
	if err := readJSONWithin(w, r, &m, 3*maxRecordBytes); err != nil {
		return nil, err
	}
	if m.PlayFrom != nil {
		m.Record = cmp.Or(m.Tried, m.Record)
	}
	kept, err := readKept(m.Record)
	if err != nil {
		return nil, err
	}
	m.Setup.Game, m.Setup.FEN = kept.game.Name(), kept.start.FEN()
	t, err := s.setUp(m.Setup)
	if err != nil {
		return nil, err
	}
	if m.PlayFrom != nil {
		err = t.beginWith(kept, *m.PlayFrom)
	} else {
		err = t.resumeFrom(kept, m, s.now())
	}
	if err != nil {
		return nil, err
	}
	return s.admit(r.Context(), t)
}

func readKept(pgn string) (*table, error) {
	for g, err := range record.Read(strings.NewReader(pgn), "the game") {
		if err != nil {
			return nil, err
		}
		return studyOfRecord(g)
	}
	return nil, errors.New("there is no game to restore")
}

func (t *table) beginWith(kept *table, plies int) error {
	if err := kept.checkPly(plies); err != nil {
		return err
	}
	for _, p := range kept.plies[:plies] {
		t.plies = append(t.plies, ply{moves: p.moves})
	}
	t.verdict = game.Judge(t.stateAfter(plies))
	t.noteClocks()
	return nil
}

// noteClocks gives plies whose times are unknown the present ones.
func (t *table) noteClocks() {
	for i := range t.plies {
		if t.clock != nil {
			t.plies[i].clocks = t.clock.banked
		}
	}
}

func (t *table) resumeFrom(kept *table, m memento, now time.Time) error {
	t.line, t.tags, t.preface, t.warning = kept.line, kept.tags, kept.preface, m.Warning
	if !t.study {
		// The game may go on, and end otherwise.
		t.verdict.Reason = cmp.Or(t.verdict.Reason, tagValue(t.tags, "Termination"))
		t.tags = slices.DeleteFunc(t.tags, func(tag record.Tag) bool { return tag.Name == "Termination" })
	}
	if t.clock != nil {
		var left [2]time.Duration
		for seat, seconds := range m.Seconds {
			left[seat] = time.Duration(min(max(seconds, 0), maxPlies*maxClockSeconds) * float64(time.Second))
		}
		t.clock.rewind(left, t.stateAfter(len(t.plies)).Mover(), len(t.plies) > 0 && !t.verdict.Over(), now)
		t.noteClocks()
	}
	if m.Tried == "" || !t.study {
		return nil
	}
	tried, err := readKept(m.Tried)
	if err != nil {
		return err
	}
	for t.triedFrom < min(len(t.plies), len(tried.plies)) && slices.Equal(t.plies[t.triedFrom].moves, tried.plies[t.triedFrom].moves) {
		t.triedFrom++
	}
	if t.triedFrom < len(tried.plies) && tried.start.FEN() == t.start.FEN() && tried.game.Name() == t.game.Name() {
		t.aside, t.line = new(t.line), tried.line
	}
	return nil
}
