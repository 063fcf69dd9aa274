package rundir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"chuhe/internal/atomicfile"
)

// A Metric is one line of metrics.jsonl: the run when a generation was judged.
type Metric struct {
	Generation int  `json:"generation"`
	Promoted   bool `json:"promoted"`
	Champion   int  `json:"champion"`

	// Totals since the run began.
	Games       int64   `json:"games"`
	Positions   int64   `json:"positions"`
	Samples     int64   `json:"samples"`
	CPUSeconds  float64 `json:"cpu_seconds"`
	WallSeconds float64 `json:"wall_seconds"`

	// Recent means. The losses are cross-entropies, in nats.
	ValueLoss  float64 `json:"value_loss"`
	PolicyLoss float64 `json:"policy_loss"`
	GameLength float64 `json:"game_length"`
	DrawRate   float64 `json:"draw_rate"`

	LearningRate float64 `json:"learning_rate"`

	// The candidate's games against the champion.
	GateWins   int `json:"gate_wins"`
	GateDraws  int `json:"gate_draws"`
	GateLosses int `json:"gate_losses"`
	// GatePairs counts the pairs of games by the candidate's half-points, from 0 to 4.
	GatePairs [5]int `json:"gate_pairs"`
}

// Metrics returns a metric for each generation judged.
func (d *Dir) Metrics() ([]Metric, error) {
	metrics, _, err := d.readMetrics()
	return metrics, err
}

// readMetrics also returns the length of the lines that are whole and committed.
func (d *Dir) readMetrics() (metrics []Metric, size int, err error) {
	text, err := atomicfile.Read(d.file(metricsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	number := 0
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')+1]) {
		if number++; len(bytes.TrimSpace(line)) > 0 {
			var m Metric
			if err := json.Unmarshal(line, &m); err != nil {
				return nil, 0, fmt.Errorf("%s, line %d: %w", d.file(metricsFile), number, err)
			}
			if m.Generation > d.State.Generation {
				break
			}
			metrics = append(metrics, m)
		}
		size += len(line)
	}
	return metrics, size, nil
}

func (o *Owner) trimMetrics() error {
	_, size, err := o.readMetrics()
	if err != nil || !exists(o.file(metricsFile)) {
		return err
	}
	return os.Truncate(o.file(metricsFile), int64(size))
}

func appendLine(path string, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
