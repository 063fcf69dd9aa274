// Package all finds a game by its name, among Chuhe's own and those that a program registers.
package all

import (
	"fmt"
	"maps"
	"regexp"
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

var gameName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

// Register adds a game, which then trains and plays like any other. Call it from an init function.
// It panics if the name is taken, or is not lower-case letters, digits and dashes.
func Register(name string, newGame func(game.Rules) (game.Game, error)) {
	if _, taken := games[name]; taken || !gameName.MatchString(name) {
		panic(fmt.Sprintf("all: the name %q is taken, or is not lower-case letters, digits and dashes", name))
	}
	games[name] = newGame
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
