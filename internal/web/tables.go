package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// These are estimates for the budget: a network with its integer copy, a reading of records, and a game's parts.
	networkBytes = 16 << 20
	readingBytes = 64 << 20
	tableBytes   = 1 << 20
	nodeBytes    = 180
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
	bytes := tableBytes
	for p := range t.root.all() {
		bytes += nodeBytes + len(p.comment) + len(p.preface)
	}
	if t.setup.Network != "" {
		bytes += networkBytes
	}
	return int64(bytes)
}

// find returns a table, which stays open only if keep is set.
func (ts *tables) find(id string, keep bool) (*table, error) {
	ts.Lock()
	defer ts.Unlock()
	i := slices.IndexFunc(ts.byUse, func(t *table) bool { return t.id == id })
	if i < 0 {
		return nil, refuse(http.StatusNotFound, "closed", "this game is no longer open")
	}
	t := ts.byUse[i]
	if ts.byUse = slices.Delete(ts.byUse, i, i+1); keep {
		ts.byUse = append(ts.byUse, t)
	} else {
		t.release()
	}
	return t, nil
}

// admit adds a new table to the open ones, and returns its view.
func (s *site) admit(ctx context.Context, t *table) (*view, error) {
	bytes := t.bytes()
	if err := s.reserve(ctx, bytes); err != nil {
		return nil, err
	}
	t.release = func() { s.memory.Release(bytes) }
	t.Lock()
	defer t.Unlock()
	s.tables.add(t)
	return t.savedView(s.now())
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
		now, version := s.now(), t.version
		if t.checkClock(now); change != nil {
			if err := change(t, o, now); err != nil {
				return nil, err
			}
		}
		if change != nil && t.version == version {
			// A walk through a great tree would be slow if each step wrote all of it.
			return t.view(now), nil
		}
		return t.savedView(now)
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
