package rundir

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/gofrs/flock"

	"chuhe/configs"
	"chuhe/nn"
)

// A Seedling is what a new run begins with.
type Seedling struct {
	Config configs.Config
	// Network is the first champion, or nil for random weights. Origin says where it came from.
	Network *nn.Network
	Origin  string
}

// OpenOrCreate opens the run at path, or else makes one from what plant returns.
// Of several processes that come at once, one creates it.
func OpenOrCreate(path string, plant func() (Seedling, error)) (d *Dir, created bool, err error) {
	if d, err = Open(path); !errors.Is(err, ErrNoRun) {
		return d, false, err
	}
	seedling, err := plant()
	if err != nil {
		return nil, false, err
	}
	d = &Dir{Path: path}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, false, err
	}
	// Files of these names are somebody's own, unless a creation has begun here.
	for _, name := range []string{configFile, championFile, metricsFile} {
		if exists(d.file(name)) && !exists(d.file(createLockFile)) {
			return nil, false, d.wouldOverwrite(name)
		}
	}
	lock := flock.New(d.file(createLockFile))
	if err := lock.Lock(); err != nil {
		return nil, false, err
	}
	defer lock.Close()
	if other, err := Open(path); !errors.Is(err, ErrNoRun) {
		return other, false, err
	}
	return d, true, d.create(seedling)
}

func (d *Dir) wouldOverwrite(name string) error {
	return fmt.Errorf("%s has no %s, and a new run would overwrite its %s: choose another folder", d.Path, stateFile, name)
}

func (d *Dir) create(s Seedling) error {
	for _, name := range []string{checkpointFile, metricsFile} {
		if exists(d.file(name)) {
			return d.wouldOverwrite(name)
		}
	}
	for s.Config.Seed == 0 {
		s.Config.Seed = rand.Int64N(1 << 32)
	}
	rules, err := s.Config.NewGame()
	if err != nil {
		return err
	}
	s.Config.Rules = rules.Rules()
	var first *nn.Network
	if s.Network != nil {
		first, err = s.Network.Network(s.Network.Weights), d.NoteTeacher(s.Origin)
	} else {
		first, err = nn.New(rules, s.Config.Network, rand.New(rand.NewPCG(uint64(s.Config.Seed), 0)))
	}
	if err != nil {
		return err
	}
	for _, folder := range []string{netsFolder, gamesFolder} {
		if err := os.MkdirAll(d.file(folder), 0o777); err != nil {
			return err
		}
	}
	if err := d.writeConfig(s.Config); err != nil {
		return err
	}
	for _, path := range []string{d.NetworkPath(0), d.ChampionPath()} {
		if err := first.Save(path); err != nil {
			return err
		}
	}
	return d.writeState(State{Version: formatVersion})
}
