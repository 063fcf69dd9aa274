// Package builtin holds the networks that ship inside the program. Each was
// trained from random weights, as docs/performance.md describes.
package builtin

import (
	"embed"
	"fmt"
	"io/fs"

	"chuhe/game/all"
	"chuhe/nn"
)

// Name stands for the xiangqi network wherever a file could. Another game's is "builtin-GAME".
const Name = "builtin"

//go:embed *.safetensors
var files embed.FS

// Game returns the game whose built-in network has this name, or "" if none has.
func Game(name string) string {
	for _, game := range all.Names() {
		if Has(game) && (name == Name+"-"+game || name == Name && game == all.Default) {
			return game
		}
	}
	return ""
}

// Has is false for a game that a program has registered.
func Has(game string) bool {
	_, err := fs.Stat(files, game+".safetensors")
	return err == nil
}

// Edition counts the times that a game's built-in network has been replaced, so that results against different ones stay apart.
func Edition(game string) int { return editions[game] }

var editions = map[string]int{"xiangqi": 3, "jieqi": 1}

// Load returns a game's built-in network.
func Load(game string) (*nn.Network, error) {
	content, err := files.ReadFile(game + ".safetensors")
	if err != nil {
		return nil, fmt.Errorf("%s has no built-in network", game)
	}
	return nn.Decode(content)
}
