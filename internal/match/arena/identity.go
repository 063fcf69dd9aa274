package arena

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"chuhe/internal/play/search"
)

// Identity says who a player is: all that decides its moves, and nothing else, such as its name or
// where its network lies. Journals and ladders are keyed by it, so a changed player never gets old results.
//
// It has four parts, and whatever else comes to decide a player's moves belongs in one of them:
//
//   - what it is: a network's hash, an engine's own name, "baseline" or "random";
//   - a network's search, with its constants and its signature in this game;
//   - the contents of the other files that it reads: append them to Player.files in Load;
//   - its settings: every field of [Spec] that has a name in JSON.
//
// Give a new field of Spec the option omitempty, so that those who do not use it keep their stored results.
func (p *Player) Identity() string { return p.identityWith(p.files) }

func (p *Player) identityWith(files []playerFile) string {
	parts := []string{p.kind}
	if p.search.Network != nil {
		parts = append(parts, p.search.Settings.Identity(p.search.Game))
	}
	for _, f := range files {
		parts = append(parts, f.String())
	}
	settings, _ := json.Marshal(p.Spec) // strings and numbers always encode
	return strings.Join(append(parts, string(settings)), " ")
}

// formerIdentity is how a journal that was last written at some time names this player, if that
// journal is from before files counted. A file's date is the only evidence that it is still the same.
func (p *Player) formerIdentity(written time.Time) string {
	if slices.ContainsFunc(p.files, func(f playerFile) bool { return f.modified.After(written) }) {
		return p.Identity()
	}
	return search.FormerIdentity(p.identityWith(nil))
}

// hadAnotherSearch reports whether a stored identity is of this network and these settings, under another version of the search.
func (p *Player) hadAnotherSearch(stored string) bool {
	return p.search.Network != nil && stored != p.Identity() && describe(stored) == describe(p.Identity())
}

// describe shortens an identity to its first part and its last.
func describe(identity string) string {
	settings := max(strings.Index(identity, ` {"`), 0)
	kind := identity[:settings]
	for _, next := range []string{" {", " " + search.MCTS + " ", " " + search.AlphaBeta + " ", " " + filePrefix} {
		kind, _, _ = strings.Cut(kind, next)
	}
	return kind + identity[settings:]
}
