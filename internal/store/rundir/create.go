package rundir

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"chuhe/configs"
	"chuhe/internal/store/filelock"
	"chuhe/nn"
)

// Initial is what a new run begins with.
type Initial struct {
	Config configs.Config
	// Network is the first champion, or nil for random weights. Origin says where it came from,
	// and Inherited how many positions are behind it.
	Network   *nn.Network
	Origin    string
	Inherited int64
}

// OpenOrCreate opens the run at path, or else makes one from what initial returns.
// Of several processes that come at once, one creates it.
func OpenOrCreate(path string, initial func() (Initial, error)) (d *Dir, created bool, err error) {
	if d, err = Open(path); !errors.Is(err, ErrNoRun) {
		return d, false, err
	}
	start, err := initial()
	if err != nil {
		return nil, false, err
	}
	d = &Dir{Path: path}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, false, err
	}
	// Files of these names are the user's, unless an earlier creation left its lock file here.
	if name := d.inTheWay(); name != "" && !exists(d.file(createLockFile)) {
		return nil, false, d.wouldOverwrite(name)
	}
	lock := filelock.New(d.file(createLockFile))
	if err := lock.Lock(); err != nil {
		return nil, false, err
	}
	defer lock.Close()
	if other, err := Open(path); !errors.Is(err, ErrNoRun) {
		return other, false, err
	}
	return d, true, d.create(start)
}

// Discard closes a run that was only just created, and undoes that, unless it holds any trained work. Other files stay.
func (o *Owner) Discard() {
	if o.trainedWork() != "" {
		o.Close()
		return
	}
	for _, name := range ownFiles {
		_ = os.Remove(o.file(name))
	}
	_ = os.Remove(o.NetworkPath(0))
	o.Close()
	for _, name := range []string{netsFolder, gamesFolder, ownerLockFile, createLockFile} {
		_ = os.Remove(o.file(name))
	}
}

func (d *Dir) wouldOverwrite(name string) error {
	if d.trainedWork() != "" && d.wasRun() {
		return d.damage(fmt.Errorf("%s has no %s, and a new run would overwrite its %s", d.Path, stateFile, name))
	}
	return fmt.Errorf("%s holds no run, and a new run would overwrite its %s: choose another folder", d.Path, name)
}

// trainedWork names something in the folder that no creation, even one cut short, would leave. It returns "" if there is nothing.
func (d *Dir) trainedWork() string {
	switch {
	case exists(d.CheckpointPath()):
		return checkpointFile
	case exists(d.CandidatePath()):
		return candidateFile
	case exists(d.file(metricsFile)):
		return metricsFile
	case slices.Max(append(d.storedGenerations(), 0)) > 0:
		return netsFolder
	case len(d.shardNames()) > 0:
		return gamesFolder
	}
	if champion, err := d.Champion(); err == nil && champion.Generation > 0 {
		return championFile
	}
	return ""
}

func (d *Dir) create(s Initial) error {
	if name := d.trainedWork(); name != "" {
		return d.wouldOverwrite(name)
	}
	for s.Config.Seed == 0 {
		s.Config.Seed = rand.Int64N(1 << 32)
	}
	g, err := s.Config.NewGame()
	if err != nil {
		return err
	}
	s.Config.Rules = g.Rules()
	var first *nn.Network
	if s.Network != nil {
		first, err = &nn.Network{Spec: s.Network.Spec, Positions: s.Inherited, Weights: s.Network.Rounded(s.Network.Weights)}, d.NoteTeacher(s.Origin)
	} else {
		first, err = s.Config.RandomNetwork()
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
	return d.writeState(State{Version: formatVersion, Inherited: s.Inherited})
}
