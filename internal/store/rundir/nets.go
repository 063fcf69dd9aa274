package rundir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/filelock"
	"chuhe/nn"
)

const networkName = "gen-%06d.safetensors"

// NetworkPath returns where a generation is kept, if it is.
func (d *Dir) NetworkPath(generation int) string {
	return d.file(netsFolder, fmt.Sprintf(networkName, generation))
}

// Champion loads the champion.
func (d *Dir) Champion() (*nn.Network, error) { return nn.Load(d.ChampionPath()) }

// Network loads one generation.
func (d *Dir) Network(generation int) (*nn.Network, error) {
	n, err := nn.Load(d.NetworkPath(generation))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; the generations kept are %v", err, d.Generations())
	}
	return n, err
}

// Checkpoint loads the trainer's state. Where there is none, training goes on from the champion,
// as if that had just been taken as a candidate.
func (d *Dir) Checkpoint(champion *nn.Network) (*checkpoint.Checkpoint, error) {
	c, err := checkpoint.Load(d.CheckpointPath(), champion.Spec)
	if !errors.Is(err, fs.ErrNotExist) {
		return c, d.damage(err)
	}
	c = checkpoint.Start(champion)
	c.Positions, c.PriorSamples = d.State.CandidateAt, int64(d.Config.Train.Reuse*float64(d.State.Inherited+d.State.CandidateAt))
	return c, nil
}

// HasLearned reports whether a checkpoint has been stored or a candidate judged.
func (d *Dir) HasLearned() bool { return d.State.Generation > 0 || exists(d.CheckpointPath()) }

func fingerprintOf(n *nn.Network) string {
	sum := crc32.NewIEEE()
	_ = binary.Write(sum, binary.LittleEndian, n.Weights) // floats to a hash cannot fail
	return fmt.Sprintf("%08x", sum.Sum32())
}

// saveNetwork files a network under its generation, and makes nets/ again if somebody deleted it.
func (d *Dir) saveNetwork(n *nn.Network) error {
	if err := os.MkdirAll(d.file(netsFolder), 0o777); err != nil {
		return err
	}
	return n.Save(d.NetworkPath(n.Generation))
}

// Generations lists the champions that nets/ keeps, oldest first. In a live
// folder the newest few may be thinned away at any time.
func (d *Dir) Generations() []int {
	return slices.DeleteFunc(d.storedGenerations(), func(g int) bool { return g > d.State.Champion })
}

func (d *Dir) storedGenerations() (generations []int) {
	entries, _ := os.ReadDir(d.file(netsFolder))
	for _, entry := range entries {
		var g int
		if _, err := fmt.Sscanf(entry.Name(), "gen-%d.safetensors", &g); err == nil && entry.Name() == fmt.Sprintf(networkName, g) {
			generations = append(generations, g)
		}
	}
	slices.Sort(generations)
	return generations
}

const (
	// keptNewest champions are never thinned.
	keptNewest = 4
	// Of the older ones, the first is kept in each span over which the number grows by this factor.
	keptSpacing = 1.12
)

func (o *Owner) thinNetworks() {
	if !o.Config.Storage.KeepAllNetworks {
		for _, generation := range surplus(o.storedGenerations()) {
			// One that a match is using, or a reader keeps open on Windows, goes the next time.
			if path := o.NetworkPath(generation); !filelock.Shared(path) {
				_ = atomicfile.Remove(path)
			}
		}
	}
}

func surplus(generations []int) (extra []int) {
	span := func(generation int) int { return int(math.Log1p(float64(generation)) / math.Log(keptSpacing)) }
	for i := 1; i < len(generations)-keptNewest; i++ {
		if span(generations[i]) == span(generations[i-1]) {
			extra = append(extra, generations[i])
		}
	}
	return extra
}

var generationSuffix = regexp.MustCompile(`^(.+),\s*gen\s*=\s*(\d{1,9})$`)

// SplitName takes "RUN,gen=N" apart. For any other name, or a file that has that one, the generation is −1.
func SplitName(name string) (path string, generation int) {
	match := generationSuffix.FindStringSubmatch(name)
	if match == nil || exists(name) {
		return name, -1
	}
	generation, _ = strconv.Atoi(match[2])
	return match[1], generation
}

// LoadNetwork loads a built-in network, a network file, the champion of a run folder, or "RUN,gen=N".
func LoadNetwork(name string) (*nn.Network, error) {
	path, generation := SplitName(name)
	info, err := os.Stat(path)
	switch isFolder := err == nil && info.IsDir(); {
	case generation >= 0 && (builtin.Game(path) != "" || err == nil && !isFolder):
		return nil, fmt.Errorf("gen needs a run folder, and %s is a file", path)
	case generation >= 0:
		d, err := Open(path)
		if err != nil {
			return nil, err
		}
		return d.Network(generation)
	case builtin.Game(path) != "":
		return builtin.Load(builtin.Game(path))
	case isFolder:
		return (&Dir{Path: path}).Champion()
	}
	return nn.Load(path)
}

// LoadPlayable is LoadNetwork with the network's game, and refuses one that this version cannot run.
func LoadPlayable(path string) (*nn.Network, game.Game, error) {
	n, err := LoadNetwork(path)
	if err != nil {
		return nil, nil, err
	}
	g, err := all.Find(n.Game, game.Rules{})
	if err == nil {
		_, err = n.NewEncoder(g)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("network %s: %w", path, err)
	}
	return n, g, nil
}

// Experience returns how many positions are behind a network that LoadNetwork found by a name.
func Experience(name string, n *nn.Network) int64 {
	if n.Positions > 0 || n.Generation == 0 {
		return n.Positions
	}
	path, _ := SplitName(name)
	if log, err := (&Dir{Path: path}).readMetrics(); err == nil {
		if m, ok := log.find(n.Generation); ok {
			return m.Positions
		}
	}
	// An early network does not say, but the default lengths of generations give an estimate.
	const base, share, most = 4000, 0.015, 100e6
	return int64(min(base/share*(math.Pow(1+share, float64(n.Generation))-1), most))
}
