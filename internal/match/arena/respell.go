package arena

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"chuhe/internal/endgame"
	"chuhe/internal/play/search"
)

// spellings returns the ways in which a journal that was last written at some time may name the player.
func (p *Player) spellings(written time.Time) []string {
	if p.ChangedSince(written) {
		return []string{p.Identity()}
	}
	return []string{p.Identity(), p.FormerIdentity(), search.FormerIdentity(p.identityWith(nil, p.decidingSpec()))}
}

func (ms Matches) players() (players []*Player) {
	for _, m := range ms {
		for _, p := range m.Players {
			if !slices.Contains(players, p) {
				players = append(players, p)
			}
		}
	}
	return players
}

// respell returns a stored header in which each player goes by its present identity, if the header has any spelling of it.
// Where a player has a stand-in, the header may name that instead.
func (ms Matches) respell(header map[string]string, written time.Time, standIns map[*Player]*Player) map[string]string {
	present := func(stored string, p *Player) string {
		if slices.Contains(cmp.Or(standIns[p], p).spellings(written), stored) {
			return p.Identity()
		}
		return stored
	}
	respelled := maps.Clone(header)
	for i, key := range []string{firstPlayerKey, secondPlayerKey} {
		respelled[key] = present(header[key], ms[0].Players[i])
	}
	for _, m := range ms[1:] {
		if first, second, ok := strings.Cut(header[pairingKey(m.Pairing)], pairingJoint); ok {
			respelled[pairingKey(m.Pairing)] = present(first, m.Players[0]) + pairingJoint + present(second, m.Players[1])
		}
	}
	return respelled
}

// formerDefaults are the settings under which a network plays as it did before it had endgame tables, and alpha-beta under nodes.
var formerDefaults = []string{",tables=" + endgame.Off, ",search=" + search.MCTS, ",search=" + search.MCTS + ",tables=" + endgame.Off}

// amendments returns, by the text of a player's spec, the settings to add so that the matches are those of a header.
// It returns nil if no settings do that.
func (ms Matches) amendments(header map[string]string, written time.Time) map[string]string {
	var stored []string
	for _, value := range header {
		stored = append(stored, strings.Split(value, pairingJoint)...)
	}
	isStored := func(p *Player) bool {
		return slices.ContainsFunc(p.spellings(written), func(spelling string) bool { return slices.Contains(stored, spelling) })
	}
	added, standIns := map[string]string{}, map[*Player]*Player{}
	for _, p := range ms.players() {
		if p.search.Network == nil || isStored(p) {
			continue
		}
		for _, settings := range formerDefaults {
			spec, err := ParseSpec(p.Spec.Text + settings)
			amended := &Player{Spec: spec, kind: p.kind}
			if err == nil && amended.useNetwork(p.search.Network, p.search.Game) == nil && isStored(amended) {
				added[p.Spec.Text], standIns[p] = settings, amended
				break
			}
		}
	}
	if !maps.Equal(ms.respell(header, written, standIns), ms.journalHeader((*Player).Identity)) {
		return nil
	}
	return added
}
