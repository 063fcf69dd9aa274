package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/numeric/tunable"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// The options that name a file or a folder.
const (
	NetworkOption = "EvalFile"
	TablesOption  = "TablePath"
)

// showConstantsOption is not listed itself, since a GUI asks for the list only once.
const showConstantsOption = "ShowConstants"

// declareOptions also gives the settings their first values.
func (e *engine) declareOptions() error {
	s := &e.settings
	rules := s.game.Rules()
	leastElo, mostElo := search.EloRange()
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
		protocol.CheckOption("UCI_LimitStrength", "limitstrength", &s.limitStrength),
		protocol.SpinOption("UCI_Elo", "elo", leastElo, leastElo, mostElo, into(&s.elo)),
		protocol.CheckOption("UCI_ShowWDL", "", &s.showWDL),
		{Name: NetworkOption, UCCIName: "evalfile", Type: protocol.String, Default: e.config.Network, Set: e.loadNetwork},
	}
	if s.game.Name() == xiangqi.Name {
		e.options = append(e.options, protocol.Option{Name: TablesOption, UCCIName: "tablepath", Type: protocol.String, Default: emptyText, Set: e.findTables})
	}
	if rules.Repetition != "" {
		e.options = append(e.options, protocol.Option{
			Name: "Rules", UCCIName: "rules", Type: protocol.Combo, Default: rules.Repetition, Choices: []string{game.Asian, game.CheckOnly},
			Set: func(value string) error {
				return e.ChangeRules(func(r *game.Rules) { r.Repetition = strings.ToLower(value) })
			},
		})
	}
	e.options = append(e.options, protocol.SpinOption("No Capture Limit", "nocapturelimit", rules.NoCaptureLimit, 1, game.MaxNoCaptureLimit, func(plies int) error {
		return e.ChangeRules(func(r *game.Rules) { r.NoCaptureLimit = plies })
	}))
	show := protocol.CheckOption(showConstantsOption, "", &e.showConstants)
	show.Hidden = func() bool { return true }
	e.options = append(e.options, show)
	for _, name := range slices.Compact([]string{search.Strongest(s.game).Search(), search.MCTS}) {
		for _, c := range s.search.ConstantsOf(name) {
			e.options = append(e.options, e.constantOption(c))
		}
	}
	for _, o := range e.options {
		if o.Type != protocol.String {
			if err := o.Set(o.Default); err != nil {
				return err
			}
		}
	}
	return nil
}

// constantOption offers a fraction as text, since a spin takes only whole numbers.
func (e *engine) constantOption(c tunable.Constant) (o protocol.Option) {
	if c.Whole() {
		o = protocol.SpinOption(c.Name, c.Name, int(c.Default), int(c.Min), int(c.Max), func(n int) error { return c.Set(float64(n)) })
	} else {
		o = protocol.Option{Name: c.Name, UCCIName: c.Name, Type: protocol.String, Default: fmt.Sprint(c.Default), Set: func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return fmt.Errorf("%.20q is not a number", text)
			}
			return c.Set(value)
		}}
	}
	o.Hidden = func() bool { return !e.showConstants }
	return o
}

// A SettingError says that one of a config's settings is wrong.
type SettingError struct{ error }

// preset makes each "name=value" the default of its option.
func (e *engine) preset(settings []string) error {
	var named []string
	for _, setting := range settings {
		name, value, hasValue := strings.Cut(setting, "=")
		i := slices.IndexFunc(e.options, func(o protocol.Option) bool { return o.Type != protocol.Button && o.IsCalled(strings.TrimSpace(name)) })
		if i < 0 || !hasValue {
			return SettingError{fmt.Errorf("%.80q is not an option or a constant of the search with its value, like Threads=4", setting)}
		}
		if err := e.options[i].SetDefault(strings.TrimSpace(value)); err != nil {
			return SettingError{fmt.Errorf("%s: %w", e.options[i].Name, err)}
		}
		named = append(named, e.options[i].Name)
	}
	return cmp.Or(e.refuseIdleConstants(named), e.refuseIdleElo(named))
}

func (e *engine) refuseIdleConstants(named []string) error {
	unused := search.AlphaBeta
	if e.settings.searchConfig().UsesAlphaBeta() {
		unused = search.MCTS
	}
	for _, c := range e.settings.search.ConstantsOf(unused) {
		if slices.Contains(named, c.Name) {
			return SettingError{fmt.Errorf("%s is a constant of %[2]s: also set search=%[2]s", c.Name, unused)}
		}
	}
	return nil
}

func (e *engine) refuseIdleElo(named []string) error {
	if slices.Contains(named, "UCI_Elo") && !slices.Contains(named, "UCI_LimitStrength") {
		return SettingError{fmt.Errorf("UCI_Elo=%d needs UCI_LimitStrength=true", e.settings.elo)}
	}
	return nil
}
