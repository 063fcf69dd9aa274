package rundir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"chuhe/nn"
)

// planMetrics renumbers each line whose neighbours show what its generation must be, and drops any other that does not fit.
func (r *repair) planMetrics() {
	var mended metricsLog
	var faults []string
	lines := r.log.lines
	for i, line := range lines {
		previous := mended.last().Generation
		// The last line has the state for its neighbour.
		next, known := r.State.Generation+1, false
		if k := slices.IndexFunc(lines[i+1:], func(l metricsLine) bool { return l.err == nil }); k >= 0 {
			next, known = lines[i+1+k].Generation, true
		}
		switch {
		case line.err != nil:
			faults = append(faults, fmt.Sprintf("line %d is garbled", line.number))
			continue
		case line.Generation == previous+1:
		case next == previous+2:
			faults = append(faults, fmt.Sprintf("line %d has generation %d for %d", line.number, line.Generation, previous+1))
			line.Generation = previous + 1
			line.text, _ = json.Marshal(line.Metric) // it was read from JSON
		case line.Generation <= previous, known && next > previous && line.Generation >= next:
			faults = append(faults, fmt.Sprintf("line %d is out of order", line.number))
			continue
		}
		mended.lines = append(mended.lines, line)
	}
	if r.log = mended; len(faults) > 0 {
		const shown = 5
		why := strings.Join(faults[:min(len(faults), shown)], ", ")
		if len(faults) > shown {
			why += fmt.Sprintf(", and %d more", len(faults)-shown)
		}
		what := fmt.Sprintf("Rewrite %s with %d lines", metricsFile, len(mended.lines))
		r.replace(r.file(metricsFile), what, errors.New(why), func() error { return r.writeMetrics(mended) })
	}
}

// planNetworks makes the newest of the run's own networks its champion.
func (r *repair) planNetworks() error {
	var newest *nn.Network
	for _, generation := range r.generations {
		path := r.NetworkPath(generation)
		n, why := nn.Load(path)
		if why == nil {
			why = r.checkGame(path, n.Game)
		}
		if why == nil && n.Generation != generation {
			why = fmt.Errorf("it is generation %d", n.Generation)
		}
		switch {
		case beyondRepair(why):
			return why
		case why != nil:
			r.moveAside(path, why)
		default:
			if newest = n; generation == 0 {
				r.State.Inherited = n.Positions
			}
		}
	}
	if why := r.networkFault(r.CandidatePath()); why != nil && !errors.Is(why, fs.ErrNotExist) && !beyondRepair(why) {
		r.moveAside(r.CandidatePath(), why)
	}
	why := r.doubtChampion(newest)
	if why == nil {
		// Taking over replaces one that is merely behind.
		if newest != nil && newest.Generation > r.champion.Generation {
			r.champion = newest
		}
		return nil
	}
	champion, source, err := r.substitute(newest)
	r.champion = champion
	r.replace(r.ChampionPath(), fmt.Sprintf("Rebuild %s from %s", championFile, source), why, func() error {
		return cmp.Or(r.saveNetwork(champion), champion.Save(r.ChampionPath()))
	})
	return err
}

func (r *repair) doubtChampion(newest *nn.Network) error {
	if r.championErr != nil {
		return r.championErr
	}
	if err := r.checkGame(r.ChampionPath(), r.champion.Game); err != nil {
		return err
	}
	confirmed, denied := r.testimony(r.champion)
	outdone := newest != nil && newest.Generation > r.champion.Generation
	// The state and the metrics are two witnesses.
	unheardOf := r.champion.Generation > r.State.Generation && r.State.Generation == r.log.last().Generation && newest != nil && newest.Generation == r.State.Champion
	if denied || !confirmed && (outdone || unheardOf) {
		return fmt.Errorf("the other files do not know it as generation %d of this run", r.champion.Generation)
	}
	return nil
}

// substitute returns the best champion that is left.
func (r *repair) substitute(newest *nn.Network) (champion *nn.Network, source string, err error) {
	if newest != nil {
		return newest, r.name(r.NetworkPath(newest.Generation)), nil
	}
	// It takes the number 0, which no metric describes.
	if c := r.checkpoint; c != nil {
		return c.Averaged(), "the checkpoint", nil
	}
	r.State.Inherited, r.relearn = 0, true
	champion, err = r.Config.RandomNetwork()
	return champion, "random weights, which will learn from the stored games", err
}

// planState counts whatever generations the metrics and the networks show.
func (r *repair) planState(found State, why error) {
	s := r.State
	s.Version = formatVersion
	for _, m := range r.log.metrics() {
		if m.Generation > s.Generation {
			s = s.after(m)
		}
	}
	if r.champion.Generation > s.Generation {
		s = s.after(Metric{Generation: r.champion.Generation, Promoted: true})
	}
	if s.Champion = r.champion.Generation; r.relearn {
		s.CandidateAt = 0
	}
	if s == found {
		return
	}
	if s.Generation != found.Generation || s.Champion != found.Champion {
		why = cmp.Or(why, fmt.Errorf("it says generation %d and champion %d", found.Generation, found.Champion))
	}
	what := fmt.Sprintf("Rebuild %s at generation %d, with champion %d", stateFile, s.Generation, s.Champion)
	r.replace(r.file(stateFile), what, cmp.Or(why, errors.New("its counts differ from the other files'")), func() error { return r.writeState(s) })
}
