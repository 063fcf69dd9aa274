package rundir

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/filelock"
	"chuhe/nn"
)

// An Owner is the one process that trains or gates in a folder. It is not safe for concurrent use.
type Owner struct {
	*Dir
	// Notes tell the user what taking the folder over has changed in it.
	Notes []string

	lock    *flock.Flock
	since   time.Time
	writers []*data.Writer
}

// Own locks the run at path, and finishes what a killed owner left half done.
// The system frees the lock however the process ends.
func Own(path string) (*Owner, error) { return OwnWith(path, nil) }

// OwnWith is Own, and also stores new settings unless they are nil.
func OwnWith(path string, next *configs.Config) (*Owner, error) {
	if _, err := Open(path); err != nil {
		return nil, err
	}
	o, err := lockFolder(path)
	if err != nil {
		return nil, err
	}
	if err := o.takeOver(next); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

func lockFolder(path string) (*Owner, error) {
	o := &Owner{Dir: &Dir{Path: path}, since: time.Now()}
	o.lock = filelock.New(o.file(ownerLockFile))
	// InUse holds the lock for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	if locked, err := o.lock.TryLockContext(ctx, 10*time.Millisecond); err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another run, train or gate", path)
	}
	return o, nil
}

// InUse reports whether a run, train or gate owns the folder now.
func (d *Dir) InUse() bool { return filelock.Held(d.file(ownerLockFile)) }

// Close frees the folder.
func (o *Owner) Close() { _ = o.lock.Close() }

func (o *Owner) notef(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// Update changes the stored state.
func (o *Owner) Update(change func(*State)) error {
	s := o.State
	change(&s)
	return o.writeState(s)
}

// Commit records the verdict on the next generation, and promotes the candidate if it passed.
func (o *Owner) Commit(candidate *nn.Network, m *Metric, candidateAt int64) error {
	if next := o.State.Generation + 1; candidate.Generation != next {
		return fmt.Errorf("the candidate is generation %d, and the next in %s is %d", candidate.Generation, o.Path, next)
	}
	m.Generation, m.Hidden, m.CandidateAt = candidate.Generation, candidate.Hidden, candidateAt
	s := o.State.after(*m)
	if m.Champion = s.Champion; m.Promoted {
		m.Fingerprint = fingerprintOf(candidate)
		if err := o.saveNetwork(candidate); err != nil {
			return err
		}
	}
	if err := appendLine(o.file(metricsFile), m); err != nil {
		return err
	}
	if err := o.writeState(s); err != nil {
		return err
	}
	if m.Promoted {
		if err := candidate.Save(o.ChampionPath()); err != nil {
			return err
		}
		o.thinNetworks()
	}
	return atomicfile.Remove(o.CandidatePath())
}
