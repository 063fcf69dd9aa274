package rundir

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"chuhe/data"
	"chuhe/internal/store/atomicfile"
	"chuhe/nn"
)

const (
	ledgerVersion = 1
	// MaxWorkers is how many workers a ledger remembers. Those silent the longest are forgotten.
	MaxWorkers = 1024
	// rateSpan is about how far back a worker's rate looks.
	rateSpan = 10 * time.Second
)

// A Ledger says which batches of games from other machines the folder holds.
//
// It cannot be written in one step with the games, so it is written just before
// them, with a promise: these batches count if the shard has reached this mark.
// Only the folder's owner may write it. It is not safe for concurrent use.
type Ledger struct {
	Version int `json:"version"`
	// Run tells this run's batches from another's.
	Run   string `json:"run"`
	Games int64  `json:"games"`
	// HeldBack is set while games come faster than training can use them.
	HeldBack bool `json:"held_back"`
	// Workers are in the order in which they were last heard from.
	Workers []Worker `json:"workers"`
	Promise *promise `json:"promise,omitempty"`

	path string
}

type promise struct {
	data.Mark
	Deliveries []Delivery `json:"deliveries"`
}

// A Delivery is one batch. A worker numbers its batches from 1, and sends each only when the last is settled.
type Delivery struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Threads   int       `json:"threads"`
	Batch     uint64    `json:"batch"`
	Games     int64     `json:"games"`
	Positions int64     `json:"positions"`
	Seen      time.Time `json:"seen"`
}

// A Worker is one process's last delivery, with the games and positions summed over all its deliveries.
type Worker struct {
	Delivery
	Joined             time.Time `json:"joined"`
	GamesPerSecond     float64   `json:"games_per_second"`
	PositionsPerSecond float64   `json:"positions_per_second"`
}

// Ledger reads the folder's ledger, or begins one in memory if it has none.
func (d *Dir) Ledger() (*Ledger, error) {
	path := d.file(ledgerFile)
	text, err := atomicfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Ledger{Version: ledgerVersion, Run: rand.Text(), path: path}, nil
	} else if err != nil {
		return nil, err
	}
	l, err := parseLedger(text)
	if err != nil {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	if l.path = path; l.Promise != nil {
		// The shard was there before the promise, so if it is gone, the disk budget took it.
		shard, err := data.OpenShard(d.file(gamesFolder, filepath.Base(l.Promise.Shard)))
		if errors.Is(err, fs.ErrNotExist) || err == nil && shard.Games >= l.Promise.Games {
			l.Fulfil()
		}
		l.Promise = nil
	}
	return l, nil
}

func parseLedger(text []byte) (*Ledger, error) {
	l := new(Ledger)
	switch err := json.Unmarshal(text, l); {
	case l.Version > ledgerVersion:
		return nil, fmt.Errorf("%w: its format is version %d, so upgrade", nn.ErrNewer, l.Version)
	case err != nil:
		return nil, fmt.Errorf("damaged: %w", err)
	case l.Version < 1 || l.Run == "" || l.Games < 0:
		return nil, errors.New("damaged: its version, run or count of games is missing or wrong")
	}
	return l, nil
}

// Save writes the ledger.
func (l *Ledger) Save() error {
	text, err := json.Marshal(l)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", l.path, err)
	}
	return atomicfile.Write(l.path, append(text, '\n'))
}

// Holds reports whether a worker's batch is stored already.
func (l *Ledger) Holds(id string, batch uint64) bool {
	i := l.find(id)
	return i >= 0 && batch <= l.Workers[i].Batch
}

func (l *Ledger) find(id string) int {
	return slices.IndexFunc(l.Workers, func(w Worker) bool { return w.ID == id })
}

// Expect stores a promise of deliveries. Call Fulfil once their games are stored.
func (l *Ledger) Expect(deliveries []Delivery, mark data.Mark) error {
	l.Promise = &promise{mark, deliveries}
	return l.Save()
}

// Fulfil counts the promised deliveries. The file need not be saved: [Dir.Ledger] counts them on reading.
func (l *Ledger) Fulfil() {
	for _, d := range l.Promise.Deliveries {
		w := Worker{Delivery: d, Joined: d.Seen}
		if i := l.find(d.ID); i >= 0 {
			w = l.Workers[i].after(d)
			l.Workers = slices.Delete(l.Workers, i, i+1)
		}
		l.Games, l.Workers = l.Games+d.Games, append(l.Workers, w)
	}
	l.Promise, l.Workers = nil, slices.Delete(l.Workers, 0, max(len(l.Workers)-MaxWorkers, 0))
}

func (w Worker) after(d Delivery) Worker {
	gap := max(d.Seen.Sub(w.Seen), time.Millisecond)
	span := max(min(d.Seen.Sub(w.Joined), rateSpan), gap).Seconds()
	w.GamesPerSecond += (float64(d.Games) - w.GamesPerSecond*gap.Seconds()) / span
	w.PositionsPerSecond += (float64(d.Positions) - w.PositionsPerSecond*gap.Seconds()) / span
	d.Games, d.Positions = d.Games+w.Games, d.Positions+w.Positions
	w.Delivery = d
	return w
}
