package rundir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"chuhe/internal/store/atomicfile"
	"chuhe/nn"
)

// State is the run's counters. Writing it is what commits a generation.
type State struct {
	Version int `json:"version"`
	// Generation counts the candidates judged, and Champion is the number of the last to pass.
	Generation int `json:"generation"`
	Champion   int `json:"champion"`
	Promotions int `json:"promotions"`
	Rejections int `json:"rejections"`
	// CandidateAt is how many positions had been learned from when the last candidate was taken.
	CandidateAt int64   `json:"candidate_at"`
	CPUSeconds  float64 `json:"cpu_seconds"`
	WallSeconds float64 `json:"wall_seconds"`
	// Inherited counts the positions behind the network that the run began from. Its schedules go on from there.
	Inherited int64 `json:"inherited_positions,omitzero"`
	// Starts counts the positions in starts.json.
	Starts int `json:"starts,omitzero"`
	// Stored is the run's totals when they were last counted, which shows whether games have gone since.
	Stored Count `json:"stored,omitzero"`
	// Deleted counts what is gone from games/.
	Deleted Deleted `json:"deleted,omitzero"`
}

// Streak counts the rejections since the last promotion.
func (s State) Streak() int { return s.Generation - s.Champion }

// after returns the state once a later generation has been judged.
func (s State) after(m Metric) State {
	if m.Promoted {
		s.Promotions, s.Champion = s.Promotions+1, m.Generation
	}
	s.Generation, s.Rejections = m.Generation, m.Generation-s.Promotions
	s.CandidateAt = cmp.Or(m.CandidateAt, m.Positions, s.CandidateAt)
	s.CPUSeconds, s.WallSeconds = max(s.CPUSeconds, m.CPUSeconds), max(s.WallSeconds, m.WallSeconds)
	return s
}

func (d *Dir) readState() (State, error) {
	text, err := d.readText(stateFile)
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, fmt.Errorf("%s %w: it has no %s", d.Path, ErrNoRun, stateFile)
	} else if err != nil {
		return State{}, err
	}
	s, err := parseState(text)
	if err != nil {
		return State{}, fmt.Errorf("%s is %w", d.file(stateFile), err)
	}
	return s, nil
}

func parseState(text []byte) (s State, err error) {
	err = json.Unmarshal(text, &s)
	switch {
	case s.Version > formatVersion:
		return s, fmt.Errorf("%w: its format is version %d, so upgrade", nn.ErrNewer, s.Version)
	case err != nil:
		return s, fmt.Errorf("damaged: %w", err)
	case s.Version < 1 || min(s.Champion, s.Promotions, s.Rejections, s.Streak()) < 0 || s.Generation != s.Promotions+s.Rejections,
		min(s.CandidateAt, s.Inherited, s.Deleted.Games, s.Deleted.Positions) < 0:
		return s, errors.New("damaged: its counters do not add up")
	}
	return s, nil
}

func (d *Dir) writeState(s State) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err == nil {
		err = atomicfile.Write(d.file(stateFile), append(text, '\n'))
	}
	if err == nil {
		d.State = s
	}
	return err
}
