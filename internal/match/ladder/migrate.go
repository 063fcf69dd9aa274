package ladder

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"chuhe/internal/match/arena"
	"chuhe/internal/play/search"
)

// formerEngineKind begins the key of an engine that was known by its name and settings, and not by its files.
const formerEngineKind = "engine"

// spellings returns the ways in which a file may state these conditions.
func (c conditions) spellings() []conditions {
	former := c
	former.Search = search.FormerIdentity(c.Search)
	return slices.Compact([]conditions{c, former})
}

func formerKeyOf(spec arena.Spec, player *arena.Player) string {
	if spec.Network != "" {
		return keyOf("player", []byte(player.FormerIdentity()))
	}
	identity, _ := json.Marshal([]any{player.About, spec}) // strings and numbers always encode
	if spec.Baseline {
		return keyOf("player", identity)
	}
	return keyOf(formerEngineKind, identity)
}

// dateEngines gives the games under engines' former keys the date of their file, which the next save would lose.
func (r results) dateEngines(path string) {
	info, err := os.Stat(path)
	isFormer := func(key string) bool { return strings.HasPrefix(key, formerEngineKind+":") }
	for p, played := range r {
		if err == nil && played.Saved == 0 && (isFormer(p.First) || isFormer(p.Second)) {
			played.Saved = info.ModTime().UnixNano()
			r[p] = played
		}
	}
}

// adopt moves the games under an anchor's former key to its present one. Those that were
// played before one of an engine's files changed stay where they are, as another player's.
func (r results) adopt(e *entrant) {
	for _, p := range r.sorted() {
		keys, played := []string{p.First, p.Second}, r[p]
		side := slices.Index(keys, e.formerKey)
		if side < 0 || e.formerKey == e.key || keys[1-side] == e.key || e.player.ChangedSince(time.Unix(0, played.Saved)) {
			continue
		}
		if keys[side] = e.key; keys[0] > keys[1] {
			slices.Reverse(played.Pairs[:])
			slices.Reverse(played.ChaseLosses[:])
		}
		delete(r, p)
		r.merge(results{pairingOf(keys[0], keys[1]): played})
	}
}

// gamesOfOtherSearches counts the games in a folder that would serve these conditions, had the search not changed.
func gamesOfOtherSearches(folder string, c conditions) (games int) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), resultsPrefix) {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		var h header
		if json.NewDecoder(bytes.NewReader(text)).Decode(&h) != nil || h.Search == c.Search {
			continue
		}
		other := c
		other.Search = h.Search
		stored, _ := decodeResults(text, other)
		for _, played := range stored {
			games += 2 * played.Pairs.Pairs()
		}
	}
	return games
}
