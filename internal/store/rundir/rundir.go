// Package rundir is the run folder: its files, their order of writing, and its locks.
//
// Any process may read a [Dir] or add games to it at any time. Only the one
// [Owner] changes anything else. Every file is replaced whole or appended to, so
// a kill at any moment leaves a folder that opens. Nothing trained is deleted or overwritten
// on the word of one file: where files disagree by more than a kill explains, only [Repair] goes on.
package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/internal/store/atomicfile"
	"chuhe/nn"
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
	gainsFile      = "gains.jsonl"
	startsFile     = "starts.json"
	asideFolder    = "aside"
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

// A DamageError is a fault in a run folder that [Repair] can mend.
type DamageError struct {
	Folder string
	Cause  error
}

func (e DamageError) Error() string { return e.Cause.Error() }

func (e DamageError) Unwrap() error { return e.Cause }

// damage marks an error as one to repair, unless the remedy is another.
func (d *Dir) damage(cause error) error {
	if cause == nil || beyondRepair(cause) {
		return cause
	}
	return DamageError{d.Path, cause}
}

// beyondRepair reports whether a file that could not be read may well be whole.
func beyondRepair(err error) bool {
	_, unreadable := errors.AsType[*fs.PathError](err)
	return errors.Is(err, nn.ErrNewer) || errors.Is(err, data.ErrNewer) || unreadable && !errors.Is(err, fs.ErrNotExist)
}

// A Dir is a run folder, with its state and config as they stood when it was opened.
type Dir struct {
	Path   string
	State  State
	Config configs.Config
}

// Open reads a run folder, which may be live.
func Open(path string) (*Dir, error) {
	d := &Dir{Path: path}
	var err error
	if d.State, err = d.readState(); err == nil {
		d.Config, err = d.readConfig()
	} else if errors.Is(err, ErrNoRun) && (d.trainedWork() == "" || !d.wasRun()) {
		return nil, err
	} else if !beyondRepair(err) && !d.wasRun() {
		return nil, fmt.Errorf("%s %w: its %s is not Chuhe's", path, ErrNoRun, stateFile)
	}
	if err != nil {
		return nil, d.damage(err)
	}
	return d, nil
}

// readText reads a file that an editor may have saved.
func (d *Dir) readText(name string) ([]byte, error) {
	content, err := atomicfile.Read(d.file(name))
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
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

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SamePath reports whether two paths lead to one file or folder, which exists.
func SamePath(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
