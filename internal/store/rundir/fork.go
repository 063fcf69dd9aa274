package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"chuhe/configs"
	"chuhe/internal/store/atomicfile"
)

// Fork copies the run, as it stood when it was opened, to a new folder with other settings, which may have another seed.
// The copy has the champion, the trainer's state and every game, but no earlier generation.
func (d *Dir) Fork(path string, config configs.Config) error {
	fork := &Dir{Path: path}
	for _, folder := range []string{netsFolder, gamesFolder} {
		if err := os.MkdirAll(fork.file(folder), 0o777); err != nil {
			return err
		}
	}
	for _, name := range d.shardNames() {
		// A finished shard never changes, so the two runs can share it, where the disk allows that.
		if os.Link(d.file(gamesFolder, name), fork.file(gamesFolder, name)) != nil {
			if err := copyFile(d.file(gamesFolder, name), fork.file(gamesFolder, name)); err != nil {
				return err
			}
		}
	}
	err := copyFile(d.NetworkPath(d.State.Champion), fork.NetworkPath(d.State.Champion))
	for _, name := range []string{championFile, checkpointFile, metricsFile, changesFile, teachersFile, startsFile} {
		if copyErr := copyFile(d.file(name), fork.file(name)); !errors.Is(copyErr, fs.ErrNotExist) {
			err = errors.Join(err, copyErr)
		}
	}
	if now, openErr := Open(d.Path); openErr != nil || now.State != d.State || d.InUse() {
		return fmt.Errorf("%s is in use or has changed, so its copies would differ: stop it first", d.Path)
	}
	return errors.Join(err, fork.writeConfig(config), fork.writeState(d.State))
}

func copyFile(from, to string) error {
	content, err := atomicfile.Read(from)
	if err != nil {
		return err
	}
	return atomicfile.Write(to, content)
}
