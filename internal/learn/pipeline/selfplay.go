package pipeline

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"chuhe/internal/learn/selfplay"
	"chuhe/internal/store/rundir"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

// A Request says what games to add to a folder.
type Request struct {
	Games int64
	Seed  uint64
	// Network plays them, or if that is nil, whichever is the folder's champion.
	Network *nn.Network
	// Starts, unless it is nil, replaces the folder's.
	Starts *starts.List
}

// SelfPlay adds games to a folder, beside any other process.
func SelfPlay(ctx context.Context, dir *rundir.Dir, r Request, options Options) error {
	gameType, err := dir.Config.NewGame()
	if err != nil {
		return err
	}
	archive, err := options.openArchive(dir)
	if err != nil {
		return err
	}
	if r.Starts == nil {
		if r.Starts, err = dir.Starts(); err != nil {
			return err
		}
	}
	network := (&championWatch{dir: dir}).current
	if r.Network != nil {
		network = func() (*nn.Network, error) { return r.Network, nil } //nolint:unparam // The type is that of current.
	}
	recorder := newRecorder(dir.NewWriter(), dir.Config.SelfPlay, gameType)
	var begun atomic.Int64
	err = options.work(ctx, recorder.status, func(ctx context.Context) error {
		player := selfplay.NewPlayer(dir.Config, gameType)
		for n := begun.Add(1); n <= r.Games; n = begun.Add(1) {
			champion, err := network()
			if err != nil {
				return err
			}
			stream := uint64(archive.Totals.Games + n)
			setup := selfplay.Setup{Champion: champion, Seed: r.Seed, Stream: stream, Deal: stream, Positions: dir.State.Inherited + archive.Totals.Positions, Starts: r.Starts}
			if g, err := recorder.play(ctx, player, setup, nil); g == nil {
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
