package cluster

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"

	"chuhe/data"
	"chuhe/game"
)

// A batch is its magic, its version in a byte, a line of JSON, the packed games
// and a checksum of all that. Its worker and number travel outside it, in the
// subject and in batchHeader, so that even an unreadable one can be answered.
const (
	batchMagic  = "CHUHEBAT"
	batchHeader = "Chuhe-Batch"

	// maxBatchWeight bounds a batch's [data.Weight]. At the worst 42 bytes a ply,
	// that is under maxBatchBytes, which is under a server's default limit of 1 MiB.
	maxBatchWeight  = 1 << 14
	maxBatchBytes   = 900 << 10
	maxNameBytes    = 64
	maxRefusalBytes = 400
)

// An origin is the run, game and rules that games were played for.
type origin struct {
	Run string `json:"run"`
	data.Label
}

// A trialID names a candidate. Its generation alone would not: a learner that is killed during a trial makes another of that number.
type trialID struct {
	Learner    string `json:"learner"`
	Generation int    `json:"generation"`
}

type batch struct {
	origin
	// Name and Threads describe the worker.
	Name    string `json:"name"`
	Threads int    `json:"threads"`
	// Trials has an entry for each two gate games, in their order.
	Trials []trialID `json:"trials,omitempty"`

	games []*data.Game
}

// A receipt is the learner's final answer to a batch.
type receipt struct {
	Batch uint64 `json:"batch"`
	// Refusal is "" if the batch is safe in the run folder.
	Refusal string `json:"refusal,omitempty"`
	// Stale marks a refusal that is no fault of the worker's: the learner came back with another run or other rules.
	Stale bool `json:"stale,omitempty"`
}

func (b *batch) encode() ([]byte, error) {
	line, _ := json.Marshal(b) // strings and ints cannot fail
	content, err := data.Pack(fmt.Appendf(nil, "%s%c%s\n", batchMagic, protocolVersion, line), b.games)
	return binary.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(content)), err
}

func parseBatch(content []byte) (*batch, error) {
	const start = len(batchMagic) + 1
	end := len(content) - crc32.Size
	switch {
	case end < start || !bytes.HasPrefix(content, []byte(batchMagic)):
		return nil, errors.New("it does not begin like a batch")
	case content[start-1] != protocolVersion:
		return nil, fmt.Errorf("it is in format version %d, and the learner's is %d: run one version of Chuhe on both", content[start-1], protocolVersion)
	case crc32.ChecksumIEEE(content[:end]) != binary.LittleEndian.Uint32(content[end:]):
		return nil, errors.New("its checksum is wrong")
	}
	line, packed, _ := bytes.Cut(content[start:end], []byte("\n"))
	b := new(batch)
	err := json.Unmarshal(line, b)
	if err != nil {
		return nil, fmt.Errorf("its heading is damaged: %w", err)
	}
	b.Name = printable(b.Name, maxNameBytes)
	b.games, err = data.Unpack(packed)
	return b, err
}

// printable makes another machine's text fit for a terminal.
func printable(text string, maxBytes int) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, text[:min(len(text), maxBytes)])
}

// check replays every game, and says why a run cannot take the batch.
func (b *batch) check(want origin, gameType game.Game) error {
	switch {
	case b.Game != want.Game:
		return fmt.Errorf("it holds games of %.40q, and the run is of %s", b.Game, want.Game)
	case b.Rules != want.Rules:
		return fmt.Errorf("it was played under the rules %+v, and the run's are %+v", b.Rules, want.Rules)
	case b.Run != want.Run:
		return errors.New("it was played for another run")
	case len(b.games) == 0 || data.Weight(b.games) > maxBatchWeight:
		return fmt.Errorf("it has no games, or more than %d plies", maxBatchWeight)
	}
	for i, g := range b.games {
		if err := checkGame(g, gameType); err != nil {
			return fmt.Errorf("game %d: %w", i+1, err)
		}
	}
	if n := len(b.gateGames()); n != 2*len(b.Trials) {
		return fmt.Errorf("it has %d gate games for %d pairs", n, len(b.Trials))
	}
	return nil
}

func checkGame(g *data.Game, gameType game.Game) error {
	switch {
	case g.Source > data.Gate || g.Ending == data.Stated || g.Ending > data.ByTable || len(g.Plies) == 0:
		return errors.New("it is not a game of self-play")
	case g.Result == game.Ongoing, (g.Ending == data.TooLong || g.Ending == data.Level) && g.Result != game.Draw, g.Ending == data.Resigned && g.Result == game.Draw:
		return fmt.Errorf("its result of %v does not fit its ending", g.Result)
	}
	return g.Verify(gameType)
}

func (b *batch) gateGames() (games []*data.Game) {
	for _, g := range b.games {
		if g.Source == data.Gate {
			games = append(games, g)
		}
	}
	return games
}

func positionsOf(games []*data.Game) (positions int64) {
	for _, g := range games {
		positions += int64(g.Positions())
	}
	return positions
}
