package arena

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/match/external"
	"chuhe/internal/testing/errtest"
	"chuhe/nn"
)

const ending = "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1"

// playArchived plays up to a number of games, and also returns how many were new.
func playArchived(t *testing.T, m *Match, games int, journal, pgn string) (tally *Tally, fresh int) {
	t.Helper()
	tally = new(Tally)
	archive, err := m.OpenArchive(Files{Journal: journal, PGN: pgn}, tally)
	if err != nil {
		t.Fatal(err)
	}
	before := tally.Games.Games()
	if err := m.Play(t.Context(), games, tally, archive.Add); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return tally, tally.Games.Games() - before
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

func readPGN(t *testing.T, path string) (games []record.Game) {
	t.Helper()
	for g, err := range record.Read(bytes.NewReader(readFile(t, path)), path) {
		if err != nil {
			t.Fatal(err)
		}
		games = append(games, g)
	}
	return games
}

func TestAKilledMatchResumes(t *testing.T) {
	m := newMatch(t, "random", "random")
	m.Adjudication = Adjudication{}
	whole, wholeGames := play(t, m, 10)
	journal, pgn := filepath.Join(t.TempDir(), "journal"), filepath.Join(t.TempDir(), "games.pgn")

	// The PGN lacks the journal's fifth game, and the sixth is half written.
	playArchived(t, m, 4, journal, pgn)
	playArchived(t, m, 6, journal, "")
	content := readFile(t, journal)
	writeFile(t, journal, content[:len(content)-40])

	m.Players[0].Spec.Name = "renamed"
	resumed, fresh := playArchived(t, m, 10, journal, pgn)
	if fresh != 5 || resumed.Games != whole.Games || resumed.Pairs != whole.Pairs || resumed.Distinct() != 10 {
		t.Errorf("%d new games made %v, want %v", fresh, resumed.Pairs, whole.Pairs)
	}
	if _, fresh := playArchived(t, m, 10, journal, pgn); fresh != 0 {
		t.Errorf("a finished match played %d games, want 0", fresh)
	}
	if !slices.EqualFunc(readPGN(t, pgn), wholeGames, func(g record.Game, p *Played) bool {
		return slices.Equal(g.Moves, p.moves()) && g.Result == p.Result
	}) {
		t.Error("the PGN does not hold each game once")
	}
}

func TestPGNNamesThePlayersAndTheFault(t *testing.T) {
	m := newMatch(t, "random", "random,name=Cheat")
	m.Players[1].newAgent = func() (agent, error) {
		return &scripted{err: &external.Forfeit{Fault: external.IllegalMove, Detail: "bestmove a1i8"}}, nil
	}
	m.Book = book(t, ending)
	pgn := filepath.Join(t.TempDir(), "games.pgn")
	playArchived(t, m, 2, "", pgn)
	g := readPGN(t, pgn)[1]
	for _, tag := range []record.Tag{{Name: "Red", Value: "Cheat"}, {Name: "Round", Value: "1.2"}, {Name: "Termination", Value: "illegal move"}} {
		if !slices.Contains(g.Tags, tag) {
			t.Errorf("%v is not among %v", tag, g.Tags)
		}
	}
	if g.Start != ending || g.Result != game.SecondWins || !strings.Contains(g.Comments[0], "a1i8") {
		t.Errorf("got %+v, want a win for black from the ending, with a1i8 in the comment", g)
	}
}

func TestAJournalServesOnlyItsOwnMatch(t *testing.T) {
	journal := filepath.Join(t.TempDir(), "journal")
	network := networkFile(t, 1, xiangqi.Name)
	original := func() *Match { return newMatch(t, "random", network+",nodes=2") }
	playArchived(t, original(), 1, journal, "")
	for want, change := range map[string]func(*Match){
		"its seed is 1, not 2": func(m *Match) { m.Seed = 2 },
		"its openings":         func(m *Match) { m.Book = book(t, "h2e2") },
		"its adjudication":     func(m *Match) { m.Adjudication.MaxMoves++ },
		`"nodes":3`:            func(m *Match) { m.Players[1].Spec.Nodes = 3 },
		"its second player":    func(m *Match) { *m = *newMatch(t, "random", networkFile(t, 2, xiangqi.Name)+",nodes=2") },
	} {
		m := original()
		change(m)
		_, err := m.OpenArchive(Files{Journal: journal}, new(Tally))
		errtest.Want(t, err, want)
	}
	open, err := original().OpenArchive(Files{Journal: journal}, new(Tally))
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	_, err = original().OpenArchive(Files{Journal: journal}, new(Tally))
	errtest.Want(t, err, "in use")
}

// Commit ae34a1f wrote the golden journal, in `chuhe arena builtin,nodes=20 random --games 3 --max-moves 4`.
func TestTheGoldenJournalReportsItsGamesAndServesOnlyItsOwnSearch(t *testing.T) {
	golden, path := readFile(t, "testdata/journal-v1.jsonl"), filepath.Join(t.TempDir(), "journal")
	writeFile(t, path, golden)
	stored, err := ReadJournal(path)
	if err != nil {
		t.Fatal(err)
	}
	var tally Tally
	for _, p := range stored.Games {
		tally.Add(p)
	}
	if r := stored.Matches[0].Report(&tally); r.Draws != 3 || r.Rules != "asian" || r.Players[0].NodesPerMove != 20 || !strings.Contains(r.Players[0].Name, "generation 352") {
		t.Errorf("got %+v, want the journal's 3 draws by generation 352", r)
	}

	m := newMatch(t, networkFile(t, 1, xiangqi.Name)+",nodes=20", "random")
	m.Adjudication = Adjudication{ResignScore: 600, DrawScore: 10, DrawAfter: 40, MaxMoves: 4}
	for kind, onlySearch := range map[string]bool{m.Players[0].kind: false, "network bd79289a48bb24d6, generation 352": true} {
		m.Players[0].kind = kind
		_, err := m.OpenArchive(Files{Journal: path}, new(Tally))
		if stale, ok := errors.AsType[StaleError](err); !ok || stale.OnlySearch != onlySearch || !bytes.Equal(readFile(t, path), golden) {
			t.Errorf("%s: got %v, want the file unchanged, and only the search to differ: %v", kind, err, onlySearch)
		}
	}
}

func TestANetworkInAnEarlierFormatIsStillTheJournalsPlayer(t *testing.T) {
	const file = "../../../nn/testdata/v1.safetensors"
	network, err := nn.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m := newMatch(t, networkFile(t, 1, xiangqi.Name)+",nodes=20", "random")
	m.Adjudication = Adjudication{ResignScore: 600, DrawScore: 10, DrawAfter: 40, MaxMoves: 4}
	m.Players[0].Spec.Network, m.Players[0].search.Network = file, network
	kind, path := fmt.Sprintf("network %.8x, generation %d", sha256.Sum256(readFile(t, file)), network.Generation), filepath.Join(t.TempDir(), "journal")
	writeFile(t, path, bytes.Replace(readFile(t, "testdata/journal-v1.jsonl"), []byte("network bd79289a48bb24d6, generation 352"), []byte(kind), 1))
	_, err = m.OpenArchive(Files{Journal: path}, new(Tally))
	errtest.Want(t, err, "the search has changed")
}

// Commit 5ce9e29 wrote it, in `chuhe tournament RUN,nodes=8 baseline,nodes=20 random --games 2 --max-moves 2` for a run of banqi.
func TestTheGoldenTournamentOpensWhole(t *testing.T) {
	stored, err := ReadJournal("testdata/tournament-5ce9e29.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	if last := stored.Matches[len(stored.Matches)-1]; len(stored.Games) != 6 || last.Pairing != 2 || last.Game.Name() != "banqi" || !strings.HasPrefix(last.Players[0].Spec.Name, "baseline") {
		t.Errorf("got %d games, the last pairing being %+v; want 6 of banqi, the third pairing being the baseline's", len(stored.Games), last)
	}
}

func TestAJournalFromBeforeFilesCountedGoesOnIfTheyAreOlder(t *testing.T) {
	m, path := newMatch(t, "random", "random"), filepath.Join(t.TempDir(), "journal")
	playArchived(t, m, 2, path, "")
	m.Players[0].files = []playerFile{{"a.nnue", []byte{1}, time.Now().Add(time.Minute)}}
	_, err := m.OpenArchive(Files{Journal: path}, new(Tally))
	errtest.Want(t, err, "file=a.nnue")
	m.Players[0].files[0].modified = time.Now().Add(-time.Minute)
	if _, fresh := playArchived(t, m, 3, path, ""); fresh != 1 {
		t.Errorf("%d games were played, want 1", fresh)
	}
	// From now on it knows the contents.
	m.Players[0].files[0].hash = []byte{2}
	_, err = m.OpenArchive(Files{Journal: path}, new(Tally))
	errtest.Want(t, err, "file=a.nnue:01")
}

func TestAFileThatIsNoSoundJournalIsLeftAlone(t *testing.T) {
	m, path := newMatch(t, "random", "random"), filepath.Join(t.TempDir(), "journal")
	playArchived(t, m, 1, path, "")
	sound := string(readFile(t, path))
	_, firstGame, _ := strings.Cut(sound, "\n")
	for content, want := range map[string]string{
		"my notes":        "not the journal",
		sound + "{oops\n": "line 3 is damaged",
		sound + firstGame: "twice",
		sound + "{}\n":    "not a finished game",
		sound + `{"index":1,"result":1,"plies":[{"m":65535}]}` + "\n": "move 1 is illegal",
	} {
		writeFile(t, path, []byte(content))
		_, err := m.OpenArchive(Files{Journal: path}, new(Tally))
		errtest.Want(t, err, want)
		if string(readFile(t, path)) != content {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func FuzzParseJournal(f *testing.F) {
	player := &Player{}
	m := &Match{Game: testGame, Players: [2]*Player{player, player}}
	header, _ := json.Marshal(Matches{m}.journalHeader((*Player).Identity))
	f.Add(`{"index":3,"opening":{"fen":"` + ending + `","moves":[16]},"result":1,"fault":"hang","wall":5}` + "\n")
	f.Fuzz(func(t *testing.T, lines string) {
		stored, err := parseStored([]byte(string(header) + "\n" + lines))
		if err != nil {
			t.Fatal(err)
		}
		var tally Tally
		for _, p := range stored.Games {
			tally.Add(p)
			if err := m.writePGN(new(bytes.Buffer), p); err != nil {
				t.Error(err)
			}
		}
		if _, err := json.Marshal(m.Report(&tally)); err != nil {
			t.Error(err)
		}
	})
}

func TestAJournalFromBeforeTablesSaysHowToGoOn(t *testing.T) {
	network, path := networkFile(t, 1, xiangqi.Name), filepath.Join(t.TempDir(), "journal")
	first, second := network+",nodes=20", network+",nodes=20,search=alphabeta"
	old := newMatch(t, first+",search=mcts,tables=off", second+",tables=off")
	playArchived(t, old, 2, path, "")
	// The release kept a search that was named among the player's settings.
	quoted := func(identity string) []byte { text, _ := json.Marshal(identity); return text }
	writeFile(t, path, bytes.Replace(readFile(t, path), quoted(old.Players[1].Identity()), quoted(old.Players[1].FormerIdentity()), 1))

	_, err := newMatch(t, first, second).OpenArchive(Files{Journal: path}, new(Tally))
	stale, _ := errors.AsType[StaleError](err)
	if stale.Amendments[first] != ",search=mcts,tables=off" || stale.Amendments[second] != ",tables=off" {
		t.Fatalf("got %v and %q, want the settings of the players as they were", err, stale.Amendments)
	}
	if _, fresh := playArchived(t, newMatch(t, first+stale.Amendments[first], second+stale.Amendments[second]), 3, path, ""); fresh != 1 {
		t.Errorf("%d games were played, want 1", fresh)
	}
}
