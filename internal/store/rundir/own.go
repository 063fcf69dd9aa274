package rundir

import (
	"path/filepath"
	"slices"
	"strings"
)

// The names that a run keeps for itself in its folder.
var (
	ownFiles = []string{
		stateFile, configFile, championFile, candidateFile, checkpointFile, metricsFile,
		changesFile, teachersFile, gainsFile, startsFile, ledgerFile,
	}
	ownNames = slices.Concat(ownFiles, []string{ownerLockFile, createLockFile, netsFolder, gamesFolder, clusterFolder, asideFolder})
)

// OwnerOf returns the run that an absolute path belongs to, whether or not the file exists yet.
// A user's other files in a run folder belong to no run.
func OwnerOf(path string) (run string, owned bool) {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		// Some file systems ignore case.
		if slices.Contains(ownNames, strings.ToLower(filepath.Base(path))) && (&Dir{Path: folder}).wasRun() {
			return folder, true
		}
	}
	return "", false
}

// OwnPaths lists where a run's own files and folders are, or returns nil if there is no run in the folder.
func OwnPaths(folder string) (paths []string) {
	if d := (&Dir{Path: folder}); d.wasRun() {
		for _, name := range ownNames {
			paths = append(paths, d.file(name))
		}
	}
	return paths
}

// wasRun reports whether a run was ever made in the folder, however damaged it is now. Other programs use
// the same file names, and users collect networks, so it takes a file that only a run has, or two sorts of trained work.
func (d *Dir) wasRun() bool {
	if exists(d.file(createLockFile)) {
		return true
	}
	if text, err := d.readText(stateFile); err == nil && strings.Contains(string(text), `"promotions"`) {
		return true
	}
	if _, err := d.readConfig(); err == nil {
		return d.trainedWork() != ""
	}
	_, championErr := d.Champion()
	log, _ := d.readMetrics()
	sorts := 0
	for _, found := range []bool{championErr == nil || len(d.storedGenerations()) > 0, len(d.shardNames()) > 0, log.last().Generation > 0} {
		if found {
			sorts++
		}
	}
	return sorts >= 2
}

// inTheWay names a file that a new run would overwrite or take for its own, or returns "".
func (d *Dir) inTheWay() string {
	if i := slices.IndexFunc(ownFiles, func(name string) bool { return exists(d.file(name)) }); i >= 0 {
		return ownFiles[i]
	}
	if generations := d.storedGenerations(); len(generations) > 0 {
		return filepath.Join(netsFolder, filepath.Base(d.NetworkPath(generations[0])))
	}
	if shards := d.shardNames(); len(shards) > 0 {
		return filepath.Join(gamesFolder, shards[0])
	}
	return ""
}
