// Package rundir is the run folder: its files, their order of writing, and its locks.
//
// Any process may read a [Dir] or add games to it at any time. Only the one
// [Owner] changes anything else. Every file is replaced whole or appended to, so
// a kill at any moment leaves a folder that opens.
package rundir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"chuhe/configs"
	"chuhe/internal/atomicfile"
)

const (
	stateFile      = "run.json"
	configFile     = "config.toml"
	championFile   = "champion.safetensors"
	candidateFile  = "candidate.safetensors"
	checkpointFile = "checkpoint.safetensors"
	metricsFile    = "metrics.jsonl"
	changesFile    = "changes.jsonl"
	teachersFile   = "teachers.jsonl"
	ownerLockFile  = "owner.lock"
	createLockFile = "create.lock"
	ledgerFile     = "workers.json"
	clusterFolder  = "cluster"
	netsFolder     = "nets"
	gamesFolder    = "games"

	formatVersion = 1
)

// ErrNoRun is the error of a folder that holds no run.
var ErrNoRun = errors.New("holds no run")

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
	// Deleted counts what the disk budget has removed from games/.
	Deleted Deleted `json:"deleted,omitzero"`
}

// Streak counts the rejections since the last promotion.
func (s State) Streak() int { return s.Generation - s.Champion }

// A Dir is a run folder, with its state and config as they stood when it was opened.
type Dir struct {
	Path   string
	State  State
	Config configs.Config
}

// Open reads a run folder, which may be live.
func Open(path string) (*Dir, error) {
	d := &Dir{Path: path}
	text, err := atomicfile.Read(d.file(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w: it has no %s", path, ErrNoRun, stateFile)
	} else if err != nil {
		return nil, err
	}
	if d.State, err = parseState(text); err != nil {
		return nil, fmt.Errorf("%s is %w", d.file(stateFile), err)
	}
	if text, err = atomicfile.Read(d.file(configFile)); err != nil {
		return nil, err
	}
	if d.Config, err = configs.Parse(text); err != nil {
		return nil, fmt.Errorf("config %s: %w", d.file(configFile), err)
	}
	return d, nil
}

func parseState(text []byte) (s State, err error) {
	err = json.Unmarshal(text, &s)
	switch {
	case s.Version > formatVersion:
		return s, fmt.Errorf("from a newer version of Chuhe: its format is version %d, so upgrade", s.Version)
	case err != nil:
		return s, fmt.Errorf("damaged: %w", err)
	case s.Version < 1 || min(s.Champion, s.Promotions, s.Rejections, s.Streak()) < 0 || s.Generation != s.Promotions+s.Rejections:
		return s, errors.New("damaged: its counters do not add up")
	}
	return s, nil
}

func (d *Dir) file(names ...string) string {
	return filepath.Join(append([]string{d.Path}, names...)...)
}

// ChampionPath returns the path of the champion's file.
func (d *Dir) ChampionPath() string { return d.file(championFile) }

// CandidatePath returns the path of the network that waits for the gate.
func (d *Dir) CandidatePath() string { return d.file(candidateFile) }

// CheckpointPath returns the path of the trainer's state.
func (d *Dir) CheckpointPath() string { return d.file(checkpointFile) }

// ClusterPath returns the folder for a learner's secrets and its server's files.
func (d *Dir) ClusterPath() string { return d.file(clusterFolder) }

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

func (d *Dir) writeConfig(c configs.Config) error {
	const heading = "# This run's settings. Change them with: chuhe run --set key=value\n\n"
	err := atomicfile.Write(d.file(configFile), append([]byte(heading), c.Encode()...))
	if err == nil {
		d.Config = c
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
