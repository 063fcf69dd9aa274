package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"chuhe/internal/architecture"
	"chuhe/internal/store/checkpoint"
	"chuhe/nn"
)

// A survey is what each file of a folder says about how far the run has come.
type survey struct {
	*Dir
	champion      *nn.Network
	championErr   error
	checkpoint    *checkpoint.Checkpoint // nil if there is none
	checkpointErr error
	generations   []int
	log           metricsLog
}

// takeSurvey reads all but the state and the config. Reading those afterwards means that in a live folder no file is ahead of them.
func takeSurvey(path string) (s *survey, err error) {
	s = &survey{Dir: &Dir{Path: path}}
	s.champion, s.championErr = s.Champion()
	s.generations = s.storedGenerations()
	var sizes architecture.Spec
	if s.champion != nil {
		sizes = s.champion.Spec
	} else if n := s.newestNetwork(); n != nil {
		sizes = n.Spec
	}
	if s.checkpoint, s.checkpointErr = checkpoint.Load(s.CheckpointPath(), sizes); errors.Is(s.checkpointErr, fs.ErrNotExist) {
		s.checkpointErr = nil
	}
	s.log, err = s.readMetrics()
	return s, err
}

func openSurvey(path string) (*survey, error) {
	s, err := takeSurvey(path)
	if err == nil {
		s.Dir, err = Open(path)
	}
	return s, err
}

// filed returns a generation's network if nets/ has it intact, and otherwise nil.
func (s *survey) filed(generation int) *nn.Network {
	if n, err := nn.Load(s.NetworkPath(generation)); err == nil && n.Generation == generation {
		return n
	}
	return nil
}

func (s *survey) newestNetwork() *nn.Network {
	for _, generation := range slices.Backward(s.generations) {
		if n := s.filed(generation); n != nil {
			return n
		}
	}
	return nil
}

// testimony reports whether another file shows a network to be this run's, and if none does, whether one shows that it is not.
func (s *survey) testimony(n *nn.Network) (confirmed, denied bool) {
	filed := s.filed(n.Generation)
	m, logged := s.log.find(n.Generation)
	if filed != nil && slices.Equal(filed.Weights, n.Weights) || logged && m.Fingerprint == fingerprintOf(n) {
		return true, false
	}
	return false, filed != nil || logged && (m.Fingerprint != "" || !m.Promoted)
}

// committed returns the state, with the last generation if only a kill kept that from being counted.
func (s *survey) committed() State {
	m := s.log.last()
	if m.Generation == s.State.Generation+1 && (!m.Promoted || s.filed(m.Generation) != nil) {
		if next := s.State.after(m); next.Champion == m.Champion {
			return next
		}
	}
	return s.State
}

// disagreements lists what keeps the run from going on. A file that is merely behind the state
// is none of them, since a copy of a live folder has such files, and going on destroys nothing.
func (s *survey) disagreements() (faults []error) {
	note := func(err error) {
		if err != nil {
			faults = append(faults, err)
		}
	}
	state := s.committed()
	if err := s.log.fault(s.file(metricsFile)); err != nil {
		note(err)
	} else if last := s.log.last().Generation; last > state.Generation {
		note(fmt.Errorf("%s goes up to generation %d, but %s only to %d", s.file(metricsFile), last, stateFile, state.Generation))
	}
	// The next generation's network may have been stored just before a kill.
	if i := slices.IndexFunc(s.generations, func(g int) bool { return g > state.Champion && g != state.Generation+1 }); i >= 0 {
		note(fmt.Errorf("%s has generation %d, but %s says that the last champion was %d", s.file(netsFolder), slices.Max(s.generations[i:]), stateFile, state.Champion))
	}
	note(s.championFault(state))
	if note(s.checkpointErr); s.checkpoint != nil {
		note(s.checkGame(s.CheckpointPath(), s.checkpoint.Spec.Game))
	}
	_, err := s.Starts()
	note(err)
	return faults
}

func (s *survey) championFault(state State) error {
	if s.championErr != nil {
		return s.championErr
	}
	if err := s.checkGame(s.ChampionPath(), s.champion.Game); err != nil {
		return err
	}
	switch confirmed, denied := s.testimony(s.champion); {
	case s.champion.Generation > state.Champion:
		return fmt.Errorf("%s is generation %d, but %s says that the last champion was %d", s.ChampionPath(), s.champion.Generation, stateFile, state.Champion)
	case denied, !confirmed && s.champion.Generation < state.Champion:
		return fmt.Errorf("%s is not the run's champion of generation %d, nor any earlier one; to build on it, give it to run --init with a new folder", s.ChampionPath(), state.Champion)
	}
	return nil
}

func (d *Dir) checkGame(path, game string) error {
	if game != d.Config.Game {
		return fmt.Errorf("%s is for %s, but %s says that the run is of %s", path, game, configFile, d.Config.Game)
	}
	return nil
}

// highWater returns the most games that any file says the run has had.
func (s *survey) highWater() Count {
	m := s.log.last()
	if s.State.Stored.Positions >= m.Positions {
		return s.State.Stored
	}
	return Count{m.Games, m.Positions, s.State.Stored.Imported}
}
