package arena

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"chuhe/internal/match/external"
	"chuhe/internal/play/search"
)

// Identity says who a player is: all that decides its moves, and nothing else, such as its name or
// where its network lies. Journals and ladders are keyed by it, so a changed player never gets old results.
//
// It has four parts, and whatever else comes to decide a player's moves belongs in one of them:
//
//   - what it is: a network's hash, an engine's own name, "baseline" or "random";
//   - a network's search, with its constants and its signature in this game, and its endgame tables;
//   - the contents of the other files that it reads: append them to Player.files in Load;
//   - its settings: every field of [Spec] that has a name in JSON.
//
// Give a new field of Spec the option omitempty, so that those who do not use it keep their stored results.
func (p *Player) Identity() string { return p.identityWith(p.files, p.decidingSpec()) }

// decidingSpec leaves out a network's choice of search, which its identity states whether it was named or not.
func (p *Player) decidingSpec() Spec {
	spec := p.Spec
	if spec.Network != "" {
		spec.Options = slices.DeleteFunc(slices.Clone(spec.Options), func(o external.Option) bool { return o.Name == "search" })
	}
	return spec
}

func (p *Player) identityWith(files []playerFile, spec Spec) string {
	parts := []string{p.kind}
	if p.search.Network != nil {
		parts = append(parts, p.search.Settings.Identity(p.search.Game))
	}
	if p.tables != nil {
		parts = append(parts, "tables="+p.tables.Identity())
	}
	for _, f := range files {
		parts = append(parts, f.String())
	}
	settings, _ := json.Marshal(spec) // strings and numbers always encode
	return strings.Join(append(parts, string(settings)), " ")
}

// FormerIdentity is how results name this player if they were stored before its files counted.
// Ask [Player.ChangedSince] whether they are still its own.
func (p *Player) FormerIdentity() string { return search.FormerIdentity(p.identityWith(nil, p.Spec)) }

// ChangedSince reports whether any file that the player reads was written after some time.
func (p *Player) ChangedSince(when time.Time) bool {
	return slices.ContainsFunc(p.files, func(f playerFile) bool { return f.modified.After(when) })
}

// hadAnotherSearch reports whether a stored identity is of this network and these settings, under another version of the search.
func (p *Player) hadAnotherSearch(stored string) bool {
	if p.search.Network == nil || stored == p.Identity() {
		return false
	}
	return slices.ContainsFunc([]string{describe(p.Identity()), describe(p.FormerIdentity())}, func(own string) bool {
		return describe(stored) == own || describe(stored) == strings.Replace(own, p.kind, p.kindInItsFile(), 1)
	})
}

// kindInItsFile names a network by the bytes of its file. For a file in an earlier format,
// that is how the journals of its time name it.
func (p *Player) kindInItsFile() string {
	return kindOfFile(p.networkFile(), p.search.Network.Generation)
}

func kindOfFile(path string, generation int) string {
	file, _ := hashFile(path)
	return fmt.Sprintf("network %.8x, generation %d", file.hash, generation)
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
