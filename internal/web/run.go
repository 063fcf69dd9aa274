package web

import (
	"encoding/csv"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"chuhe/internal/rating"
	"chuhe/internal/rundir"
)

// workerSilence is how long a worker stays listed after its last batch.
const workerSilence = 10 * time.Minute

// A runReport is a run so far. Its Game is "" where the server has no run.
type runReport struct {
	Game        string       `json:"game"`
	State       rundir.State `json:"state"`
	Generations []int        `json:"generations"`
	// Gates holds only the generations after the one that the client has.
	Gates   []gateReport    `json:"gates"`
	Ladder  []ladderRating  `json:"ladder"`
	Workers []rundir.Worker `json:"workers"`
}

type gateReport struct {
	rundir.Metric
	// Gain is the candidate's Elo over the champion, by their games at the gate.
	Gain float64 `json:"gain"`
}

type ladderRating struct {
	Generation int     `json:"generation"`
	Elo        float64 `json:"elo"`
}

func (s *site) openDir() (*rundir.Dir, error) {
	if s.dir == "" {
		return nil, refuse(http.StatusNotFound, "no run is being served: name one with --dir")
	}
	dir, err := rundir.Open(s.dir)
	if err != nil {
		return nil, refusal{err, http.StatusInternalServerError}
	}
	return dir, nil
}

// run is polled during training, so it reads the metrics only when there are new ones, and no games.
func (s *site) run(_ http.ResponseWriter, r *http.Request) (any, error) {
	report := runReport{Generations: []int{}, Gates: []gateReport{}, Ladder: []ladderRating{}, Workers: []rundir.Worker{}}
	after, err := count("after", r.URL.Query().Get("after"))
	if err != nil || s.dir == "" {
		return report, err
	}
	dir, err := s.openDir()
	if err != nil {
		return nil, err
	}
	report.Game, report.State = dir.Config.Game, dir.State
	report.Generations = append(report.Generations, dir.Generations()...)
	if dir.State.Generation > after {
		metrics, err := dir.Metrics()
		if err != nil {
			return nil, refusal{err, http.StatusInternalServerError}
		}
		for _, m := range metrics {
			if m.Generation > after {
				report.Gates = append(report.Gates, gateReport{m, gain(m)})
			}
		}
	}
	// The charts do without the ledger and the ladder, if those cannot be read.
	if ledger, err := dir.Ledger(); err == nil {
		silent := func(w rundir.Worker) bool { return s.now().Sub(w.Seen) > workerSilence }
		report.Workers = append(report.Workers, slices.DeleteFunc(ledger.Workers, silent)...)
	}
	if file, err := os.Open(filepath.Join(dir.Path, "ladder", "ratings.csv")); err == nil {
		defer file.Close()
		report.Ladder = append(report.Ladder, readLadder(file)...)
	}
	return report, nil
}

// gain adds one drawn game, which keeps a clean sweep finite.
func gain(m rundir.Metric) float64 {
	games := max(m.GateWins, 0) + max(m.GateDraws, 0) + max(m.GateLosses, 0)
	return rating.Elo((float64(max(m.GateWins, 0)) + float64(max(m.GateDraws, 0)+1)/2) / float64(games+1))
}

// readLadder returns the ratings of the first run in a ladder's CSV, which is the folder's own.
func readLadder(r io.Reader) (ratings []ladderRating) {
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil
	}
	run, generation, elo := slices.Index(rows[0], "run"), slices.Index(rows[0], "generation"), slices.Index(rows[0], "elo")
	if min(run, generation, elo) < 0 {
		return nil
	}
	own := ""
	for _, row := range rows[1:] {
		g, badGeneration := strconv.Atoi(row[generation])
		e, badElo := strconv.ParseFloat(row[elo], 64)
		if badGeneration == nil && badElo == nil && math.Abs(e) < math.MaxFloat64 && (ratings == nil || row[run] == own) {
			own, ratings = row[run], append(ratings, ladderRating{g, e})
		}
	}
	return ratings
}
