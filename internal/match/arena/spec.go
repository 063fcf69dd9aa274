package arena

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"chuhe/internal/endgame"
	"chuhe/internal/match/external"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

const (
	// DefaultNodes limits a player that is given no limit.
	DefaultNodes = 800
	// defaultMoveTime takes its place for an engine that cannot count nodes.
	defaultMoveTime = 100 * time.Millisecond
	// DefaultMargin is how late a move may be, since a busy system can stall any process.
	DefaultMargin = 200 * time.Millisecond

	maxTime    = 1000 * time.Hour
	maxThreads = 1024
	maxDepth   = 250
	maxHashMB  = 1 << 20
)

// A Spec describes a player. It is the random player unless it has an Engine or a Network, or is the Baseline.
type Spec struct {
	// Text is the spec as it was written, and Name what reports call the player.
	Text string `json:"-"`
	Name string `json:"-"`

	// Engine is an outside engine's command line.
	Engine string `json:"engine,omitempty"`
	// Dir is the folder that the engine runs in.
	Dir string `json:"dir,omitempty"`
	// Network is a network file or a run folder.
	Network string `json:"-"`
	// Baseline is the search on material. Blind stops it at its Depth, whatever captures are pending.
	Baseline bool `json:"baseline,omitempty"`
	Blind    bool `json:"blind,omitempty"`
	// Generation picks a generation of a run, in place of its champion.
	Generation *int `json:"-"`
	// Tables is where a network finds its endgame tables, as [endgame.Open] takes it.
	Tables string `json:"-"`
	// Level weakens a network.
	Level search.Level `json:"level,omitzero"`
	// rated is set by ForRating.
	rated bool

	Nodes     int           `json:"nodes,omitempty"`
	Depth     int           `json:"depth,omitempty"`
	MoveTime  time.Duration `json:"movetime,omitempty"`
	Clock     time.Duration `json:"clock,omitempty"`
	Increment time.Duration `json:"increment,omitempty"`
	// ClockMoves, if not 0, is the number of moves after which Clock is given again.
	ClockMoves int `json:"clock_moves,omitempty"`
	// Margin is how far a move may overrun MoveTime or the clock.
	Margin time.Duration `json:"margin,omitempty"`
	// Timeout is how long an engine may take over an answer that no time limit covers.
	Timeout time.Duration `json:"-"`

	Threads int `json:"threads,omitempty"`
	HashMB  int `json:"hash,omitempty"`
	// Dialect is found by asking the engine if it is empty.
	Dialect protocol.Dialect `json:"protocol,omitempty"`
	// Milliseconds says that a UCCI engine counts in them without offering to.
	Milliseconds bool `json:"milliseconds,omitempty"`
	// Options are an engine's options, or a network's search settings, in order.
	Options []external.Option `json:"options,omitempty"`
	// Log, unless it is nil, records an engine's lines.
	Log *external.Log `json:"-"`
	// DefaultLimit means that the text gave no limit.
	DefaultLimit bool `json:"-"`
}

// ParseSpec reads "random", "baseline", a network or "engine=COMMAND", followed by
// comma-separated settings. Double quotes protect a comma.
func ParseSpec(text string) (Spec, error) {
	s := Spec{Text: text, Name: text, Margin: DefaultMargin}
	if err := s.read(text); err != nil {
		return Spec{}, s.blame(err)
	}
	return s, nil
}

func (s *Spec) blame(err error) error { return fmt.Errorf("player %.200q: %w", s.Text, err) }

func (s *Spec) read(text string) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("it holds a control character")
	}
	fields, err := splitOutsideQuotes(text)
	if err != nil {
		return err
	}
	if command, ok := strings.CutPrefix(fields[0], "engine="); ok {
		s.Engine = strings.TrimSpace(command)
	} else if s.Baseline = fields[0] == "baseline"; !s.Baseline && fields[0] != "random" {
		s.Network = unquote(fields[0])
	}
	if s.isRandom() && fields[0] != "random" {
		return errors.New("a player starts with random, baseline, a network or engine=COMMAND")
	}
	for _, field := range fields[1:] {
		key, value, ok := strings.Cut(field, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return fmt.Errorf("%q is not a setting like nodes=800", field)
		}
		if err := s.set(key, unquote(strings.TrimSpace(value))); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	if s.DefaultLimit = s.limits() == (protocol.Limits{}) && s.Level.Nodes == 0; s.DefaultLimit {
		if s.Nodes = DefaultNodes; s.Baseline {
			s.Nodes = defaultBaselineNodes
		}
	}
	if s.Network != "" {
		_, err = s.searchSettings()
	}
	return err
}

// Inputs lists the names by which players may read a file or a folder. Some of them lead nowhere.
func Inputs(specs ...Spec) (names []string) {
	for _, s := range specs {
		if s.Engine != "" {
			names = append(names, external.NamedFiles(s.Engine, s.Dir, s.Options)...)
		} else {
			names = append(names, s.Network)
		}
	}
	return names
}

