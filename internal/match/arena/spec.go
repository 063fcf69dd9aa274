package arena

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"chuhe/internal/match/external"
	"chuhe/internal/play/protocol"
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
	// Network is a network file or a run folder.
	Network string `json:"-"`
	// Baseline is the search on material, for the games with covered pieces.
	Baseline bool `json:"baseline,omitempty"`
	// Generation picks a generation of a run, in place of its champion.
	Generation *int `json:"-"`
	// Tables is where a network finds its endgame tables, as [endgame.Open] takes it.
	Tables string `json:"-"`

	Nodes     int           `json:"nodes,omitempty"`
	Depth     int           `json:"depth,omitempty"`
	MoveTime  time.Duration `json:"movetime,omitempty"`
	Clock     time.Duration `json:"clock,omitempty"`
	Increment time.Duration `json:"increment,omitempty"`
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
	if s.DefaultLimit = s.limits() == (protocol.Limits{}); s.DefaultLimit {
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
			names = append(names, external.NamedFiles(s.Engine, s.Options)...)
		} else {
			names = append(names, s.Network)
		}
	}
	return names
}

func (s *Spec) isRandom() bool { return s.Engine == "" && s.Network == "" && !s.Baseline }

// limits returns those of a game's first move.
func (s *Spec) limits() protocol.Limits {
	return protocol.Limits{Nodes: s.Nodes, Depth: s.Depth, MoveTime: s.MoveTime, Own: protocol.Clock{Left: s.Clock, Increment: s.Increment}}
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
	case "clock":
		s.Clock, s.Increment, err = parseClock(value)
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
	case s.Baseline:
		return errors.New("the baseline has no such setting")
	case s.Network == "":
		return errors.New("the random player has no such setting")
	case key == "tables":
		s.Tables = value
		return nil
	case key == "gen":
		generation, err := parseCount(value, 0, math.MaxInt32)
		s.Generation = &generation
		return err
	}
	s.Options = append(s.Options, external.Option{Name: key, Value: value})
	return nil
}

func (s *Spec) setEngine(key, value string) (err error) {
	switch key {
	case "depth":
		s.Depth, err = parseCount(value, 1, maxDepth)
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
			return errors.New("an engine's settings are nodes, depth, movetime, clock, margin, timeout, threads, hash, name, protocol, milliseconds and option.NAME")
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

// parseClock reads "10s" or "10s+100ms".
func parseClock(text string) (clock, increment time.Duration, err error) {
	base, added, hasIncrement := strings.Cut(text, "+")
	if clock, err = parseTime(base, time.Millisecond); err == nil && hasIncrement {
		increment, err = parseTime(added, 0)
	}
	return clock, increment, err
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
