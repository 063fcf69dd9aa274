package ladder

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"chuhe/game"
	"chuhe/internal/match/rating"
	"chuhe/internal/store/atomicfile"
)

// A pairing is two players' keys, in alphabetical order.
type pairing struct {
	First  string `json:"first"`
	Second string `json:"second"`
}

func pairingOf(a, b string) pairing { return pairing{min(a, b), max(a, b)} }

// A record is the outcome of a pairing's games.
type record struct {
	Pairs rating.Pentanomial `json:"pairs"` // the first player's
	// Forfeits counts the games that either player lost by a crash or the like.
	Forfeits int `json:"forfeits,omitempty"`
	// ChaseLosses counts, for each player that is an outside engine, the games that it lost by the chase rule.
	ChaseLosses [2]int
	// Saved is the Unix time in nanoseconds by which the games had been played. Only a pairing with an engine's former key has it.
	Saved int64
}

// results holds every game played under one set of conditions.
type results map[pairing]record

func (r results) add(p pairing, more record) {
	sum := r[p]
	for bin, count := range more.Pairs {
		sum.Pairs[bin] += count
	}
	sum.Forfeits += more.Forfeits
	for side, count := range more.ChaseLosses {
		sum.ChaseLosses[side] += count
	}
	r[p] = sum
}

// merge takes in another folder's results. A pairing plays the same openings in
// the same order everywhere, so the longer of two records includes the other.
func (r results) merge(other results) {
	for p, theirs := range other {
		if theirs.Pairs.Pairs() > r[p].Pairs.Pairs() {
			r[p] = theirs
		}
	}
}

func (r results) pairs(a, b string) int { return r[pairingOf(a, b)].Pairs.Pairs() }

// totals returns a player's pairs, and the forfeits on either side in them.
func (r results) totals(key string) (pairs, forfeits int) {
	for p, played := range r {
		if p.First == key || p.Second == key {
			pairs, forfeits = pairs+played.Pairs.Pairs(), forfeits+played.Forfeits
		}
	}
	return pairs, forfeits
}

func (r results) chaseLosses(key string) (losses int) {
	for p, played := range r {
		if side := slices.Index([]string{p.First, p.Second}, key); side >= 0 {
			losses += played.ChaseLosses[side]
		}
	}
	return losses
}

// sorted lists the pairings, so that no map order reaches a file or a sum.
func (r results) sorted() []pairing {
	return slices.SortedFunc(maps.Keys(r), func(a, b pairing) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Second, b.Second))
	})
}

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
	// Search is the search's name, settings and signature, so that a changed search starts afresh.
	Search       string `json:"search"`
	OpeningPlies int    `json:"opening_plies"`
	Seed         uint64 `json:"seed"`
}

func (c conditions) fileName() string {
	text, _ := json.Marshal(c) // strings and integers always encode
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%s%x.jsonl", resultsPrefix, sum[:6])
}

type header struct {
	Version int `json:"version"`
	conditions
}

type pairingLine struct {
	pairing
	Pairs       []int  `json:"pairs"` // a slice, since JSON pads or cuts an array in silence
	Forfeits    int    `json:"forfeits,omitempty"`
	ChaseLosses [2]int `json:"chase_losses,omitzero"`
	Saved       int64  `json:"saved,omitempty"`
}

func encodeResults(c conditions, r results) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	err := encoder.Encode(header{resultsVersion, c})
	for _, p := range r.sorted() {
		played := r[p]
		err = errors.Join(err, encoder.Encode(pairingLine{p, played.Pairs[:], played.Forfeits, played.ChaseLosses, played.Saved}))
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
	played := record{Forfeits: line.Forfeits, ChaseLosses: line.ChaseLosses, Saved: line.Saved}
	switch _, repeated := r[line.pairing]; {
	case line.First == "" || line.First >= line.Second:
		return fmt.Errorf("%.80q and %.80q are not two players in alphabetical order", line.First, line.Second)
	case repeated:
		return errors.New("the pairing is listed twice")
	case len(line.Pairs) != len(played.Pairs):
		return fmt.Errorf("pairs has %d counts, not %d", len(line.Pairs), len(played.Pairs))
	}
	copy(played.Pairs[:], line.Pairs)
	for _, count := range append(line.Pairs, line.Forfeits, line.ChaseLosses[0], line.ChaseLosses[1]) {
		if count < 0 || count > maxCount {
			return fmt.Errorf("the count %d is outside 0 to %d", count, maxCount)
		}
	}
	r[line.pairing] = played
	return nil
}
