package web

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"strings"
	"time"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/builtin"
	"chuhe/nn"
)

const maxClockSeconds = 24 * 60 * 60

// A setup asks for a new table, and is part of its saved game.
type setup struct {
	Game  string     `json:"game"`
	Rules game.Rules `json:"rules,omitzero"`
	FEN   string     `json:"fen"`
	Study bool       `json:"study"`
	// Network is "" for two people. Otherwise Seat is the person's.
	Network string `json:"network"`
	// Checksum tells a run's network from that of the same generation in another run.
	Checksum  uint32    `json:"checksum,omitempty"`
	Seat      game.Seat `json:"seat"`
	Level     int       `json:"level"`
	Seconds   int       `json:"seconds"`
	Increment int       `json:"increment"`
}

func (u setup) validate() error {
	switch {
	case u.Seat > game.Second:
		return fmt.Errorf("seat is %d, not 0 or 1", u.Seat)
	case u.Network != "" && (u.Level < 1 || u.Level > len(levels)):
		return fmt.Errorf("level is %d, outside 1 to %d", u.Level, len(levels))
	case min(u.Seconds, u.Increment) < 0 || max(u.Seconds, u.Increment) > maxClockSeconds:
		return fmt.Errorf("seconds and increment must be from 0 to %d", maxClockSeconds)
	case u.Study && (u.Network != "" || u.Seconds > 0):
		return errors.New("a study has neither an opponent nor a clock")
	}
	return nil
}

// newTable returns a table with its first position and its clock.
func (u setup) newTable() (*table, error) {
	if err := u.validate(); err != nil {
		return nil, err
	}
	g, err := all.Find(u.Game, u.Rules)
	if err != nil {
		return nil, err
	}
	u.FEN = strings.TrimSpace(u.FEN)
	t, err := newTable(g, u)
	if each := time.Duration(u.Seconds) * time.Second; err == nil && each > 0 {
		t.clock = &clock{banked: [2]time.Duration{each, each}, increment: time.Duration(u.Increment) * time.Second}
	}
	return t, err
}

func (s *site) openTable(w http.ResponseWriter, r *http.Request) (any, error) {
	u := setup{Game: all.Default}
	if err := readJSON(w, r, &u); err != nil {
		return nil, err
	}
	t, err := s.setUp(u)
	if err != nil {
		return nil, err
	}
	return s.admit(r.Context(), t)
}

// setUp begins a game.
func (s *site) setUp(u setup) (*table, error) {
	t, err := u.newTable()
	if err != nil {
		return nil, err
	}
	t.tags = []record.Tag{{Name: "Date", Value: s.now().Format("2006.01.02")}}
	if u.Network != "" {
		if err := s.seatOpponent(t); err != nil {
			return nil, err
		}
		name := fmt.Sprintf("Chuhe (%s, level %d)", t.setup.Network, u.Level)
		t.tags = append(t.tags, record.Tag{Name: record.PlayerTags(u.Game)[u.Seat.Other()], Value: name})
	}
	return t, nil
}

// seatOpponent loads a table's network, if it has none yet. From then on its setup names that very network.
func (s *site) seatOpponent(t *table) error {
	if t.opponent != nil {
		return nil
	}
	network, name, err := s.network(t.game, t.setup.Network)
	var checksum uint32
	if err == nil && name != builtin.Name {
		sum := crc32.NewIEEE()
		_ = binary.Write(sum, binary.LittleEndian, network.Weights) // floats to a hash cannot fail
		checksum = sum.Sum32()
	}
	if t.setup.Checksum != 0 && checksum != t.setup.Checksum {
		return refuse(http.StatusBadRequest, "noOpponent",
			"this game's opponent, %s, is not in the run that is being served: serve its run with --dir, or choose Play from here", t.setup.Network)
	}
	if err == nil {
		t.opponent, t.setup.Network, t.setup.Checksum = network, name, checksum
	}
	return err
}

// network loads "builtin", "champion" or a generation such as "gen-12". No name is ever a path.
// It also returns a name that lasts, as the champion's title may pass on.
func (s *site) network(g game.Game, name string) (network *nn.Network, lasting string, err error) {
	if name == builtin.Name {
		network, err = builtin.Load(g.Name())
		return network, name, err
	}
	var generation int
	if _, err := fmt.Sscanf(name, "gen-%d", &generation); name != "champion" && (err != nil || name != fmt.Sprint("gen-", generation)) {
		return nil, "", fmt.Errorf("network %.30q is unknown: use builtin, champion or a generation such as gen-12", name)
	}
	dir, err := s.openDir()
	switch {
	case err != nil:
		return nil, "", err
	case dir.Config.Game != g.Name():
		return nil, "", refuse(http.StatusBadRequest, "otherGame", "the run's networks play %s, not %s", dir.Config.Game, g.Name())
	case name != "champion":
		network, err = dir.Network(generation)
		return network, name, err
	}
	if network, err = dir.Champion(); err != nil {
		return nil, "", err
	}
	return network, fmt.Sprint("gen-", network.Generation), nil
}
