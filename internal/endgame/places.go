package endgame

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"chuhe/game"
)

// Off stands in place of a folder, and asks for no tables at all.
const Off = "off"

// DefaultFolder returns where tables are made and looked for unless another folder is named, or "" if the user has no cache folder.
func DefaultFolder() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "chuhe", "tables")
}

// Open returns the built-in tables with those of a folder, which for "" is the default one if that exists.
// It returns nil for Off, and for a game that has no tables.
func Open(g game.Game, folder string) (*Tables, error) {
	if strings.EqualFold(folder, Off) {
		return nil, nil
	}
	if _, err := os.Stat(DefaultFolder()); folder == "" && err == nil {
		folder = DefaultFolder()
	}
	return openOnce(g, folder)
}

// Builtin returns only the tables that are part of the program, and so are the same on every machine.
func Builtin(g game.Game) *Tables {
	t, _ := openOnce(g, "") // Only a folder can fail to open.
	return t
}

// opened lets all the searchers of a process share their tables, until the folder changes.
var opened struct {
	sync.Mutex
	byPlace map[place]*Tables
}

type place struct {
	game, folder string
	rules        game.Rules
	changed      time.Time
}

func openOnce(g game.Game, folder string) (t *Tables, err error) {
	at := place{game: g.Name(), folder: folder, rules: g.Rules()}
	if info, err := os.Stat(folder); err == nil {
		at.changed = info.ModTime()
	}
	opened.Lock()
	defer opened.Unlock()
	if t = opened.byPlace[at]; t == nil {
		if t, err = open(g, folder); err != nil {
			return nil, err
		}
		const mostKept = 8
		if opened.byPlace == nil || len(opened.byPlace) == mostKept {
			opened.byPlace = map[place]*Tables{}
		}
		opened.byPlace[at] = t
	}
	return t, nil
}
