package arena

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/filelock"
	"chuhe/internal/store/output"
)

const journalFormat = "chuhe match journal 1"

var journalKind = output.Matching("the journal of a match", `^\x{FEFF}?\{.*"format": ?"chuhe match journal `)

// A journal keeps a match's finished games so that it can be resumed. The file
// is a line of JSON that describes the match, and then a line for each game.
type journal struct {
	file   *os.File
	unlock func()
}

// The keys of a header that name players.
const (
	firstPlayerKey, secondPlayerKey = "first player", "second player"
	pairingJoint                    = " against "
)

func pairingKey(pairing int) string { return fmt.Sprint("pairing ", pairing+1) }

// journalHeader returns, as text, all that must not change when the matches are resumed.
// The number of games, the SPRT and the threads may.
func (ms Matches) journalHeader(identity func(*Player) string) map[string]string {
	m := ms[0]
	openings := fmt.Sprintf("generated, %d plies", m.openingPlies())
	if len(m.Book) > 0 {
		openings = fmt.Sprintf("%d from a file, %.8x", len(m.Book), sha256.Sum256(fmt.Append(nil, m.Book)))
	}
	header := map[string]string{
		"format":        journalFormat,
		"game":          m.Game.Name(),
		"rules":         fmt.Sprintf("%+v", m.Game.Rules()),
		"seed":          fmt.Sprint(m.Seed),
		"openings":      openings,
		"adjudication":  fmt.Sprintf("%+v", m.Adjudication),
		firstPlayerKey:  identity(m.Players[0]),
		secondPlayerKey: identity(m.Players[1]),
	}
	for _, m := range ms[1:] {
		header["pairings"] = fmt.Sprint(len(ms))
		header[pairingKey(m.Pairing)] = identity(m.Players[0]) + pairingJoint + identity(m.Players[1])
	}
	return header
}

// A StaleError says why games cannot be added to a journal. [ReadJournal] still reads those that it has.
type StaleError struct {
	error
	// OnlySearch means that the match is the same, but for the version of Chuhe's search.
	OnlySearch bool
	// Amendments, if not nil, has the settings under which the games can go on, by the text of the player to add them to.
	Amendments map[string]string
}

// Fingerprint is the same for matches that can share a journal.
func (ms Matches) Fingerprint() string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, ms.journalHeader((*Player).Identity))))
}

// openJournal opens or creates the match's journal, and returns the games that
// it holds. It refuses one of another match, or one that is in use.
func (ms Matches) openJournal(files Files) (*journal, []*Played, error) {
	path := files.Journal
	if err := files.Guard.Clear(path, journalKind); err != nil {
		return nil, nil, err
	}
	unlock, err := filelock.Try(output.Resolve(path) + ".lock")
	if errors.Is(err, filelock.ErrHeld) {
		return nil, nil, fmt.Errorf("%s is in use by another match", path)
	} else if err != nil {
		return nil, nil, err
	}
	games, err := ms.resume(output.Resolve(path))
	j := &journal{unlock: unlock}
	if err == nil {
		j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	}
	if err != nil {
		unlock()
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return j, games, nil
}

// resume reads a journal, and makes it ready for more games: it has today's header, and no last line that was cut short.
func (ms Matches) resume(path string) (games []*Played, err error) {
	want := ms.journalHeader((*Player).Identity)
	firstLine, _ := json.Marshal(want) // strings always encode
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return nil, os.WriteFile(path, append(firstLine, '\n'), 0o666)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	whole := text[:bytes.LastIndexByte(text, '\n')+1]
	header, lines, err := splitJournal(whole)
	if err != nil {
		return nil, err
	}
	if respelled := ms.respell(header, info.ModTime(), nil); !maps.Equal(respelled, want) {
		if added := ms.amendments(header, info.ModTime()); added != nil {
			return nil, StaleError{errors.New("its networks played with another search, or without endgame tables"), true, added}
		}
		return nil, ms.difference(respelled, want)
	}
	if games, err = ms.parseGames(lines); err != nil {
		return nil, StaleError{error: err}
	}
	if !maps.Equal(header, want) {
		return games, atomicfile.Write(path, slices.Concat(firstLine, []byte("\n"), lines))
	}
	return games, os.Truncate(path, int64(len(whole)))
}

func splitJournal(text []byte) (header map[string]string, lines []byte, err error) {
	firstLine, lines, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\n"))
	if json.Unmarshal(firstLine, &header) != nil || header["format"] != journalFormat {
		return nil, nil, errors.New("it is not the journal of a match, or is from a newer version of Chuhe: name a new file")
	}
	return header, lines, nil
}

// difference explains a header that is not the one wanted.
func (ms Matches) difference(header, want map[string]string) StaleError {
	if header["pairings"] != want["pairings"] {
		return StaleError{error: fmt.Errorf("it holds %s pairings, not %d", cmp.Or(header["pairings"], "1"), len(ms))}
	}
	// Each player whose search alone has changed is given the identity that it had.
	var identities []string
	for _, value := range header {
		identities = append(identities, strings.Split(value, pairingJoint)...)
	}
	apartFromSearch := ms.journalHeader(func(p *Player) string {
		if i := slices.IndexFunc(identities, p.hadAnotherSearch); i >= 0 {
			return identities[i]
		}
		return p.Identity()
	})
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if header[key] != apartFromSearch[key] {
			return StaleError{error: fmt.Errorf("it holds another match: its %s is %s, not %s", key, header[key], want[key])}
		}
	}
	return StaleError{error: errors.New("the search has changed since its games were played, in a new version of Chuhe"), OnlySearch: true}
}

// parseGames returns the intact games, and the error of the first line that is none.
func (ms Matches) parseGames(lines []byte) (games []*Played, damage error) {
	seen, number := map[[2]int]bool{}, 1
	for line := range bytes.Lines(lines) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		p := new(Played)
		err := json.Unmarshal(line, p)
		if err == nil {
			err = p.check(ms[0].Game)
		}
		if err == nil && (p.Pairing < 0 || p.Pairing >= len(ms)) {
			err = fmt.Errorf("there is no pairing %d", p.Pairing)
		}
		if err == nil && seen[[2]int{p.Pairing, p.Index}] {
			err = fmt.Errorf("game %d is there twice", p.Index)
		}
		if err != nil {
			damage = cmp.Or(damage, fmt.Errorf("line %d is damaged: %w", number, err))
			continue
		}
		games, seen[[2]int{p.Pairing, p.Index}] = append(games, p), true
	}
	return games, damage
}

// check replays a game that was read from a file.
func (p *Played) check(g game.Game) error {
	if p.Index < 0 || p.Result == game.Ongoing || p.Result > game.Draw {
		return errors.New("it is not a finished game")
	}
	state, err := p.Opening.Start(g)
	if err != nil {
		return err
	}
	var legal []game.Move
	for i, m := range p.moves() {
		if legal = state.AppendMoves(legal[:0]); !slices.Contains(legal, m) {
			return fmt.Errorf("move %d is illegal", i+1)
		}
		state.Play(m)
	}
	return nil
}

func (j *journal) write(line any) error { return json.NewEncoder(j.file).Encode(line) }

// close flushes the journal to disk and unlocks it.
func (j *journal) close() error {
	defer j.unlock()
	return errors.Join(j.file.Sync(), j.file.Close())
}
