package search

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"chuhe/game"
)

// The signatures are what `chuhe bench` prints for xiangqi, as a test checks. Each changes with
// the behaviour of its search, and so keeps stored results of different searches apart.
const (
	MCTSSignature      = "f74c924afc180cd9"
	AlphaBetaSignature = "cad482bcef76361b"
)

// MCTSSignatures has MCTS's signature in each built-in game, since a change may touch only the games with chance.
var MCTSSignatures = map[string]string{
	"xiangqi": MCTSSignature, "banqi": "0eb22dbfc2f99c80", "banqi-simple": "dd62532dfbc0f5c6", "jieqi": "5486e9b2c5a6aab5",
}

// Identity names the search, its constants and its signature in a game. Stored results are keyed by it.
func (s Settings) Identity(g game.Game) string {
	var constants []string
	for _, c := range s.Constants() {
		constants = append(constants, c.String())
	}
	slices.Sort(constants)
	search, signature := MCTS, MCTSSignatures[g.Name()]
	if s.Search() == AlphaBeta {
		search, signature = AlphaBeta, AlphaBetaSignature
	} else if signature == "" {
		// In a game of a user's own, a change to any of them may matter.
		signature = strings.Join(slices.Sorted(maps.Values(MCTSSignatures)), "+")
	}
	return fmt.Sprintf("%s %s signature=%s", search, strings.Join(constants, " "), signature)
}

var formerSignatures = regexp.MustCompile(`signature=(0eb22dbfc2f99c80\+5486e9b2c5a6aab5\+dd62532dfbc0f5c6\+f74c924afc180cd9|0eb22dbfc2f99c80|dd62532dfbc0f5c6|5486e9b2c5a6aab5)( |$)`)

// FormerIdentity respells an identity for the journals and ladders that have xiangqi's signature in every game.
// The signatures here are fixed: they are those that the other games had while such files were written.
func FormerIdentity(identity string) string {
	return formerSignatures.ReplaceAllString(identity, "signature=f74c924afc180cd9$2")
}