// ForRating returns the spec as ladders and a run's own measurements play it, so that their ratings keep one scale.
// Unless the spec says otherwise, a network then has no endgame tables, and its nodes are simulations of MCTS.
func (s Spec) ForRating() Spec {
	s.Tables, s.rated = cmp.Or(s.Tables, endgame.Off), true
	return s
}

func (s *Spec) isRandom() bool { return s.Engine == "" && s.Network == "" && !s.Baseline }

// limits returns those of a game's first move.
func (s *Spec) limits() protocol.Limits {
	return protocol.Limits{Nodes: s.Nodes, Depth: s.Depth, MoveTime: s.MoveTime, Own: protocol.Clock{Left: s.Clock, Increment: s.Increment, MovesToGo: s.ClockMoves}}
}

func (s *Spec) set(key, value string) (err error) {
	switch key {
	case "name":
		if s.Name = value; value == "" {
			err = errors.New("it is empty")
		}
	case "nodes":
		s.Nodes, err = parseCount(value, 1, math.MaxInt32)
	case "movetime":
		s.MoveTime, err = parseTime(value, time.Millisecond)
	case "st":
		s.MoveTime, err = parseSeconds(value, time.Millisecond)
	case "clock", "tc":
		var c protocol.Clock
		c, err = parseClock(value)
		s.Clock, s.Increment, s.ClockMoves = c.Left, c.Increment, c.MovesToGo
	case "margin":
		s.Margin, err = parseTime(value, 0)
	case "threads":
		s.Threads, err = parseCount(value, 1, maxThreads)
	case "hash":
		s.HashMB, err = parseCount(value, 1, maxHashMB)
	default:
		err = s.setOwn(key, value)
	}
	return err
}

// setOwn applies a setting that only one kind of player has.
func (s *Spec) setOwn(key, value string) error {
	switch {
	case s.Engine != "", !s.isRandom() && key == "depth":
		return s.setEngine(key, value)
	case s.Baseline && key == "plies":
		s.Blind = true
		return s.setEngine("depth", value)
	case s.Baseline:
		return errors.New("the baseline has no such setting")
	case s.Network == "":
		return errors.New("the random player has no such setting")
	case key == "tables":
		s.Tables = value
		return nil
	case key == "level", key == "elo", key == "oversight":
		return s.setLevel(key, value)
	case key == "gen":
		generation, err := parseCount(value, 0, math.MaxInt32)
		s.Generation = &generation
		return err
	}
	s.Options = append(s.Options, external.Option{Name: key, Value: value})
	return nil
}

func (s *Spec) setLevel(key, value string) (err error) {
	var n int
	switch least, most := search.EloRange(); key {
	case "level":
		if n, err = parseCount(value, 0, search.FullSkill-1); err != nil {
			return fmt.Errorf("%w: for full strength, leave it out", err)
		}
		s.Level = search.LevelOfSkill(n)
	case "elo":
		if n, err = parseCount(value, least, most); err == nil {
			s.Level = search.LevelOfElo(n)
		}
	default:
		if s.Level.Oversight, err = strconv.ParseFloat(value, 64); err != nil || !(s.Level.Oversight >= 0 && s.Level.Oversight <= 1) {
			return fmt.Errorf("%q is not a chance from 0 to 1", value)
		}
	}
	return err
}

func (s *Spec) setEngine(key, value string) (err error) {
	switch key {
	case "depth":
		s.Depth, err = parseCount(value, 1, maxDepth)
	case "dir":
		if s.Dir = value; value == "" {
			err = errors.New("it is empty")
		}
	case "timeout":
		s.Timeout, err = parseTime(value, time.Millisecond)
	case "protocol":
		s.Dialect, err = protocol.ParseDialect(value)
	case "milliseconds":
		if s.Milliseconds = value == "true"; !s.Milliseconds && value != "false" {
			err = fmt.Errorf("%q is neither true nor false", value)
		}
	default:
		name, ok := strings.CutPrefix(key, "option.")
		if !ok || name == "" {
			return errors.New("an engine's settings are nodes, depth, movetime, clock, margin, timeout, threads, hash, name, dir, protocol, milliseconds and option.NAME")
		}
		s.Options = append(s.Options, external.Option{Name: name, Value: value})
	}
	return err
}

func parseCount(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
	}
	return n, nil
}

func parseTime(text string, least time.Duration) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a time with a unit, like 100ms or 10s", text)
	}
	if d < least || d > maxTime {
		return 0, fmt.Errorf("%v is outside %v to %v", d, least, maxTime)
	}
	return d, nil
}

func splitOutsideQuotes(text string) ([]string, error) {
	var fields []string
	start, quoted := 0, false
	for i, c := range text {
		switch {
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			fields, start = append(fields, text[start:i]), i+1
		}
	}
	if quoted {
		return nil, errors.New("a quote is not closed")
	}
	return append(fields, text[start:]), nil
}

func unquote(text string) string { return strings.ReplaceAll(text, `"`, "") }
