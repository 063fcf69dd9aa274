package pipeline

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"chuhe/internal/rundir"
	"chuhe/internal/selfplay"
	"chuhe/nn"
)

// SelfPlay adds games to a folder, beside any other process. They are played by
// the given network, or if that is nil, by whichever is the folder's champion.
func SelfPlay(ctx context.Context, dir *rundir.Dir, network *nn.Network, games int64, seed uint64, options Options) error {
	rules, err := dir.Config.NewGame()
	if err != nil {
		return err
	}
	archive, err := options.openArchive(dir)
	if err != nil {
		return err
	}
	player := (&championWatch{dir: dir}).current
	if network != nil {
		player = func() (*nn.Network, error) { return network, nil } //nolint:unparam // The type is that of current.
	}
	recorder := newRecorder(dir)
	var begun atomic.Int64
	err = options.work(ctx, recorder.status, func(ctx context.Context) error {
		table := selfplay.NewTable(dir.Config, rules)
		for n := begun.Add(1); n <= games; n = begun.Add(1) {
			champion, err := player()
			if err != nil {
				return err
			}
			stream := uint64(archive.Totals.Games + n)
			setup := selfplay.Setup{Champion: champion, Seed: seed, Stream: stream, Deal: stream, Positions: archive.Totals.Positions}
			g, err := table.Play(ctx, setup, nil)
			if g == nil {
				return err
			}
			if err := recorder.record(g); err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, recorder.close())
}

// A championWatch follows a folder's champion as another process replaces it.
type championWatch struct {
	dir      *rundir.Dir
	mu       sync.Mutex
	champion *nn.Network
	checked  time.Time
}

func (w *championWatch) current() (*nn.Network, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.champion != nil && time.Since(w.checked) < time.Second {
		return w.champion, nil
	}
	w.checked = time.Now()
	dir, err := rundir.Open(w.dir.Path)
	if err == nil && (w.champion == nil || w.champion.Generation != dir.State.Champion) {
		w.champion, err = dir.Champion()
	}
	return w.champion, err
}
