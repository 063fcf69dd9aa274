package ladder

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"chuhe/game"
	"chuhe/internal/atomicfile"
)

// A results file is JSON lines: a header, then one line a pairing.
const resultsVersion = 1

// maxCount keeps the sums of a damaged file from overflowing.
const maxCount = 10_000_000

// conditions are all that decides a game apart from its players. Each set of
// them has a results file of its own.
type conditions struct {
	Game  string     `json:"game"`
	Rules game.Rules `json:"rules"`
	Nodes int        `json:"nodes"` // a network's simulations a move
	// Search is the search's settings as text, so that a retuned program starts afresh.
	Search       string `json:"search"`
	OpeningPlies int    `json:"opening_plies"`
	Seed         uint64 `json:"seed"`
}

func (c conditions) fileName() string {
	text, _ := json.Marshal(c) // strings and integers always encode
	sum := sha256.Sum256(text)
	return fmt.Sprintf("results-%x.jsonl", sum[:6])
}

type header struct {
	Version int `json:"version"`
	conditions
}

type pairingLine struct {
	pairing
	Pairs    []int `json:"pairs"` // a slice, since JSON pads or cuts an array in silence
	Forfeits int   `json:"forfeits,omitempty"`
}

func encodeResults(c conditions, r results) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	err := encoder.Encode(header{resultsVersion, c})
	for _, p := range r.sorted() {
		played := r[p]
		err = errors.Join(err, encoder.Encode(pairingLine{p, played.Pairs[:], played.Forfeits}))
	}
	return text.Bytes(), err
}

// readResults reads a results file. A missing one holds no games.
func readResults(path string, c conditions) (results, error) {
	text, err := atomicfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return results{}, nil
	} else if err != nil {
		return nil, err
	}
	r, err := decodeResults(text, c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; delete the file to play its games again", path, err)
	}
	return r, nil
}

func decodeResults(text []byte, c conditions) (results, error) {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if err := checkHeader(first, c); err != nil {
		return nil, fmt.Errorf("line 1: %w", err)
	}
	r, number := results{}, 1
	for line := range bytes.Lines(rest) {
		number++
		if err := r.decodeLine(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return r, nil
}

func checkHeader(line []byte, want conditions) error {
	var h header
	switch err := json.Unmarshal(line, &h); {
	case h.Version != 0 && h.Version != resultsVersion:
		return fmt.Errorf("the format's version is %d, and this program reads %d", h.Version, resultsVersion)
	case err != nil:
		return err
	case h.Version == 0:
		return errors.New("the header has no version")
	case h.conditions != want:
		return fmt.Errorf("the games were played with %+v, not %+v", h.conditions, want)
	}
	return nil
}

func (r results) decodeLine(text []byte) error {
	var line pairingLine
	if err := json.Unmarshal(text, &line); err != nil {
		return err
	}
	played := record{Forfeits: line.Forfeits}
	switch _, repeated := r[line.pairing]; {
	case line.First == "" || line.First >= line.Second:
		return fmt.Errorf("%.80q and %.80q are not two players in alphabetical order", line.First, line.Second)
	case repeated:
		return errors.New("the pairing is listed twice")
	case len(line.Pairs) != len(played.Pairs):
		return fmt.Errorf("pairs has %d counts, not %d", len(line.Pairs), len(played.Pairs))
	}
	copy(played.Pairs[:], line.Pairs)
	for _, count := range append(line.Pairs, line.Forfeits) {
		if count < 0 || count > maxCount {
			return fmt.Errorf("the count %d is outside 0 to %d", count, maxCount)
		}
	}
	r[line.pairing] = played
	return nil
}
