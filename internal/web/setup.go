package web

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
)

const maxClockSeconds = 24 * 60 * 60

// A setup asks for a new table, and is part of its saved game.
type setup struct {
	Game  string     `json:"game"`
	Rules game.Rules `json:"rules,omitzero"`
	FEN   string     `json:"fen"`
	Study bool       `json:"study"`
	// Network is "" for two people. Otherwise Seat is the person's.
	Network string `json:"network"`
	// Checksum tells a run's network from that of the same generation in another run.
	Checksum  uint32    `json:"checksum,omitempty"`
	Seat      game.Seat `json:"seat"`
	Level     int       `json:"level"`
	Seconds   int       `json:"seconds"`
	Increment int       `json:"increment"`
}

func (u setup) validate() error {
	switch {
	case u.Seat > game.Second:
		return fmt.Errorf("seat is %d, not 0 or 1", u.Seat)
	case u.Network != "" && (u.Level < 1 || u.Level > len(levels)):
		return fmt.Errorf("level is %d, outside 1 to %d", u.Level, len(levels))
	case min(u.Seconds, u.Increment) < 0 || max(u.Seconds, u.Increment) > maxClockSeconds:
		return fmt.Errorf("seconds and increment must be from 0 to %d", maxClockSeconds)
	case u.Study && (u.Network != "" || u.Seconds > 0):
		return errors.New("a study has neither an opponent nor a clock")
	}
	return nil
}

// newTable returns a table with its first position and its clock.
func (u setup) newTable() (*table, error) {
	if err := u.validate(); err != nil {
		return nil, err
	}
	g, err := all.Find(u.Game, u.Rules)
	if err != nil {
		return nil, err
	}
	u.FEN = strings.TrimSpace(u.FEN)
	t, err := newTable(g, u)
	if each := time.Duration(u.Seconds) * time.Second; err == nil && each > 0 {
		t.clock = &clock{banked: [2]time.Duration{each, each}, increment: time.Duration(u.Increment) * time.Second}
	}
	return t, err
}

func (s *site) openTable(w http.ResponseWriter, r *http.Request) (any, error) {
	u := setup{Game: all.Default}
	if err := readJSON(w, r, &u); err != nil {
		return nil, err
	}
	t, err := s.setUp(u)
	if err != nil {
		return nil, err
	}
	return s.admit(r.Context(), t)
}

// setUp begins a game.
func (s *site) setUp(u setup) (*table, error) {
	t, err := u.newTable()
	if err != nil {
		return nil, err
	}
	t.tags = []record.Tag{{Name: "Date", Value: s.now().Format("2006.01.02")}}
	if u.Network != "" {
		if err := s.seatOpponent(t); err != nil {
			return nil, err
		}
		name := fmt.Sprintf("Chuhe (%s, level %d)", t.setup.Network, u.Level)
		t.tags = append(t.tags, record.Tag{Name: record.PlayerTags(u.Game)[u.Seat.Other()], Value: name})
	}
	return t, nil
}
