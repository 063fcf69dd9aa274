package web

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"

	"chuhe/data"
	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/gamefiles"
)

const pageGames = 30

var sourceNames = map[data.Source]string{data.SelfPlay: "selfplay", data.Gate: "gate", data.Imported: "imported"}

// A gamePage is a page of one shard's games, newest first.
type gamePage struct {
	Shards []string     `json:"shards"`
	Shard  string       `json:"shard"`
	Games  []storedGame `json:"games"`
	Older  bool         `json:"older"`
}

type storedGame struct {
	Number     int    `json:"number"`
	Source     string `json:"source"`
	Generation int    `json:"generation"`
	Result     string `json:"result"`
	Positions  int    `json:"positions"`
	Plies      int    `json:"plies"`
	// Candidate is the candidate's seat in a gate game, or −1.
	Candidate int `json:"candidate"`
}

// pliesOf leaves out the outcomes of chance. A game that does not replay says so when it is opened.
func pliesOf(label data.Label, stored *data.Game) (plies int) {
	if g, err := all.Find(label.Game, label.Rules); err == nil {
		_, _ = stored.Replay(g, func(_ *data.Ply, s game.State, _ []game.Move) {
			if s.Mover() != game.Chance {
				plies++
			}
		})
	}
	return plies
}

// findShard looks a name up among the run's shards, so it is never used as a path.
// The name "" finds the newest, or nil in a run without games.
func (s *site) findShard(name string) (found *data.Shard, names []string, err error) {
	dir, err := s.openDir()
	if err != nil {
		return nil, nil, err
	}
	archive, err := dir.Archive()
	if err != nil {
		return nil, nil, err
	}
	names = []string{}
	for _, shard := range slices.Backward(archive.Shards) {
		names = append(names, filepath.Base(shard.Path))
		if found == nil && (name == "" && shard.Games > 0 || name == filepath.Base(shard.Path)) {
			found = shard
		}
	}
	if found == nil && name != "" {
		return nil, nil, refuse(http.StatusNotFound, "noShard", "the run has no shard %.60q", name)
	}
	return found, names, nil
}

// eachGame visits a shard's games, numbered from 1, while visit returns true.
func (s *site) eachGame(r *http.Request, shard *data.Shard, visit func(int, *data.Game) bool) error {
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return err
	}
	defer release()
	number := 0
	for g, err := range shard.All() {
		number++
		if cmp.Or(err, r.Context().Err()) != nil || !visit(number, g) {
			return cmp.Or(err, r.Context().Err())
		}
	}
	return nil
}

func (s *site) listStored(_ http.ResponseWriter, r *http.Request) (any, error) {
	query := r.URL.Query()
	before, err := count("before", query.Get("before"))
	if err != nil {
		return nil, err
	}
	shard, names, err := s.findShard(query.Get("shard"))
	page := gamePage{Shards: names, Games: []storedGame{}}
	if shard == nil {
		return page, err
	}
	source := query.Get("source")
	var numbers []int
	var newest []*data.Game
	err = s.eachGame(r, shard, func(number int, g *data.Game) bool {
		if number != before && (source == "" || source == sourceNames[g.Source]) {
			numbers, newest = append(numbers, number), append(newest[max(len(newest)+1-pageGames, 0):], g)
		}
		return number != before
	})
	page.Shard, page.Older = filepath.Base(shard.Path), len(numbers) > pageGames
	for i, g := range slices.Backward(newest) {
		page.Games = append(page.Games, storedGame{
			numbers[len(numbers)-len(newest)+i], sourceNames[g.Source], g.Generation, g.Result.String(),
			g.Positions(), pliesOf(shard.Label, g), slices.Index(g.Candidate[:], true),
		})
	}
	return page, err
}

func (s *site) openStored(_ http.ResponseWriter, r *http.Request) (any, error) {
	wanted, err := count("the game's number", r.PathValue("number"))
	if err != nil {
		return nil, err
	}
	shard, _, err := s.findShard(r.PathValue("shard"))
	if err != nil {
		return nil, err
	}
	var found *data.Game
	err = s.eachGame(r, shard, func(number int, g *data.Game) bool {
		if number == wanted {
			found = g
		}
		return found == nil
	})
	if found == nil {
		return nil, cmp.Or(err, refuse(http.StatusNotFound, "noSuchGame", "the shard has no game %d", wanted))
	}
	t, err := studyOfStored(shard.Label, found)
	if err != nil {
		return nil, fmt.Errorf("shard %s, game %d: %w", shard.Path, wanted, err)
	}
	return s.admit(r.Context(), t)
}

func studyOfStored(label data.Label, stored *data.Game) (*table, error) {
	g, err := all.Find(label.Game, label.Rules)
	if err != nil {
		return nil, err
	}
	r, err := gamefiles.Record(stored, g)
	if err != nil {
		return nil, err
	}
	r.Tags = []record.Tag{{Name: "Event", Value: fmt.Sprintf("Chuhe %s, generation %d", sourceNames[stored.Source], stored.Generation)}}
	if seat := slices.Index(stored.Candidate[:], true); seat >= 0 {
		names := record.PlayerTags(g.Name())
		r.Tags = append(r.Tags, record.Tag{Name: names[seat], Value: "Chuhe candidate"}, record.Tag{Name: names[1-seat], Value: "Chuhe champion"})
	}
	t, err := newStudy(g, r)
	if err != nil {
		return nil, err
	}
	at := 0
	for i, p := range t.plies {
		if searched := &stored.Plies[at]; searched.Policy.Len > 0 && stored.Source != data.Imported {
			t.plies[i].Search = searchNoteOf(searched)
		}
		at += len(p.moves)
	}
	if t.setup.Rules = label.Rules; t.last().Ending != nil {
		t.last().Ending.Reason = gamefiles.EarlyEnding(stored)
	}
	if reason := t.verdict().Reason; reason != "" {
		t.tags = append(t.tags, record.Tag{Name: terminationTag, Value: reason})
	}
	return t, nil
}
