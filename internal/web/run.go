package web

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"chuhe/internal/learn/trend"
	"chuhe/internal/match/rating"
	"chuhe/internal/store/rundir"
)

// workerSilence is how long a worker stays listed after its last batch.
const workerSilence = 10 * time.Minute

// A runReport is a run so far. Its Game is "" where the server has no run.
type runReport struct {
	Game        string       `json:"game"`
	State       rundir.State `json:"state"`
	Generations []int        `json:"generations"`
	// ID tells one run from another.
	ID string `json:"id"`
	// Running says that a process is training in the folder now.
	Running   bool  `json:"running"`
	Games     int64 `json:"games"`
	Positions int64 `json:"positions"`
	// Gates holds only the generations after the one that the client has.
	Gates []gateReport `json:"gates"`
	// Measurements are the run's own matches against its past and the built-in network, oldest first.
	Measurements []trend.Report `json:"measurements"`
	Ladder       []ladderRating `json:"ladder"`
	// LadderZero names the player from whom the ladder's ratings are counted.
	LadderZero string          `json:"ladder_zero"`
	Workers    []rundir.Worker `json:"workers"`
}

type gateReport struct {
	rundir.Metric
	// Gain is the candidate's Elo over the champion, by their games at the gate.
	Gain float64 `json:"gain"`
}

type ladderRating struct {
	Generation int     `json:"generation"`
	Elo        float64 `json:"elo"`
	EloError   float64 `json:"elo_error"`
	Bound      string  `json:"bound,omitempty"`
}

func (s *site) openDir() (*rundir.Dir, error) {
	if s.dir == "" {
		return nil, refuse(http.StatusNotFound, "noRun", "no run is being served: name one with --dir")
	}
	dir, err := rundir.Open(s.dir)
	if err != nil {
		return nil, refusal{error: err, status: http.StatusInternalServerError}
	}
	return dir, nil
}

// run is polled during training, so it reads the metrics only when there are new ones, and of the games only the headers.
func (s *site) run(_ http.ResponseWriter, r *http.Request) (any, error) {
	report := runReport{Generations: []int{}, Gates: []gateReport{}, Measurements: []trend.Report{}, Ladder: []ladderRating{}, Workers: []rundir.Worker{}}
	after, err := count("after", r.URL.Query().Get("after"))
	if err != nil || s.dir == "" {
		return report, err
	}
	dir, err := s.openDir()
	if err != nil {
		return nil, err
	}
	report.Game, report.State = dir.Config.Game, dir.State
	report.Running = dir.InUse()
	report.ID = identify(dir)
	if archive, err := dir.Archive(); err == nil {
		report.Games, report.Positions = archive.Totals.Games, archive.Totals.Positions
	}
	gains := dir.Gains()
	for i := range gains {
		report.Measurements = append(report.Measurements, trend.Of(gains[:i+1]))
	}
	report.Generations = append(report.Generations, dir.Generations()...)
	if dir.State.Generation > after {
		metrics, err := dir.Metrics()
		if err != nil {
			return nil, refusal{error: err, status: http.StatusInternalServerError}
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
		ratings, zero := readLadder(file)
		report.Ladder, report.LadderZero = append(report.Ladder, ratings...), zero
	}
	return report, nil
}

// identify also tells apart two runs of one seed in one place, by when their first networks were written.
func identify(dir *rundir.Dir) string {
	var begun time.Time
	if info, err := os.Stat(dir.NetworkPath(0)); err == nil {
		begun = info.ModTime()
	}
	return digest(fmt.Sprint(dir.Config.Seed, dir.Path, begun))
}

// gain adds one drawn game, which keeps a clean sweep finite.
func gain(m rundir.Metric) float64 {
	games := max(m.GateWins, 0) + max(m.GateDraws, 0) + max(m.GateLosses, 0)
	return rating.Elo((float64(max(m.GateWins, 0)) + float64(max(m.GateDraws, 0)+1)/2) / float64(games+1))
}

// readLadder returns the ratings of the first run in a ladder's CSV, which is the folder's own.
// The player at zero is the only one whose rating has no margin.
func readLadder(r io.Reader) (ratings []ladderRating, zero string) {
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, ""
	}
	own := ""
	for _, row := range rows[1:] {
		cell := func(name string) string {
			if i := slices.Index(rows[0], name); i >= 0 {
				return row[i]
			}
			return ""
		}
		generation, badGeneration := strconv.Atoi(cell("generation"))
		elo, badElo := strconv.ParseFloat(cell("elo"), 64)
		margin, _ := strconv.ParseFloat(cell("elo_error"), 64)
		if badElo == nil && elo == 0 && margin == 0 && cell("bound") == "" {
			zero = cell("name")
		}
		if badGeneration == nil && badElo == nil && math.Abs(elo)+math.Abs(margin) < math.MaxFloat64 && (ratings == nil || cell("run") == own) {
			own, ratings = cell("run"), append(ratings, ladderRating{generation, elo, margin, cell("bound")})
		}
	}
	return ratings, zero
}
