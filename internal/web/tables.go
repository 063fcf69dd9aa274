package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/builtin"
	"chuhe/nn"
)

const (
	// These are estimates for the budget: a network with its integer copy, a reading of records, and a game's parts.
	networkBytes    = 16 << 20
	readingBytes    = 64 << 20
	tableBytes      = 1 << 20
	listedBytes     = 160
	maxClockSeconds = 24 * 60 * 60
)

// tables are the open games. The budget closes the longest unused.
type tables struct {
	sync.Mutex
	byUse []*table
}

func (ts *tables) add(t *table) {
	ts.Lock()
	defer ts.Unlock()
	t.id = rand.Text()
	ts.byUse = append(ts.byUse, t)
}

func (ts *tables) closeOldest() bool {
	ts.Lock()
	defer ts.Unlock()
	if len(ts.byUse) == 0 {
		return false
	}
	ts.byUse[0].release()
	ts.byUse = slices.Delete(ts.byUse, 0, 1)
	return true
}

func (t *table) bytes() int64 {
	bytes := tableBytes + len(t.preface)
	for _, p := range t.plies {
		bytes += len(p.comment)
	}
	if t.opponent != nil {
		bytes += networkBytes
	}
	if t.file != nil {
		bytes += cap(t.file.body) + listedBytes*len(t.file.games)
	}
	return int64(bytes)
}

// find returns a table, which stays open only if keep is set.
func (ts *tables) find(id string, keep bool) (*table, error) {
	ts.Lock()
	defer ts.Unlock()
	i := slices.IndexFunc(ts.byUse, func(t *table) bool { return t.id == id })
	if i < 0 {
		return nil, refuse(http.StatusNotFound, "this game is no longer open: start a new one")
	}
	t := ts.byUse[i]
	if ts.byUse = slices.Delete(ts.byUse, i, i+1); keep {
		ts.byUse = append(ts.byUse, t)
	} else {
		t.release()
	}
	return t, nil
}

// A setup asks for a new table.
type setup struct {
	Game  string `json:"game"`
	FEN   string `json:"fen"`
	Study bool   `json:"study"`
	// Network is "" for two people. Otherwise Seat is the person's.
	Network   string    `json:"network"`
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

func (s *site) setUp(u setup) (*table, error) {
	if err := u.validate(); err != nil {
		return nil, err
	}
	g, err := all.Find(u.Game, game.Rules{})
	if err != nil {
		return nil, err
	}
	t, err := newTable(g, strings.TrimSpace(u.FEN))
	if err != nil {
		return nil, err
	}
	t.study, t.setup = u.Study, u
	t.tags = []record.Tag{{Name: "Date", Value: s.now().Format("2006.01.02")}}
	if u.Network != "" {
		t.opponent = &opponent{seat: u.Seat.Other(), level: u.Level}
		if t.opponent.network, err = s.network(g, u.Network); err != nil {
			return nil, err
		}
		if u.Network == "champion" {
			// The title may pass on during the game.
			t.opponent.name = fmt.Sprint("gen-", t.opponent.network.Generation)
		}
		t.opponent.name = cmp.Or(t.opponent.name, u.Network)
		name := fmt.Sprintf("Chuhe (%s, level %d)", u.Network, u.Level)
		t.tags = append(t.tags, record.Tag{Name: record.PlayerTags(u.Game)[t.opponent.seat], Value: name})
	}
	if each := time.Duration(u.Seconds) * time.Second; each > 0 {
		t.clock = &clock{banked: [2]time.Duration{each, each}, increment: time.Duration(u.Increment) * time.Second}
	}
	return t, nil
}

// admit adds a new table to the open ones, and returns its view.
func (s *site) admit(ctx context.Context, t *table) (any, error) {
	bytes := t.bytes()
	if err := s.reserve(ctx, bytes); err != nil {
		return nil, err
	}
	t.release = func() { s.memory.Release(bytes) }
	t.Lock()
	defer t.Unlock()
	s.tables.add(t)
	return t.view(s.now()), nil
}

// network loads "builtin", "champion" or a generation such as "gen-12". No name is ever a path.
func (s *site) network(g game.Game, name string) (*nn.Network, error) {
	if name == builtin.Name {
		return builtin.Load(g.Name())
	}
	var generation int
	if _, err := fmt.Sscanf(name, "gen-%d", &generation); name != "champion" && (err != nil || name != fmt.Sprint("gen-", generation)) {
		return nil, fmt.Errorf("network %.30q is unknown: use builtin, champion or a generation such as gen-12", name)
	}
	dir, err := s.openDir()
	switch {
	case err != nil:
		return nil, err
	case dir.Config.Game != g.Name():
		return nil, fmt.Errorf("the run's networks play %s, not %s", dir.Config.Game, g.Name())
	case name == "champion":
		return dir.Champion()
	}
	return dir.Network(generation)
}

// atTable returns the route that applies a change, if any, and sends the table.
func (s *site) atTable(change func(*table, tableRequest, time.Time) error) route {
	return func(w http.ResponseWriter, r *http.Request) (any, error) {
		t, o, err := s.readTableRequest(w, r)
		if err != nil {
			return nil, err
		}
		t.Lock()
		defer t.Unlock()
		now := s.now()
		if t.checkClock(now); change != nil {
			if err := change(t, o, now); err != nil {
				return nil, err
			}
		}
		return t.view(now), nil
	}
}

func (s *site) readTableRequest(w http.ResponseWriter, r *http.Request) (t *table, o tableRequest, err error) {
	if err = readJSON(w, r, &o); err == nil {
		t, err = s.tables.find(r.PathValue("id"), true)
	}
	return t, o, err
}

func (s *site) closeTable(_ http.ResponseWriter, r *http.Request) (any, error) {
	_, err := s.tables.find(r.PathValue("id"), false)
	return struct{}{}, err
}
