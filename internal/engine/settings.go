package engine

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/protocol"
	"chuhe/nn"
)

// settings are the values of the options.
type settings struct {
	game    game.Game
	network *nn.Network

	threads, hashMB, multiPV, overheadMS, skill int
	showWDL, ponder, milliseconds, batch        bool
	// clearings counts the requests to forget the tree.
	clearings int
}

const (
	defaultHashMB = 256
	// largestHashMB is about the most that a tree can address.
	largestHashMB = 16 << 10
	// assumedMemory stands in where the system is not asked.
	assumedMemory = 8 << 30
	maxThreads    = 256
	// maxMultiPV is more than the legal moves of any position.
	maxMultiPV = 128
)

// maxHashMB leaves half the memory to others. Asking the system for more than it has is fatal.
func maxHashMB() int { return int(max(1, min(memoryBytes()/2>>20, largestHashMB))) }

func (e *engine) setDefaults() error {
	s := &e.settings
	if err := e.loadNetwork(e.config.Network); err != nil {
		return err
	}
	e.setPosition("startpos")
	e.mgtp.reset("startpos moves")
	rules := s.game.Rules()
	e.options = []option{
		spin("Threads", "threads", 1, 1, maxThreads, into(&s.threads)),
		spin("Hash", "hashsize", min(defaultHashMB, maxHashMB()), 1, maxHashMB(), into(&s.hashMB)),
		{"Clear Hash", "newgame", protocol.Offer{Type: protocol.Button}, func(string) error {
			s.clearings++
			return nil
		}},
		check("Ponder", "ponder", &s.ponder),
		spin("MultiPV", "multipv", 1, 1, maxMultiPV, into(&s.multiPV)),
		spin("Move Overhead", "overhead", 30, 0, 5000, into(&s.overheadMS)),
		spin("Skill Level", "skill", fullSkill, 0, fullSkill, into(&s.skill)),
		check("UCI_ShowWDL", "", &s.showWDL),
		{"EvalFile", "evalfile", protocol.Offer{Type: protocol.String, Default: e.config.Network}, e.loadNetwork},
		{"Rules", "rules", protocol.Offer{Type: protocol.Combo, Default: rules.Repetition, Choices: []string{game.Asian, game.CheckOnly}},
			func(value string) error {
				return e.changeRules(func(r *game.Rules) { r.Repetition = strings.ToLower(value) })
			}},
		spin("No Capture Limit", "nocapturelimit", rules.NoCaptureLimit, 1, game.MaxNoCaptureLimit, func(plies int) error {
			return e.changeRules(func(r *game.Rules) { r.NoCaptureLimit = plies })
		}),
		check("", "usemillisec", &s.milliseconds),
		check("", "batch", &s.batch),
	}
	if rules.Repetition == "" {
		e.options = slices.DeleteFunc(e.options, func(o option) bool { return o.uci == "Rules" })
	}
	for _, o := range e.options {
		if o.uci == "EvalFile" {
			continue
		}
		if err := o.set(o.Default); err != nil {
			return err
		}
	}
	return nil
}

// loadNetwork keeps the network in use if the named one will not do. The first decides the game.
func (e *engine) loadNetwork(name string) error {
	if name == "" || name == "<empty>" {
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

func (e *engine) changeRules(change func(*game.Rules)) error {
	rules := e.settings.game.Rules()
	change(&rules)
	g, err := all.Find(e.settings.game.Name(), rules)
	if err != nil || g.Rules() == e.settings.game.Rules() {
		return err
	}
	e.settings.game = g
	if old := e.position; old.err == nil {
		e.position = readPosition(g, old.text)
		e.position.banned = old.banned
	}
	return nil
}
