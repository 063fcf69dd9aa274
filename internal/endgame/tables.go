// Package endgame answers from xiangqi's endgame tables: those that are built in, and those in a folder.
package endgame

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/tablefile"
)

// Tables are those that hold under one game's rules. They are a [game.Oracle].
type Tables struct {
	byMaterial map[index.Material]*table
	// mostOfficers is the most rooks, cannons and horses in any of them, which rules out a middlegame at a glance.
	mostOfficers int

	mu       sync.Mutex
	refusals []error
}

type table struct {
	*tablefile.File
	path  string
	index func() *index.Index
	// refused is set once a block has been found damaged.
	refused atomic.Bool
}

// open returns the built-in tables, and those of a folder unless that is "". It returns nil for a game that has none.
func open(g game.Game, folder string) (*Tables, error) {
	if _, ok := g.Start().(*xiangqi.Position); !ok {
		return nil, nil
	}
	t := &Tables{byMaterial: map[index.Material]*table{}}
	// Under a short no-capture limit some built-in tables do not hold, which is no fault of the user's.
	_ = t.add(builtin(), "builtin", g.Rules())
	if t.refusals = nil; folder == "" {
		return t, nil
	}
	if err := t.add(os.DirFS(folder), folder, g.Rules()); err != nil {
		return nil, fmt.Errorf("cannot read the tables in %s: %w", folder, err)
	}
	return t, nil
}

// TakeRefusals says why files were refused since it was last called. Damage inside a file is found only when a search reads that part.
func (t *Tables) TakeRefusals() (refusals []error) {
	if t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		refusals, t.refusals = t.refusals, nil
	}
	return refusals
}

func (t *Tables) refuse(path string, why error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.refusals = append(t.refusals, fmt.Errorf("table %s is %w; play goes on without it", path, why))
}

// Oracle returns the tables as a search takes them, which for no tables is nil.
func (t *Tables) Oracle() game.Oracle {
	if t == nil {
		return nil
	}
	return t
}

func (t *Tables) add(folder fs.FS, path string, rules game.Rules) error {
	entries, err := fs.ReadDir(folder, ".")
	for _, entry := range entries {
		name, isTable := strings.CutSuffix(entry.Name(), tablefile.Suffix)
		// A name that begins with a dot is a system's note about a file, or one that is being written.
		if !isTable || strings.HasPrefix(name, ".") {
			continue
		}
		if err := t.addFile(folder, name, filepath.Join(path, entry.Name()), rules); err != nil {
			t.refuse(filepath.Join(path, entry.Name()), err)
		}
	}
	return err
}

func (t *Tables) addFile(folder fs.FS, name, path string, rules game.Rules) error {
	m, err := index.ParseMaterial(name)
	if err != nil || m.String() != name {
		return fmt.Errorf("misnamed: a table's name is like KRvKAABB%s", tablefile.Suffix)
	}
	file, err := tablefile.Open(folder, m)
	if err != nil {
		return err
	}
	if file.Longest > rules.NoCaptureLimit {
		return fmt.Errorf("for other rules: its wins take up to %d plies without a capture, and the limit is %d", file.Longest, rules.NoCaptureLimit)
	}
	if t.byMaterial[m] == nil {
		t.byMaterial[m] = &table{File: file, path: path, index: sync.OnceValue(func() *index.Index { return index.New(m) })}
		t.mostOfficers = max(t.mostOfficers, m.AttackerCount(xiangqi.Red)+m.AttackerCount(xiangqi.Black)-int(m[0][xiangqi.Pawn]+m[1][xiangqi.Pawn]))
	}
	return nil
}

// Materials lists the endings that have a table, by name.
func (t *Tables) Materials() []index.Material {
	return slices.SortedFunc(maps.Keys(t.byMaterial), func(a, b index.Material) int { return strings.Compare(a.String(), b.String()) })
}

// Identity differs between any two sets of tables that may answer differently.
func (t *Tables) Identity() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, t.Materials())))
}

// Exact answers only right after a capture, when no repetition and no count of plies lies behind the position.
// Every line that enters a table does so by a capture.
func (t *Tables) Exact(s game.State) game.Result {
	p := s.(*xiangqi.Position)
	if plies, _ := p.NoCapturePlies(); plies > 0 {
		return game.Ongoing
	}
	if value, ok := t.lookUp(p); ok {
		return resultOf(value, p.Mover())
	}
	return game.Ongoing
}

func resultOf(value tablefile.Value, mover game.Seat) game.Result {
	switch {
	case value.Wins():
		return game.WinFor(mover)
	case value.Loses():
		return game.WinFor(mover.Other())
	case value == tablefile.Draw:
		return game.Draw
	}
	return game.Ongoing
}

// lookUp reports false if no table has the position.
func (t *Tables) lookUp(from *xiangqi.Position) (tablefile.Value, bool) {
	if from.Officers(xiangqi.Red)+from.Officers(xiangqi.Black) > t.mostOfficers {
		return 0, false
	}
	p, ok := index.PositionOf(from)
	p.Order()
	table := t.byMaterial[p.Material]
	if !ok || table == nil || table.refused.Load() {
		return 0, false
	}
	value, ok, err := table.read(&p)
	if err != nil && !table.refused.Swap(true) {
		t.refuse(table.path, err)
	}
	return value, ok
}
