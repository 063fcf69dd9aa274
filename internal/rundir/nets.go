package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"

	"chuhe/internal/builtin"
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
			// One that a reader holds open on Windows goes the next time.
			_ = os.Remove(o.NetworkPath(generation))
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

// LoadNetwork loads a built-in network, a network file, or the champion of a run folder.
func LoadNetwork(path string) (*nn.Network, error) {
	if game := builtin.Game(path); game != "" {
		return builtin.Load(game)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = (&Dir{Path: path}).ChampionPath()
	}
	return nn.Load(path)
}
