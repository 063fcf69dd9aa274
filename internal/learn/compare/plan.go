package compare

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"chuhe/internal/learn/train"
	"chuhe/internal/play/search"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// Stored is the config that stands for the settings of the run that a comparison goes on from.
const Stored = "stored"

// A trial is one run of one config.
type trial struct {
	config  int
	initial rundir.Initial
	path    string
}

// plan takes the configs in turn for each seed, so that a machine whose speed drifts treats them alike.
func (o Options) plan() (trials []trial, err error) {
	for seed := 1; seed <= o.Seeds; seed++ {
		for i, text := range o.Configs {
			t := trial{config: i}
			if t.initial, err = o.initial(o.request(text), int64(seed)); err == nil {
				err = train.CheckMemory(t.initial.Config, 1)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", text, err)
			}
			if t.path, err = o.pathOf(t.initial); err != nil {
				return nil, err
			}
			for _, other := range trials {
				if other.path == t.path {
					return nil, fmt.Errorf("%s and %s are the same settings", o.Configs[other.config], text)
				} else if other.initial.Config.Game != t.initial.Config.Game {
					return nil, fmt.Errorf("%s and %s are for different games", o.Configs[other.config], text)
				}
			}
			trials = append(trials, t)
		}
	}
	return trials, nil
}

func (o Options) request(text string) runconfig.Request {
	words, request := strings.Split(text, ","), o.Base
	if !strings.Contains(words[0], "=") {
		request.Config, words = words[0], words[1:]
	}
	request.Set = slices.Concat(request.Set, words)
	return request
}

func (o Options) initial(r runconfig.Request, seed int64) (s rundir.Initial, err error) {
	if o.From == nil {
		r.Seed = seed
		return r.Initial()
	}
	if strings.EqualFold(r.Config, Stored) {
		r.Config = ""
	}
	if s.Config, err = r.Adopt(o.From); err != nil {
		return s, err
	}
	s.Config.Seed = seed
	s.Network, err = o.From.Champion()
	return s, err
}

// pathOf names a run after all that decides it, so that a changed file, default, search or first network is trained afresh.
func (o Options) pathOf(s rundir.Initial) (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, string(s.Config.Encode()), o.Time, o.Positions, s.Inherited, search.MCTSSignatures[s.Config.Game])
	if o.From != nil {
		fmt.Fprintln(sum, o.From.State)
	}
	if s.Network != nil {
		weights, err := (&nn.Network{Spec: s.Network.Spec, Weights: s.Network.Weights}).Encode()
		if err != nil {
			return "", err
		}
		sum.Write(weights)
	}
	return filepath.Join(o.Dir, fmt.Sprintf("%x-seed%d", sum.Sum(nil)[:5], s.Config.Seed)), nil
}
