package web

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
)

// An openedFile is one game of a file. Unless that game was asked for, it also lists them all.
type openedFile struct {
	View   *view        `json:"view"`
	Number int          `json:"number"`
	Games  []listedGame `json:"games,omitempty"`
}

// A listedGame is enough of a game to find it by.
type listedGame struct {
	Players [2]string `json:"players"`
	Title   string    `json:"title"`
	Event   string    `json:"event"`
	Date    string    `json:"date"`
	Result  string    `json:"result"`
	Flawed  bool      `json:"flawed,omitempty"`
}

// maxListed is more games than fit in a file with a few tags and moves each.
const maxListed = 200_000

func listed(g record.Game, flaw error) listedGame {
	tag := func(name string) string { return fmt.Sprintf("%.120s", tagValue(g.Tags, name)) }
	seats := record.PlayerTags(g.Name())
	return listedGame{[2]string{tag(seats[0]), tag(seats[1])}, tag("Title"), tag("Event"), tag("Date"), g.Result.String(), flaw != nil}
}

// openRecord opens one game of an uploaded file: the one that is asked for, or else the first that can be shown.
func (s *site) openRecord(w http.ResponseWriter, r *http.Request) (any, error) {
	wanted, err := count("number", r.URL.Query().Get("number"))
	if err != nil {
		return nil, err
	}
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	body, err := readBody(w, r, maxRecordBytes)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(r.URL.Query().Get("name"), "the record")
	var file openedFile
	var t *table
	var failure error
	for g, flaw := range record.Read(bytes.NewReader(body), name) {
		if file.Games = append(file.Games, listed(g, flaw)); len(file.Games) > maxListed {
			return nil, refuse(http.StatusBadRequest, "tooManyGames", "%s is past the page's limit of %d games", name, maxListed)
		}
		if t == nil && len(file.Games) >= wanted {
			t, err = studyOfFlawed(g, flaw)
			failure, file.Number = cmp.Or(failure, err), len(file.Games)
		}
		if len(file.Games) == wanted || r.Context().Err() != nil {
			file.Games = nil
			break
		}
	}
	if t == nil {
		return nil, cmp.Or(failure, refuse(http.StatusBadRequest, "noSuchGame", "the file has no game %d", wanted))
	}
	file.View, err = s.admit(r.Context(), t)
	return file, err
}

// studyOfFlawed opens a game as far as it is legal, unless nothing of it is.
func studyOfFlawed(r record.Game, flaw error) (*table, error) {
	if flaw != nil && len(r.Moves) == 0 {
		return nil, flaw
	}
	g, err := all.Find(r.Name(), game.Rules{})
	if err != nil {
		return nil, err
	}
	if flaw != nil {
		r.Doubts = append([]error{flaw}, r.Doubts...)
	}
	t, err := newStudy(g, r)
	if err != nil {
		return nil, err
	}
	for _, doubt := range r.Doubts {
		t.flaws = append(t.flaws, problemOf(doubt))
	}
	return t, nil
}
