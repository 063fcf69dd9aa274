package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
)

// A recordFile is an upload, which the tables of its games share.
type recordFile struct {
	name  string
	body  []byte
	games []listedGame
}

// A listedGame is enough of a game to choose it by.
type listedGame struct {
	Title  string `json:"title"`
	Result string `json:"result"`
	Flawed bool   `json:"flawed,omitempty"`
}

func listed(g record.Game, flaw error) listedGame {
	seats := record.PlayerTags(g.Name())
	title := strings.Trim(tagValue(g.Tags, seats[0])+" – "+tagValue(g.Tags, seats[1]), " –")
	return listedGame{fmt.Sprintf("%.80s", cmp.Or(title, tagValue(g.Tags, "Title"), tagValue(g.Tags, "Event"))), g.Result.String(), flaw != nil}
}

// openRecord opens one game of an uploaded file: the one that is asked for, or else the first that can be shown.
func (s *site) openRecord(w http.ResponseWriter, r *http.Request) (any, error) {
	number, err := count("number", r.URL.Query().Get("number"))
	if err != nil {
		return nil, err
	}
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	file := &recordFile{name: cmp.Or(r.URL.Query().Get("name"), "the record")}
	if file.body, err = readBody(w, r, maxRecordBytes); err != nil {
		return nil, err
	}
	var failure error
	for g, flaw := range record.Read(bytes.NewReader(file.body), file.name) {
		if file.games = append(file.games, listed(g, flaw)); number == 0 {
			_, err := studyOfFlawed(g, flaw)
			if failure = cmp.Or(failure, err); err == nil {
				number = len(file.games)
			}
		}
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
	}
	if number == 0 {
		return nil, failure
	}
	return s.openFromFile(r.Context(), file, number)
}

// openSibling opens another game of the file that a table came from.
func (s *site) openSibling(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	number, err := count("the game's number", r.PathValue("number"))
	if err != nil || t.file == nil {
		return nil, cmp.Or(err, errors.New("this game is not from a file"))
	}
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	return s.openFromFile(r.Context(), t.file, number)
}

func (s *site) listSiblings(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.readTableRequest(w, r)
	if err != nil || t.file == nil {
		return []listedGame{}, err
	}
	return t.file.games, nil
}

func (s *site) openFromFile(ctx context.Context, file *recordFile, number int) (any, error) {
	seen := 0
	for g, flaw := range record.Read(bytes.NewReader(file.body), file.name) {
		if seen++; seen == number {
			t, err := studyOfFlawed(g, flaw)
			if err != nil {
				return nil, err
			}
			t.file, t.number = file, number
			return s.admit(ctx, t)
		}
	}
	return nil, fmt.Errorf("%s has no game %d: it holds %d", file.name, number, seen)
}

// studyOfFlawed opens a game as far as it is legal, unless nothing of it is.
func studyOfFlawed(g record.Game, flaw error) (*table, error) {
	t, err := studyOfRecord(g)
	switch {
	case err != nil || flaw != nil && len(g.Moves) == 0:
		return nil, cmp.Or(flaw, err)
	case flaw != nil:
		t.warning = flaw.Error()
	default:
		for _, doubt := range g.Doubts {
			t.warning += doubt.Error() + ". "
		}
	}
	return t, nil
}

func studyOfRecord(r record.Game) (*table, error) {
	g, err := all.Find(r.Name(), game.Rules{})
	if err != nil {
		return nil, err
	}
	return newStudy(g, r)
}

// newStudy returns a table that holds a record, whose moves must be legal.
func newStudy(g game.Game, r record.Game) (*table, error) {
	t, err := newTable(g, r.Start)
	if err != nil {
		return nil, err
	}
	s, first := t.start.Clone(), 0
	for i, m := range r.Moves {
		s.Play(m)
		if s.Mover() != game.Chance {
			t.plies = append(t.plies, ply{moves: r.Moves[first : i+1], comment: r.Comments[len(t.plies)+1]})
			first = i + 1
		}
	}
	if len(t.plies) > maxPlies {
		return nil, fmt.Errorf("the game has %d plies, and the page shows at most %d", len(t.plies), maxPlies)
	}
	t.setup = setup{Game: g.Name(), Study: true}
	t.study, t.verdict, t.tags, t.preface = true, game.Judge(s), r.Tags, r.Comments[0]
	if r.Result != game.Ongoing && r.Result != t.verdict.Result {
		t.verdict = game.Verdict{Result: r.Result}
	}
	return t, nil
}
