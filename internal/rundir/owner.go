package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"chuhe/configs"
	"chuhe/internal/atomicfile"
	"chuhe/nn"
)

// An Owner is the one process that trains or gates in a folder. It is not safe for concurrent use.
type Owner struct {
	*Dir
	lock *flock.Flock
}

// Own locks the run at path, and finishes what a killed owner left half done.
// The system frees the lock however the process ends.
func Own(path string) (*Owner, error) {
	d, err := Open(path)
	if err != nil {
		return nil, err
	}
	o := &Owner{lock: flock.New(d.file(ownerLockFile))}
	if locked, err := o.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another run, train or gate", path)
	}
	// The last owner may have written since the first reading.
	if o.Dir, err = Open(path); err == nil {
		err = o.recover()
	}
	if err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Close frees the folder.
func (o *Owner) Close() { _ = o.lock.Close() }

func (o *Owner) recover() error {
	atomicfile.RemoveLeftovers(o.Path, "*.safetensors")
	atomicfile.RemoveLeftovers(o.Path, stateFile)
	atomicfile.RemoveLeftovers(o.Path, ledgerFile)
	atomicfile.RemoveLeftovers(o.file(netsFolder), "*")
	champion, err := o.Champion()
	if err != nil {
		return fmt.Errorf("%w\nA copy of the champion should be in %s", err, o.NetworkPath(o.State.Champion))
	}
	if champion.Generation != o.State.Champion {
		if champion, err = o.Network(o.State.Champion); err != nil {
			return err
		}
		if err := champion.Save(o.ChampionPath()); err != nil {
			return err
		}
	}
	if err := o.Fits(champion); err != nil {
		return fmt.Errorf("%s does not fit %s: %w", o.file(configFile), o.ChampionPath(), err)
	}
	for _, generation := range o.storedGenerations() {
		if generation > o.State.Champion {
			_ = os.Remove(o.NetworkPath(generation))
		}
	}
	return o.trimMetrics()
}

// Fits checks that a network is of the run's game and shape.
func (d *Dir) Fits(n *nn.Network) error {
	theirs := d.Config
	theirs.Game, theirs.Network = n.Game, n.Shape
	if changes := d.Config.Changes(theirs); len(changes) > 0 {
		return fmt.Errorf("%s is %s, but the network's is %s", changes[0].Key, changes[0].From, changes[0].To)
	}
	return nil
}

// CheckChanges refuses, by name, a config that a begun run cannot take.
func (d *Dir) CheckChanges(next configs.Config) error {
	for _, c := range d.Config.Changes(next) {
		if c.Key == "game" || c.Key == "seed" || strings.HasPrefix(c.Key, "network.") {
			return fmt.Errorf("%s cannot change from %s to %s in %s, whose run has begun: use a new folder", c.Key, c.From, c.To, d.Path)
		}
	}
	return nil
}

// Reconfigure stores a new config, and logs and returns what changed.
func (o *Owner) Reconfigure(next configs.Config) ([]configs.Change, error) {
	changes := o.Config.Changes(next)
	if err := o.CheckChanges(next); err != nil || len(changes) == 0 {
		return nil, err
	}
	type entry struct {
		Time       time.Time        `json:"time"`
		Generation int              `json:"generation"`
		Changes    []configs.Change `json:"changes"`
	}
	if err := appendLine(o.file(changesFile), entry{time.Now().UTC(), o.State.Generation, changes}); err != nil {
		return nil, err
	}
	return changes, o.writeConfig(next)
}

// Update changes the stored state.
func (o *Owner) Update(change func(*State)) error {
	s := o.State
	change(&s)
	return o.writeState(s)
}

// Commit records the verdict on the next generation, and crowns the candidate if it passed.
func (o *Owner) Commit(candidate *nn.Network, m *Metric, candidateAt int64) error {
	s := o.State
	s.Generation, s.CandidateAt = s.Generation+1, candidateAt
	s.CPUSeconds, s.WallSeconds = m.CPUSeconds, m.WallSeconds
	if candidate.Generation != s.Generation {
		return fmt.Errorf("the candidate is generation %d, and the next in %s is %d", candidate.Generation, o.Path, s.Generation)
	}
	var network []byte
	if m.Promoted {
		s.Promotions, s.Champion = s.Promotions+1, s.Generation
		var err error
		if network, err = candidate.Encode(); err != nil {
			return err
		}
		if err := atomicfile.Write(o.NetworkPath(s.Generation), network); err != nil {
			return err
		}
	} else {
		s.Rejections++
	}
	m.Generation, m.Champion = s.Generation, s.Champion
	if err := appendLine(o.file(metricsFile), m); err != nil {
		return err
	}
	if err := o.writeState(s); err != nil {
		return err
	}
	if m.Promoted {
		if err := atomicfile.Write(o.ChampionPath(), network); err != nil {
			return err
		}
		o.thinNetworks()
	}
	if err := os.Remove(o.CandidatePath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
