package web

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
)

// openRecord opens one game of an uploaded file. A flawed game opens as far as it is legal.
func (s *site) openRecord(w http.ResponseWriter, r *http.Request) (any, error) {
	number, err := count("number", r.URL.Query().Get("number"))
	if err != nil {
		return nil, err
	}
	release, err := s.claimSlot(r.Context())
	if err != nil {
		return nil, err
	}
	defer release()
	body, err := readBody(w, r, maxRecordBytes)
	if err != nil {
		return nil, err
	}
	var chosen record.Game
	var flaw error
	games, number, name := 0, max(number, 1), cmp.Or(r.URL.Query().Get("name"), "the record")
	for g, err := range record.Read(bytes.NewReader(body), name) {
		if games++; games == number {
			chosen, flaw = g, err
		}
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
	}
	if number > games {
		return nil, fmt.Errorf("%s has no game %d: it holds %d", name, number, games)
	}
	if flaw != nil && len(chosen.Moves) == 0 && games == 1 {
		return nil, flaw
	}
	t, err := studyOfRecord(chosen)
	if err != nil {
		return nil, cmp.Or(flaw, err)
	}
	v := s.admit(t)
	if v.Games = games; flaw != nil {
		v.Warning = flaw.Error()
	}
	return v, nil
}

func studyOfRecord(g record.Game) (*table, error) {
	rules, err := all.Find(g.Name(), game.Rules{})
	if err != nil {
		return nil, err
	}
	t, err := newStudy(rules, g.Start, g.Moves, g.Result)
	if err != nil {
		return nil, err
	}
	t.tags, t.preface = g.Tags, g.Comments[0]
	for i := range t.plies {
		t.plies[i].comment = g.Comments[i+1]
	}
	return t, nil
}

// newStudy returns a table that holds legal moves, and the result that they are said to have had.
func newStudy(rules game.Game, fen string, moves []game.Move, result game.Result) (*table, error) {
	t, err := newTable(rules, fen)
	if err != nil {
		return nil, err
	}
	s, first := t.start.Clone(), 0
	for i, m := range moves {
		if s.Play(m); s.Mover() != game.Chance {
			t.plies, first = append(t.plies, ply{moves: moves[first : i+1]}), i+1
		}
	}
	if len(t.plies) > maxPlies {
		return nil, fmt.Errorf("the game has %d plies, and the page shows at most %d", len(t.plies), maxPlies)
	}
	if t.study, t.verdict = true, game.Judge(s); result != game.Ongoing && result != t.verdict.Result {
		t.verdict = game.Verdict{Result: result}
	}
	return t, nil
}

func (s *site) savePGN(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.tableOrder(w, r)
	if err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", "application/x-chess-pgn; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+t.rules.Name()+`.pgn"`)
	return nil, record.WritePGN(w, t.record(), record.ICCS)
}

// record returns the game as the browser knows it.
func (t *table) record() record.Game {
	t.Lock()
	defer t.Unlock()
	g := record.Game{Tags: slices.Clone(t.tags), Start: t.start.FEN(), Result: t.verdict.Result, Comments: map[int]string{0: t.preface}}
	g.SetGame(t.rules.Name())
	_, g.Moves = t.shownAfter(len(t.plies))
	for i, p := range t.plies {
		g.Comments[i+1] = p.comment
	}
	if t.verdict.Reason != "" && !slices.ContainsFunc(g.Tags, func(tag record.Tag) bool { return tag.Name == "Termination" }) {
		g.Tags = append(g.Tags, record.Tag{Name: "Termination", Value: t.verdict.Reason})
	}
	return g
}
