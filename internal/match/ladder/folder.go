package ladder

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/filelock"
	"chuhe/internal/store/output"
)

const (
	csvName          = "ratings.csv"
	resultsPrefix    = "results-"
	lockPollInterval = 100 * time.Millisecond
)

// A folder holds a ladder's files, and is locked against other ladders. The
// system drops the lock if the process dies.
type folder struct {
	path  string
	guard output.Guard
	lock  *flock.Flock
}

// published returns the kinds of the CSV and the charts, by their names.
func published() map[string]output.Kind {
	kinds := map[string]output.Kind{csvName: output.Matching("a ladder's ratings", `^\x{FEFF}?name,run,generation,elo,`)}
	for _, c := range charts(new(Report), nil) {
		for _, format := range chartFormats {
			kinds[c.fileName(format)] = output.Kind{Name: "a chart that Chuhe drew", Recognise: format.Drew}
		}
	}
	return kinds
}

// claimFolder waits its turn, since the ladder ahead may well play the same games.
func claimFolder(ctx context.Context, guard output.Guard, path string, logf func(string, ...any)) (*folder, error) {
	f, kinds := &folder{path, guard, filelock.New(filepath.Join(path, "ladder.lock"))}, published()
	locked, err := false, guard.MakeFolder(path)
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if err == nil {
			err = guard.Check(filepath.Join(path, name), kinds[name])
		}
	}
	if err == nil {
		locked, err = f.lock.TryLock()
	}
	if errors.As(err, new(output.RefusedError)) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("the ladder cannot keep its files in %s (choose another folder with --out): %w", path, err)
	}
	if !locked {
		logf("Waiting for another ladder to finish with %s.", path)
		if _, err := f.lock.TryLockContext(ctx, lockPollInterval); err != nil {
			return nil, err
		}
	}
	atomicfile.RemoveLeftovers(path, func(name string) bool { return strings.HasPrefix(name, resultsPrefix) })
	return f, nil
}

func (f *folder) release() { _ = f.lock.Close() }

// gatherResults reads this folder's results and those kept in each run.
func (f *folder) gatherResults(c conditions, runs []*run) (results, error) {
	folders := []string{f.path}
	for _, r := range runs {
		folders = append(folders, filepath.Join(r.Path, folderName))
	}
	all := results{}
	for _, path := range folders {
		for _, c := range c.spellings() {
			file := filepath.Join(path, c.fileName())
			stored, err := readResults(file, c)
			if err != nil {
				return nil, err
			}
			stored.dateEngines(file)
			all.merge(stored)
		}
	}
	return all, nil
}

func (f *folder) saveResults(c conditions, r results) error {
	text, err := encodeResults(c, r)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(f.path, c.fileName()), text)
}

// publish writes the CSV and the charts, and returns their paths. An interrupted ladder leaves earlier ones alone.
func (f *folder) publish(report *Report, runs []*run) (paths []string, err error) {
	kinds := published()
	for name := range kinds {
		if _, err := os.Stat(filepath.Join(f.path, name)); err == nil && !report.Complete {
			return []string{}, nil
		}
	}
	write := func(name string, encode func() ([]byte, error)) error {
		content, err := encode()
		if err != nil {
			return err
		}
		path := filepath.Join(f.path, name)
		paths = append(paths, path)
		return f.guard.Replace(path, kinds[name], output.Bytes(content))
	}
	if err := write(csvName, func() ([]byte, error) { return encodeCSV(report.Players) }); err != nil {
		return nil, err
	}
	for _, c := range charts(report, runs) {
		for _, format := range chartFormats {
			if err := write(c.fileName(format), func() ([]byte, error) { return c.Render(format) }); err != nil {
				return nil, err
			}
		}
	}
	return paths, nil
}
