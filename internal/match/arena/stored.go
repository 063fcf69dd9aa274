package arena

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/rundir"
)

// A Stored is what a journal holds. Its players have names, and cannot play.
type Stored struct {
	Matches Matches
	Games   []*Played
}

var networkKind = regexp.MustCompile(`^network \w+, generation (\d+)`)

// FormerChampion returns the generation that played in the journal as the run's champion, if the run still keeps it
// and has another now. Those that the match names by their number are passed over.
func (s *Stored) FormerChampion(run *rundir.Dir, named []int) (generation int, found bool) {
	for _, m := range s.Matches {
		for _, p := range m.Players {
			parts := networkKind.FindStringSubmatch(p.About)
			if parts == nil {
				continue
			}
			if n, _ := strconv.Atoi(parts[1]); !slices.Contains(named, n) && parts[0] == kindOfFile(run.NetworkPath(n), n) {
				generation, found = max(generation, n), true
			}
		}
	}
	return generation, found && generation != run.State.Champion
}

var printedRules = regexp.MustCompile(`Repetition:(\S*) NoCaptureLimit:(\d+) RepetitionLimit:(\d+)`)

// ReadJournal reads a journal's intact games from the file alone, so they can be reported whatever has become of their players.
func ReadJournal(path string) (*Stored, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := parseStored(text[:bytes.LastIndexByte(text, '\n')+1])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func parseStored(text []byte) (*Stored, error) {
	header, lines, err := splitJournal(text)
	if err != nil {
		return nil, err
	}
	var rules game.Rules
	if parts := printedRules.FindStringSubmatch(header["rules"]); parts != nil {
		rules.Repetition = parts[1]
		rules.NoCaptureLimit, _ = strconv.Atoi(parts[2])
		rules.RepetitionLimit, _ = strconv.Atoi(parts[3])
	}
	g, err := all.Find(header["game"], rules)
	if err != nil {
		return nil, err
	}
	seed, _ := strconv.ParseUint(header["seed"], 10, 64)
	s := new(Stored)
	for first, second, more := header[firstPlayerKey], header[secondPlayerKey], true; more; {
		m := &Match{Game: g, Seed: seed, Pairing: len(s.Matches)}
		for i, identity := range []string{first, second} {
			m.Players[i] = &Player{Spec: Spec{Name: cmp.Or(describe(identity), "unknown")}, About: identity}
		}
		s.Matches = append(s.Matches, m)
		first, second, more = strings.Cut(header[pairingKey(len(s.Matches))], pairingJoint)
	}
	s.Games, _ = s.Matches.parseGames(lines)
	return s, nil
}
