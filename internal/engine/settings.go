package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame"
	"chuhe/internal/machine"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/nn"
)

// settings are the values of the options.
type settings struct {
	game    game.Game
	network *nn.Network
	search  search.Settings

	threads, hashMB, multiPV, overheadMS, skill int
	showWDL, ponder                             bool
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

func (e *engine) setDefaults() error {
	s := &e.settings
	s.search = search.Defaults()
	if err := e.loadNetwork(e.config.Network); err != nil {
		return err
	}
	rules := s.game.Rules()
	e.options = []protocol.Option{
		protocol.SpinOption("Threads", "threads", 1, 1, maxThreads, into(&s.threads)),
		protocol.SpinOption("Hash", "hashsize", min(defaultHashMB, maxHashMB()), 1, maxHashMB(), into(&s.hashMB)),
		{Name: "Clear Hash", UCCIName: "newgame", Type: protocol.Button, Set: func(string) error {
			e.NewGame()
			return nil
		}},
		{Name: "Search", UCCIName: "search", Type: protocol.Combo, Default: search.Auto, Choices: []string{search.Auto, search.MCTS, search.AlphaBeta}, Set: e.chooseSearch},
		protocol.CheckOption("Ponder", "ponder", &s.ponder),
		protocol.SpinOption("MultiPV", "multipv", 1, 1, maxMultiPV, into(&s.multiPV)),
		protocol.SpinOption("Move Overhead", "overhead", 30, 0, 5000, into(&s.overheadMS)),
		protocol.SpinOption("Skill Level", "skill", search.FullSkill, 0, search.FullSkill, into(&s.skill)),
		protocol.CheckOption("UCI_ShowWDL", "", &s.showWDL),
		{Name: "EvalFile", UCCIName: "evalfile", Type: protocol.String, Default: e.config.Network, Set: e.loadNetwork},
		{Name: "TablePath", UCCIName: "tablepath", Type: protocol.String, Default: emptyText, Set: e.findTables},
		{Name: "Rules", UCCIName: "rules", Type: protocol.Combo, Default: rules.Repetition, Choices: []string{game.Asian, game.CheckOnly},
			Set: func(value string) error {
				return e.ChangeRules(func(r *game.Rules) { r.Repetition = strings.ToLower(value) })
			}},
		protocol.SpinOption("No Capture Limit", "nocapturelimit", rules.NoCaptureLimit, 1, game.MaxNoCaptureLimit, func(plies int) error {
			return e.ChangeRules(func(r *game.Rules) { r.NoCaptureLimit = plies })
		}),
	}
	if rules.Repetition == "" {
		e.options = slices.DeleteFunc(e.options, func(o protocol.Option) bool { return o.Name == "Rules" })
	}
	if s.game.Name() != xiangqi.Name {
		e.options = slices.DeleteFunc(e.options, func(o protocol.Option) bool { return o.Name == "TablePath" })
	}
	for _, o := range e.options {
		if o.Type == protocol.String {
			continue
		}
		if err := o.Set(o.Default); err != nil {
			return err
		}
	}
	return nil
}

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
	e.settings.network = network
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
