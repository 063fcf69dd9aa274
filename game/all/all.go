// Package all finds a game by its name.
package all

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/game/jieqi"
	"chuhe/game/xiangqi"
)

// Default is the game meant where none is named.
const Default = xiangqi.Name

var games = map[string]func(game.Rules) (game.Game, error){
	banqi.Name:       banqi.New,
	banqi.SimpleName: banqi.NewSimple,
	jieqi.Name:       jieqi.New,
	xiangqi.Name:     xiangqi.New,
}

// Names lists the games in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(games)) }

// Find returns the named game under the given rules.
func Find(name string, rules game.Rules) (game.Game, error) {
	newGame, ok := games[name]
	if !ok {
		return nil, fmt.Errorf("game %q is unknown: use %s", name, strings.Join(Names(), ", "))
	}
	return newGame(rules)
}
