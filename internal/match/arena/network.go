package arena

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"time"

	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/filelock"
	"chuhe/internal/store/rundir"
	"chuhe/mcts"
	"chuhe/nn"
)

const (
	// moveOverhead is kept back from a clock, for stalls of the thread.
	moveOverhead = 20 * time.Millisecond
	// These are about the least that a simulation of MCTS and a node of alpha-beta take.
	fastSimulation, fastNode = 2 * time.Microsecond, 700 * time.Nanosecond
	bytesPerNode             = 32
	// keptSearches is how many searches' worth the memory holds, as each builds on the last.
	keptSearches   = 4
	maxSearchBytes = 256 << 20
)

// GameOf returns the name of the game that the first network among specs plays,
// or "" if there is none.
func GameOf(specs ...Spec) (string, error) {
	for _, s := range specs {
		if s.Network == "" {
			continue
		}
		network, err := s.readNetwork()
		if err != nil {
			return "", s.blame(err)
		}
		return network.Game, nil
	}
	return "", nil
}

func (s *Spec) readNetwork() (*nn.Network, error) {
	if _, err := os.Stat(s.Network); errors.Is(err, fs.ErrNotExist) && builtin.Game(s.Network) == "" {
		return nil, fmt.Errorf("%w; a player is random, builtin, baseline, a network file, a run folder or engine=COMMAND", err)
	}
	if s.Generation == nil {
		return rundir.LoadNetwork(s.Network)
	}
	return rundir.LoadNetwork(fmt.Sprintf("%s,gen=%d", s.Network, *s.Generation))
}

func (p *Player) loadNetwork(g game.Game) error {
	network, err := p.Spec.readNetwork()
	if err != nil {
		return err
	}
	if err := p.useNetwork(network, g); err != nil {
		return err
	}
	content, err := network.Encode()
	p.About = fmt.Sprintf("network %.8x, generation %d", sha256.Sum256(content), network.Generation)
	p.kind = p.About
	return err
}

// Hold keeps a live run from thinning the player's generation away until release is called, so that its match can be resumed.
func (p *Player) Hold() (release func()) {
	if p.search.Network == nil {
		return func() {}
	}
	return filelock.Share(p.networkFile())
}

// networkFile is the file that holds the player's network, even where the spec names a run folder.
func (p *Player) networkFile() string {
	path := p.Spec.Network
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return (&rundir.Dir{Path: path}).NetworkPath(p.search.Network.Generation)
	}
	return path
}

// NewPlayer returns the player of a network that is at hand, for a match that keeps no journal.
// Such a match rates the network itself: see [Spec.ForRating].
func NewPlayer(spec Spec, network *nn.Network, g game.Game) (*Player, error) {
	p := &Player{Spec: spec.ForRating()}
	return p, p.useNetwork(network, g)
}

func (p *Player) useNetwork(network *nn.Network, g game.Game) error {
	settings, err := p.Spec.searchSettings()
	if err != nil {
		return err
	}
	if _, err := network.NewEncoder(g); err != nil {
		return err
	}
	if p.tables, err = endgame.Open(g, settings.Tables); err != nil {
		return err
	}
	for _, refusal := range p.tables.TakeRefusals() {
		p.Warnings = append(p.Warnings, refusal.Error())
	}
	p.search = search.Config{Settings: settings.For(g), Game: g, Network: network, Threads: p.Spec.Threads}
	p.search.Bytes = p.Spec.searchBytes(p.search.Settings)
	p.newAgent = p.newNetworkAgent
	return settings.Check(g)
}

// searchSettings returns the settings for play, changed by the spec's options.
func (s *Spec) searchSettings() (search.Settings, error) {
	settings := search.Defaults()
	settings.Tables = s.Tables
	for _, option := range s.Options {
		if err := settings.Set(option.Name, option.Value); err != nil {
			return settings, err
		}
	}
	if s.rated && s.Nodes > 0 && s.Level == (search.Level{}) && settings.Search() == search.Auto {
		return settings, settings.Set("search", search.MCTS)
	}
	return settings, nil
}

// searchBytes sizes a tree or a table for the limits. Memory that is not used costs time in clearing and in misses of the cache.
func (s *Spec) searchBytes(settings search.Settings) int {
	if s.HashMB > 0 {
		return s.HashMB << 20
	}
	nodeTime, nodeBytes := fastSimulation, float64(mcts.BytesPerSimulation)
	if settings.Search() == search.AlphaBeta {
		nodeTime, nodeBytes = fastNode, bytesPerNode
	}
	nodes := math.Inf(1)
	if limits := s.limits(); limits.Timed() {
		nodes = float64(limits.Time(0)/nodeTime) * float64(max(s.Threads, 1))
	}
	for _, limit := range []int{s.Nodes, s.Level.Nodes} {
		if limit > 0 {
			nodes = min(nodes, float64(limit))
		}
	}
	if s.Depth > 0 {
		nodes = min(nodes, math.Exp2(float64(s.Depth+4)))
	}
	return int(min(nodes*keptSearches*nodeBytes, maxSearchBytes))
}

// A networkAgent has one searcher, which follows the game and outlasts it.
type networkAgent struct {
	*search.Searcher
	level  search.Level
	random *rand.Rand
}

func (p *Player) newNetworkAgent() (agent, error) {
	searcher, err := search.New(p.search)
	if err != nil {
		return nil, err
	}
	searcher.Warm()
	return &networkAgent{Searcher: searcher, level: p.Spec.Level}, nil
}

func (a *networkAgent) Begin(_ context.Context, view game.State, seed uint64) error {
	a.random = rand.New(rand.NewPCG(seed, 0))
	a.Reset(view)
	return nil
}

func (a *networkAgent) Observe(m game.Move)         { a.Advance(m) }
func (*networkAgent) Prepare(context.Context) error { return nil }
func (*networkAgent) Release(bool)                  {}

func (a *networkAgent) Choose(ctx context.Context, limits protocol.Limits) (choice, error) {
	found := a.Search(ctx, search.Request{Limits: limits, Overhead: moveOverhead, Level: a.level, Random: a.random})
	return choice{Move: found.Best.Moves[0], Score: found.Best.Score(), Scored: true, Nodes: int64(found.Nodes)}, nil
}
