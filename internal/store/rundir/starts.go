package rundir

import (
	"errors"
	"fmt"
	"io/fs"

	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/starts"
)

// Starts returns the positions that a share of the run's games begin from, or nil if it has none.
func (d *Dir) Starts() (*starts.List, error) {
	text, err := d.readText(startsFile)
	if errors.Is(err, fs.ErrNotExist) && d.State.Starts == 0 {
		return nil, nil
	} else if err != nil {
		return nil, d.damage(err)
	}
	g, err := d.Config.NewGame()
	if err != nil {
		return nil, err
	}
	list, err := starts.Decode(text, g)
	if err != nil {
		return nil, d.damage(fmt.Errorf("%s is %w", d.file(startsFile), err))
	}
	return list, nil
}

// SetStarts replaces the run's starts.
func (o *Owner) SetStarts(list *starts.List) error {
	if err := atomicfile.Write(o.file(startsFile), list.Encode()); err != nil {
		return err
	}
	return o.Update(func(s *State) { s.Starts = len(list.Starts) })
}
