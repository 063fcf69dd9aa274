package rundir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"chuhe/internal/store/atomicfile"
)

// A Metric is one line of metrics.jsonl: the run when a generation was judged.
type Metric struct {
	Generation int  `json:"generation"`
	Promoted   bool `json:"promoted"`
	Champion   int  `json:"champion"`

	// Fingerprint tells a promoted network from any other of its number.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Hidden is the candidate's width, and CandidateAt the count of positions learned from when it was taken.
	Hidden      int   `json:"hidden,omitzero"`
	CandidateAt int64 `json:"candidate_at,omitzero"`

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

	// The losses of the champion that the candidate faced, on positions that were played after it was taken.
	HeldOutValueLoss  float64 `json:"held_out_value_loss,omitzero"`
	HeldOutPolicyLoss float64 `json:"held_out_policy_loss,omitzero"`
	// PlayedOut counts the games that went on where they could have been resigned.
	// FalseResignationRate is the share of them that the leader did not win.
	PlayedOut            int     `json:"played_out"`
	FalseResignationRate float64 `json:"false_resignation_rate"`
	// PlayedOutLevel and FalseDrawRate are the same for the games that could have been drawn early.
	PlayedOutLevel int     `json:"played_out_level,omitzero"`
	FalseDrawRate  float64 `json:"false_draw_rate,omitzero"`

	LearningRate float64 `json:"learning_rate"`

	// The candidate's games against the champion.
	GateWins   int `json:"gate_wins"`
	GateDraws  int `json:"gate_draws"`
	GateLosses int `json:"gate_losses"`
	// GatePairs counts the pairs of games by the candidate's half-points, from 0 to 4.
	GatePairs [5]int `json:"gate_pairs"`
}

// Metrics returns a metric for each generation judged, but for any that a damaged folder has lost.
func (d *Dir) Metrics() ([]Metric, error) {
	log, err := d.readMetrics()
	if err == nil {
		err = log.fault(d.file(metricsFile))
	}
	if err != nil {
		return nil, d.damage(err)
	}
	// A live run may have gone on since its state was read.
	return slices.DeleteFunc(log.metrics(), func(m Metric) bool { return m.Generation > d.State.Generation }), nil
}

// A metricsLog is metrics.jsonl as it was found.
type metricsLog struct {
	lines []metricsLine
	// torn means that the last line was cut short, and is not among the lines.
	torn bool
}

type metricsLine struct {
	Metric
	number int
	text   []byte
	err    error
}

func (d *Dir) readMetrics() (metricsLog, error) {
	text, err := d.readText(metricsFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return parseMetrics(text), err
}

func parseMetrics(text []byte) (log metricsLog) {
	number := 0
	for raw := range bytes.Lines(text) {
		number++
		line := metricsLine{number: number, text: bytes.TrimSpace(raw)}
		if len(line.text) == 0 {
			continue
		}
		line.err = json.Unmarshal(line.text, &line.Metric)
		if log.torn = line.err != nil && !bytes.HasSuffix(raw, []byte("\n")); !log.torn {
			log.lines = append(log.lines, line)
		}
	}
	return log
}

// fault names the first line that is garbled or out of order.
func (log metricsLog) fault(path string) error {
	for _, line := range log.lines {
		if line.err != nil {
			return fmt.Errorf("%s, line %d, is garbled: %w", path, line.number, line.err)
		}
	}
	var before metricsLine
	for _, line := range log.lines {
		if line.Generation <= before.Generation {
			return fmt.Errorf("%s is out of order: line %d has generation %d, after generation %d", path, line.number, line.Generation, before.Generation)
		}
		before = line
	}
	return nil
}

func (log metricsLog) metrics() (metrics []Metric) {
	for _, line := range log.lines {
		metrics = append(metrics, line.Metric)
	}
	return metrics
}

// last returns the zero Metric if there is none.
func (log metricsLog) last() Metric {
	if len(log.lines) == 0 {
		return Metric{}
	}
	return log.lines[len(log.lines)-1].Metric
}

func (log metricsLog) find(generation int) (Metric, bool) {
	i := slices.IndexFunc(log.lines, func(line metricsLine) bool { return line.Generation == generation })
	if i < 0 {
		return Metric{}, false
	}
	return log.lines[i].Metric, true
}

func (d *Dir) writeMetrics(log metricsLog) error {
	var text []byte
	for _, line := range log.lines {
		text = append(append(text, line.text...), '\n')
	}
	return atomicfile.Write(d.file(metricsFile), text)
}
