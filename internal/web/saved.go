package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"chuhe/data/record"
	"chuhe/game"
)

// savedVersion is that of a savedGame. The first stated none.
const savedVersion = 2

// A savedGame is all that there is to a game. The browser stores it, and any server can open it again.
type savedGame struct {
	Version int   `json:"version"`
	Setup   setup `json:"setup"`
	// Record is the game in PGN, as the Save button writes it.
	Record string `json:"record"`
	// Notes are keyed by their plies' places in [node.all], where the root has 0.
	Notes map[int]notes `json:"notes,omitempty"`
	Flaws []problem     `json:"flaws,omitempty"`
}

func (t *table) save() (*savedGame, error) {
	pgn, err := t.pgn()
	saved := &savedGame{savedVersion, t.setup, pgn, map[int]notes{}, t.flaws}
	place := 0
	for p := range t.root.all() {
		if p.notes != (notes{}) {
			saved.Notes[place] = p.notes
		}
		place++
	}
	return saved, err
}

// A restoreRequest is a saved game, and where its player left it.
type restoreRequest struct {
	savedGame
	Path    []int      `json:"path"`
	Seconds [2]float64 `json:"seconds"`
	// PlayFrom asks for a new game that begins with so many plies of the line.
	PlayFrom *int `json:"playFrom"`

	// Only the first version has these. Tried is the PGN of a line that was being tried in place of the game's.
	Tried   string `json:"tried"`
	Warning string `json:"warning"`
}

// restore opens a saved game. It needs no run: the opponent is looked for only when it must move.
func (s *site) restore(w http.ResponseWriter, r *http.Request) (any, error) {
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	var o restoreRequest
	if err := readJSONWithin(w, r, &o, maxSavedBytes); o.Version > savedVersion {
		return nil, refuse(http.StatusBadRequest, "newerVersion", "this game was saved by a newer version of Chuhe")
	} else if err != nil {
		return nil, err
	}
	var t *table
	if o.PlayFrom != nil {
		t, err = s.playFrom(o)
	} else if t, err = o.open(s.now()); err == nil && t.setup.Network != "" {
		// A live run may thin the opponent out later, so it is loaded now if it can be.
		_ = s.seatOpponent(t)
	}
	if err != nil {
		return nil, err
	}
	return s.admit(r.Context(), t)
}

func readSaved(pgn string) (record.Game, error) {
	for g, err := range record.Read(strings.NewReader(pgn), "the saved game") {
		return g, err
	}
	return record.Game{}, errors.New("there is no game to restore")
}

func (o restoreRequest) open(now time.Time) (*table, error) {
	r, err := readSaved(o.Record)
	if err != nil {
		return nil, err
	}
	o.Setup.Game, o.Setup.FEN = r.Name(), r.Start
	t, err := o.Setup.newTable()
	if err != nil {
		return nil, err
	}
	if o.Version == savedVersion {
		// The notes say where the game ended.
		r.Result = game.Ongoing
	}
	if err := t.load(r); err != nil {
		return nil, err
	}
	var left [2]time.Duration
	for seat, seconds := range o.Seconds {
		left[seat] = time.Duration(min(max(seconds, 0), maxPlies*maxClockSeconds) * float64(time.Second))
	}
	if o.Version < savedVersion {
		err = t.migrate(o, left)
	} else {
		err = t.takeNotes(o.savedGame)
	}
	if err != nil {
		return nil, err
	}
	t.forgetAdditions()
	if t.setup.Study && o.Path != nil {
		// A path that does not fit leaves the main line in view.
		_ = t.selectLine(tableRequest{Path: o.Path})
	}
	t.clock.set(left)
	t.resumeClock(now)
	return t, nil
}

func (t *table) takeNotes(saved savedGame) error {
	t.flaws = saved.Flaws
	place := 0
	for p := range t.root.all() {
		p.notes = saved.Notes[place]
		place++
	}
	return checkNotes(t.root, t.start.Clone())
}

// migrate takes what the first version had in place of notes and variations. It kept only the present clocks.
func (t *table) migrate(o restoreRequest, left [2]time.Duration) error {
	if o.Warning != "" {
		t.flaws = []problem{problemOf(errors.New(o.Warning))}
	}
	if stated := t.last().Ending; stated != nil && !t.setup.Study {
		stated.Reason = tagValue(t.tags, terminationTag)
	}
	for _, p := range t.plies {
		p.Clocks = left
	}
	if o.Tried == "" || !t.setup.Study {
		return nil
	}
	tried, err := readSaved(o.Tried)
	if err != nil {
		return err
	}
	return tried.MainLine().Walk(t.start.Clone(), func(before int, moves []game.Move) error {
		if before < len(t.plies) && slices.Equal(t.plies[before].moves, moves) {
			return nil
		}
		if before >= maxPlies {
			return errTooLong
		}
		t.branch(before, &node{moves: moves})
		return nil
	})
}

// playFrom begins a game with the first plies of a saved one.
func (s *site) playFrom(o restoreRequest) (*table, error) {
	u := o.Setup
	o.Setup = setup{Study: true}
	study, err := o.open(s.now())
	if err != nil {
		return nil, err
	}
	if err := study.checkPly(*o.PlayFrom); err != nil {
		return nil, fmt.Errorf("playFrom: %w", err)
	}
	u.Game, u.FEN = study.game.Name(), study.setup.FEN
	t, err := s.setUp(u)
	if err != nil {
		return nil, err
	}
	for _, p := range study.plies[:*o.PlayFrom] {
		copied := &node{moves: p.moves, notes: notes{Clocks: cmp.Or(t.clock, new(clock)).banked}}
		t.last().children = []*node{copied}
		t.plies = append(t.plies, copied)
	}
	return t, nil
}
