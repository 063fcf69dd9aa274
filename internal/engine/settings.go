package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/endgame"
	"chuhe/internal/machine"
	"chuhe/internal/play/search"
	"chuhe/nn"
)

// settings are the values of the options.
type settings struct {
	game    game.Game
	network *nn.Network
	// networkName is what the network was loaded by.
	networkName string
	search      search.Settings

	threads, hashMB, multiPV, overheadMS, skill, elo int
	showWDL, ponder, limitStrength                   bool
	// clearings counts the requests to forget what was searched.
	clearings int
}

const (
	defaultHashMB = 256
	// largestHashMB is about the most that a tree can address.
	largestHashMB = 16 << 10
	maxThreads    = 256
	// maxMultiPV is more than the legal moves of any position.
	maxMultiPV = 128
	// emptyText is how UCI writes a string option that has no value.
	emptyText = "<empty>"
)

// maxHashMB leaves half the memory to others.
func maxHashMB() int { return int(max(1, min(machine.Memory()/2>>20, largestHashMB))) }

func (e *engine) chooseSearch(name string) error {
	chosen := e.settings.search
	if err := cmp.Or(chosen.Set("search", name), chosen.Check(e.settings.game)); err != nil {
		return err
	}
	e.settings.search = chosen
	return nil
}

// findTables keeps the tables in use if the named folder cannot be read.
func (e *engine) findTables(folder string) error {
	if folder == emptyText {
		folder = ""
	}
	tables, err := endgame.Open(e.settings.game, folder)
	if err != nil {
		return err
	}
	e.settings.search.Tables = folder
	return errors.Join(tables.TakeRefusals()...)
}

func (s *settings) searchConfig() search.Config {
	return search.Config{Settings: s.search, Game: s.game, Network: s.network, Threads: s.threads, Bytes: s.hashMB << 20}
}

// level follows UCI_Elo if the strength is limited, and otherwise the skill level.
func (s *settings) level() search.Level {
	if s.limitStrength {
		return search.LevelOfElo(s.elo)
	}
	return search.LevelOfSkill(s.skill)
}

func into(field *int) func(int) error {
	return func(n int) error {
		*field = n
		return nil
	}
}

// loadNetwork keeps the network in use if the named one will not do. The first decides the game.
func (e *engine) loadNetwork(name string) error {
	if name == "" || name == emptyText {
		name = e.config.Network
	}
	// Reading a device or a pipe might never end.
	if info, err := os.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is neither a file nor a folder", name)
	} else if err != nil && name == e.settings.networkName {
		// It is no file that may have changed, and a GUI may send it just before a search.
		return nil
	}
	network, err := e.config.Load(name)
	if err != nil {
		return err
	}
	if e.settings.game == nil {
		if e.settings.game, err = all.Find(network.Game, game.Rules{}); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if _, err := network.NewEncoder(e.settings.game); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	// The same network again leaves the search what it has learned.
	if old := e.settings.network; old == nil || old.Generation != network.Generation || !slices.Equal(old.Weights, network.Weights) {
		e.settings.network = network
	}
	e.settings.networkName = name
	return nil
}

func (e *engine) ChangeRules(change func(*game.Rules)) error {
	rules := e.settings.game.Rules()
	change(&rules)
	g, err := all.Find(e.settings.game.Name(), rules)
	if err != nil || g.Rules() == e.settings.game.Rules() {
		return err
	}
	e.settings.game = g
	return nil
}
