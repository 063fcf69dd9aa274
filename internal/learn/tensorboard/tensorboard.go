// Package tensorboard writes a run's losses, speeds and measured Elo as TensorBoard's event files.
// A step is a position that the run has played.
package tensorboard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"chuhe/internal/learn/trend"
	"chuhe/internal/store/output"
	"chuhe/internal/store/rundir"
)

// filePrefix is how TensorBoard knows its files. It reads them in the order of their names.
const filePrefix = "events.out.tfevents."

// A Writer adds one file to a folder. It is safe for concurrent use.
type Writer struct {
	mu   sync.Mutex
	file *os.File
	run  *rundir.Dir
	last rundir.Metric
}

// Open begins a file for what the run does next. In a folder that has no events yet, the run's past comes first.
func Open(guard output.Guard, folder string, run *rundir.Dir) (*Writer, error) {
	past, err := run.Metrics()
	if err != nil {
		return nil, err
	}
	if err := guard.MakeFolder(folder); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	file, err := os.OpenFile(filepath.Join(folder, fmt.Sprintf("%s%d.%09d.chuhe", filePrefix, now.Unix(), now.Nanosecond())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	w, records := &Writer{file: file, run: run}, versionRecord(now)
	isNew := !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), filePrefix) })
	for _, m := range past {
		if isNew {
			// The past is dated as if the run had never paused.
			ago := time.Duration((past[len(past)-1].WallSeconds - m.WallSeconds) * float64(time.Second))
			records = append(records, scalarsRecord(now.Add(-ago), m.Positions, generationScalars(w.last, m))...)
		}
		w.last = m
	}
	for gains, i := run.Gains(), 0; isNew && i < len(gains); i++ {
		records = append(records, gainRecord(now, gains[i])...)
	}
	if _, err := file.Write(records); err != nil {
		_ = file.Close()
		return nil, err
	}
	return w, nil
}

// Judged adds a generation.
func (w *Writer) Judged(m rundir.Metric) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.file.Write(scalarsRecord(time.Now(), m.Positions, generationScalars(w.last, m)))
	w.last = m
	return err
}

// Measured adds the run's latest measurement.
func (w *Writer) Measured() error {
	gains := w.run.Gains()
	if len(gains) == 0 {
		return nil
	}
	_, err := w.file.Write(gainRecord(time.Now(), gains[len(gains)-1]))
	return err
}

// Close ends the file.
func (w *Writer) Close() error { return w.file.Close() }

// generationScalars takes the speeds from the time since the generation before.
func generationScalars(before, m rundir.Metric) []scalar {
	scalars := []scalar{
		{"loss/value", m.ValueLoss}, {"loss/policy", m.PolicyLoss},
		{"games/length", m.GameLength}, {"games/draw_rate", m.DrawRate},
		{"training/learning_rate", m.LearningRate}, {"training/generation", float64(m.Generation)}, {"training/champion", float64(m.Champion)},
	}
	if m.HeldOutValueLoss != 0 {
		scalars = append(scalars, scalar{"loss/held_out_value", m.HeldOutValueLoss}, scalar{"loss/held_out_policy", m.HeldOutPolicyLoss})
	}
	if seconds := m.WallSeconds - before.WallSeconds; seconds > 0 {
		scalars = append(scalars,
			scalar{"speed/games_per_second", float64(m.Games-before.Games) / seconds},
			scalar{"speed/positions_per_second", float64(m.Positions-before.Positions) / seconds},
			scalar{"speed/samples_per_second", float64(m.Samples-before.Samples) / seconds})
	}
	return scalars
}

// gainRecord leaves out a rating that is only a bound, since a chart would show it as a measurement, and one against another built-in network.
func gainRecord(at time.Time, gain rundir.Gain) []byte {
	var scalars []scalar
	r := trend.Of([]rundir.Gain{gain})
	if r.Gain != nil && r.GainBound == "" {
		scalars = append(scalars, scalar{"elo/over_half_the_positions", *r.Gain})
	}
	if r.Builtin != nil && r.BuiltinBound == "" && !r.BuiltinReplaced {
		scalars = append(scalars, scalar{"elo/over_builtin", *r.Builtin})
	}
	return scalarsRecord(at, gain.Positions, scalars)
}
