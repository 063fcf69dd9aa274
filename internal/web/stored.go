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
)

const pageGames = 30

var sourceNames = map[data.Source]string{data.SelfPlay: "selfplay", data.Gate: "gate", data.Imported: "imported"}

// A shelf is a page of one shard's games, newest first.
type shelf struct {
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
		return nil, nil, refuse(http.StatusNotFound, "the run has no shard %.60q", name)
	}
	return found, names, nil
}

// eachGame visits a shard's games, numbered from 1, while visit returns true.
func (s *site) eachGame(r *http.Request, shard *data.Shard, visit func(int, *data.Game) bool) error {
	release, err := s.claimSlot(r.Context())
	if err != nil {
		return err
	}
	defer release()
	number := 0
	for g, err := range shard.All() {
		if number++; cmp.Or(err, r.Context().Err()) != nil || !visit(number, g) {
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
	page := shelf{Shards: names, Games: []storedGame{}}
	if shard == nil {
		return page, err
	}
	source := query.Get("source")
	err = s.eachGame(r, shard, func(number int, g *data.Game) bool {
		if number != before && (source == "" || source == sourceNames[g.Source]) {
			page.Games = append(page.Games, storedGame{number, sourceNames[g.Source], g.Generation, g.Result.String(), g.Positions()})
		}
		return number != before
	})
	slices.Reverse(page.Games)
	page.Shard, page.Older = filepath.Base(shard.Path), len(page.Games) > pageGames
	page.Games = page.Games[:min(len(page.Games), pageGames)]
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
		return nil, cmp.Or(err, refuse(http.StatusNotFound, "the shard has no game %d", wanted))
	}
	t, err := studyOfStored(shard.Label, found)
	if err != nil {
		return nil, fmt.Errorf("shard %s, game %d: %w", shard.Path, wanted, err)
	}
	return s.admit(t), nil
}

func studyOfStored(label data.Label, g *data.Game) (*table, error) {
	rules, err := all.Find(label.Game, label.Rules)
	if err != nil {
		return nil, err
	}
	var moves []game.Move
	if _, err := g.Replay(rules, func(p *data.Ply, _ game.State, _ []game.Move) { moves = append(moves, p.Move) }); err != nil {
		return nil, err
	}
	t, err := newStudy(rules, g.Start, moves, g.Result)
	if err != nil {
		return nil, err
	}
	at := 0
	for i, p := range t.plies {
		if thought := &g.Plies[at]; thought.Policy.Len > 0 && g.Source != data.Imported {
			t.plies[i].thought = thought
		}
		at += len(p.moves)
	}
	t.verdict.Reason = cmp.Or(t.verdict.Reason, map[data.Ending]string{data.Resigned: reasonResigned, data.TooLong: reasonTooLong}[g.Ending])
	t.tags = []record.Tag{{Name: "Event", Value: fmt.Sprintf("Chuhe %s, generation %d", sourceNames[g.Source], g.Generation)}}
	return t, nil
}
