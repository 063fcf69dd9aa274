package arena

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"chuhe/game"
	"chuhe/internal/play/search"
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

// journalHeader returns, as text, all that must not change when a match is
// resumed. The number of games, the SPRT and the threads may.
func (m *Match) journalHeader() map[string]string {
	openings := fmt.Sprintf("generated, %d plies", m.openingPlies())
	if len(m.Book) > 0 {
		openings = fmt.Sprintf("%d from a file, %.8x", len(m.Book), sha256.Sum256(fmt.Append(nil, m.Book)))
	}
	return map[string]string{
		"format":        journalFormat,
		"game":          m.Game.Name(),
		"rules":         fmt.Sprintf("%+v", m.Game.Rules()),
		"seed":          fmt.Sprint(m.Seed),
		"openings":      openings,
		"adjudication":  fmt.Sprintf("%+v", m.Adjudication),
		"first player":  m.Players[0].Identity(),
		"second player": m.Players[1].Identity(),
	}
}

// journalHeader has the first match's keys, and the players of each other.
func (ms Matches) journalHeader() map[string]string {
	header := ms[0].journalHeader()
	for _, m := range ms[1:] {
		header["pairings"] = fmt.Sprint(len(ms))
		header[fmt.Sprint("pairing ", m.Pairing+1)] = m.Players[0].Identity() + " against " + m.Players[1].Identity()
	}
	return header
}

// Fingerprint is the same for matches that can share a journal.
func (ms Matches) Fingerprint() string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, ms.journalHeader())))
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
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		unlock()
		return nil, nil, err
	}
	j := &journal{file, unlock}
	games, err := j.resume(ms)
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("%s: %w", path, err), j.close())
	}
	return j, games, nil
}

// resume reads the journal, and drops a last line that was cut short.
func (j *journal) resume(ms Matches) ([]*Played, error) {
	text, err := io.ReadAll(j.file)
	if err != nil {
		return nil, err
	}
	if len(text) == 0 {
		return nil, j.write(ms.journalHeader())
	}
	whole := text[:bytes.LastIndexByte(text, '\n')+1]
	games, err := ms.parseJournal(whole)
	if err != nil {
		return nil, err
	}
	if _, err := j.file.Seek(int64(len(whole)), io.SeekStart); err != nil {
		return nil, err
	}
	return games, j.file.Truncate(int64(len(whole)))
}

func (ms Matches) parseJournal(text []byte) ([]*Played, error) {
	m := ms[0]
	headerLine, text, _ := bytes.Cut(text, []byte("\n"))
	var header map[string]string
	if json.Unmarshal(headerLine, &header) != nil || header["format"] != journalFormat {
		return nil, errors.New("it is not the journal of a match: name a new file")
	}
	for i, key := range []string{"first player", "second player"} {
		if header[key] = search.Upgrade(header[key]); m.Players[i].hadAnotherSearch(header[key]) {
			return nil, fmt.Errorf("the search has changed since its games were played (its %s is %s, not %s): name a new file", key, header[key], m.Players[i].Identity())
		}
	}
	want := ms.journalHeader()
	if header["pairings"] != want["pairings"] {
		return nil, fmt.Errorf("it holds %s pairings, not %d", cmp.Or(header["pairings"], "1"), len(ms))
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if header[key] != want[key] {
			return nil, fmt.Errorf("it holds another match: its %s is %s, not %s", key, header[key], want[key])
		}
	}
	var games []*Played
	seen := map[[2]int]bool{}
	for line := range bytes.Lines(text) {
		p := new(Played)
		err := json.Unmarshal(line, p)
		if err == nil {
			err = p.check(m.Game)
		}
		if err == nil && (p.Pairing < 0 || p.Pairing >= len(ms)) {
			err = fmt.Errorf("there is no pairing %d", p.Pairing)
		}
		if err == nil && seen[[2]int{p.Pairing, p.Index}] {
			err = fmt.Errorf("game %d is there twice", p.Index)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d is damaged: %w", len(games)+2, err)
		}
		games, seen[[2]int{p.Pairing, p.Index}] = append(games, p), true
	}
	return games, nil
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
