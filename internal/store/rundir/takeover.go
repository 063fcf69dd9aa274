package rundir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chuhe/configs"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/shardlock"
	"chuhe/nn"
)

// takeOver refuses a folder whose files disagree, and otherwise mends what a kill or a copy has left.
func (o *Owner) takeOver(next *configs.Config) error {
	s, err := openSurvey(o.Path)
	if err != nil {
		return err
	}
	if err := o.damage(errors.Join(s.disagreements()...)); err != nil {
		return err
	}
	if o.Dir = s.Dir; next == nil {
		next = &o.Config
	}
	if err := o.CheckChanges(*next); err != nil {
		return err
	}
	found := o.State
	o.State = s.committed()
	o.State.Stored = s.highWater()
	learned := o.State.CandidateAt
	if s.checkpoint != nil {
		learned = s.checkpoint.Positions
	}
	// Freeing comes before any writing, for the sake of a full disk.
	o.removeLeftovers()
	a, err := o.Archive()
	if err != nil {
		return err
	}
	if o.State.Deleted.Count = o.State.Deleted.plus(a.Lost); a.Lost.Games > 0 {
		o.notef("%d games have gone from %s. They still count in the totals, so that no schedule goes back.", a.Lost.Games, o.file(gamesFolder))
	}
	if err := o.enforceBudget(a, next.Storage.MaxGamesMB, learned); err != nil {
		return err
	}
	if err := o.settle(s, found); err != nil {
		return err
	}
	return o.reconfigure(*next)
}

// removeLeftovers deletes the temporary files and the locks of killed processes.
func (o *Owner) removeLeftovers() {
	atomicfile.RemoveLeftovers(o.Path, func(name string) bool {
		return slices.Contains([]string{stateFile, configFile, championFile, candidateFile, checkpointFile, metricsFile, startsFile, ledgerFile}, name)
	})
	atomicfile.RemoveLeftovers(o.file(netsFolder), func(string) bool { return true })
	for _, name := range o.shardNames() {
		if path := o.file(gamesFolder, name); exists(path+shardlock.Suffix) && !shardlock.Held(path) {
			_ = atomicfile.Remove(path + shardlock.Suffix)
		}
	}
}

// settle brings the files of a survey with no disagreements into step. found is the state as it was read.
func (o *Owner) settle(s *survey, found State) error {
	if pending := o.State.Generation + 1; slices.Contains(s.generations, pending) {
		if _, err := o.setAside(o.NetworkPath(pending)); err != nil {
			return err
		}
		s.generations = slices.DeleteFunc(s.generations, func(g int) bool { return g == pending })
	}
	if s.log.torn {
		if err := o.writeMetrics(s.log); err != nil {
			return err
		}
	}
	champion := s.champion
	if err := o.keepCopy(champion); err != nil {
		return err
	}
	if champion.Generation < o.State.Champion {
		if newest := s.newestNetwork(); newest != nil && newest.Generation > champion.Generation && newest.Game == champion.Game {
			champion = newest
		}
	}
	if champion.Generation < o.State.Champion {
		o.notef("The network of generation %d is missing, as in a copy of a live folder, so generation %d is the champion.", o.State.Champion, champion.Generation)
		for _, generation := range s.generations {
			if generation > champion.Generation {
				if _, err := o.setAside(o.NetworkPath(generation)); err != nil {
					return err
				}
			}
		}
		o.State.Champion = champion.Generation
	}
	if o.State != found {
		if err := o.writeState(o.State); err != nil {
			return err
		}
	}
	if champion == s.champion {
		return nil
	}
	return champion.Save(o.ChampionPath())
}

// keepCopy makes sure that nets/ has a champion.
func (o *Owner) keepCopy(champion *nn.Network) error {
	path := o.NetworkPath(champion.Generation)
	if filed, err := nn.Load(path); err == nil && filed.Generation == champion.Generation && slices.Equal(filed.Weights, champion.Weights) {
		return nil
	}
	if exists(path) {
		aside, err := o.setAside(path)
		if err != nil {
			return err
		}
		o.notef("Moved %s, which was not a copy of the champion, to %s.", path, aside)
	}
	return o.saveNetwork(champion)
}

// asidePath returns a free name in aside/ for a file.
func (d *Dir) asidePath(path string) string {
	extension := filepath.Ext(path)
	aside := d.file(asideFolder, filepath.Base(path))
	stem := strings.TrimSuffix(aside, extension)
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return aside
}

// setAside moves a doubtful file to aside/, where nothing reads or deletes it.
func (o *Owner) setAside(path string) (aside string, err error) {
	if err := os.MkdirAll(o.file(asideFolder), 0o777); err != nil {
		return "", err
	}
	aside = o.asidePath(path)
	return aside, atomicfile.Rename(path, aside)
}
