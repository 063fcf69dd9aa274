package ladder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"chuhe/internal/match/chart"
	"chuhe/internal/store/atomicfile"
)

const (
	csvName          = "ratings.csv"
	lockPollInterval = 100 * time.Millisecond
)

// A folder holds a ladder's files, and is locked against other ladders. The
// system drops the lock if the process dies.
type folder struct {
	path string
	lock *flock.Flock
}

// claimFolder waits its turn, since the ladder ahead may well play the same games.
func claimFolder(ctx context.Context, path string, logf func(string, ...any)) (*folder, error) {
	f := &folder{path, flock.New(filepath.Join(path, "ladder.lock"))}
	locked, err := false, os.MkdirAll(path, 0o777)
	if err == nil {
		locked, err = f.lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("the ladder cannot keep its files in %s (choose another folder with --out): %w", path, err)
	}
	if !locked {
		logf("Waiting for another ladder to finish with %s.", path)
		if _, err := f.lock.TryLockContext(ctx, lockPollInterval); err != nil {
			return nil, err
		}
	}
	atomicfile.RemoveLeftovers(path, func(name string) bool {
		return name == csvName || strings.HasPrefix(name, "results-") || filepath.Ext(name) == ".png" || filepath.Ext(name) == ".svg"
	})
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
			stored, err := readResults(filepath.Join(path, c.fileName()), c)
			if err != nil {
				return nil, err
			}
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

// publish writes the CSV and the charts, and returns their paths.
func (f *folder) publish(report *Report, runs []*run) ([]string, error) {
	var paths []string
	write := func(name string, encode func() ([]byte, error)) error {
		content, err := encode()
		if err != nil {
			return err
		}
		path := filepath.Join(f.path, name)
		paths = append(paths, path)
		return atomicfile.Write(path, content)
	}
	if err := write(csvName, func() ([]byte, error) { return encodeCSV(report.Players) }); err != nil {
		return nil, err
	}
	for _, c := range charts(report, runs) {
		for _, format := range []chart.Format{chart.PNG, chart.SVG} {
			if err := write(c.name+"."+string(format), func() ([]byte, error) { return c.Render(format) }); err != nil {
				return nil, err
			}
		}
	}
	return paths, nil
}
