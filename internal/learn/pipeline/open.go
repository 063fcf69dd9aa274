package pipeline

import (
	"fmt"

	"chuhe/configs"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
)

// OpenFolder opens a run folder, creating it if need be, and returns the settings that it is to have now.
// It calls note with each part of the request that a run which has begun does not take.
func OpenFolder(path string, r runconfig.Request, note func(string)) (dir *rundir.Dir, next configs.Config, err error) {
	dir, created, err := rundir.OpenOrCreate(path, r.Initial)
	if err != nil {
		return nil, next, err
	}
	if created {
		return dir, dir.Config, nil
	}
	if next, err = r.Resume(dir); err != nil {
		return nil, next, err
	}
	if r.Init != "" {
		note(fmt.Sprintf("%s has begun already, so --init is not used.", dir.Path))
	}
	ignored, err := r.Ignored(dir, next)
	for _, c := range ignored {
		note(fmt.Sprintf("The stored %s = %s holds, not %s's %s. Use --set to change it.", c.Key, c.From, r.Config, c.To))
	}
	return dir, next, err
}

// OwnFolder locks a run folder, and stores new settings unless they are nil. It calls note with each thing that this has mended.
func OwnFolder(path string, next *configs.Config, note func(string)) (*rundir.Owner, error) {
	owner, err := rundir.OwnWith(path, next)
	if err != nil {
		return nil, err
	}
	for _, text := range owner.Notes {
		note(text)
	}
	return owner, nil
}
