package configs

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"chuhe/game/all"
)

//go:embed *.toml
var presets embed.FS

// Presets lists the names of the embedded presets.
func Presets() (names []string) {
	files, _ := presets.ReadDir(".")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".toml"))
	}
	return names
}

// Default returns the default settings.
func Default() Config {
	var c Config
	text, _ := presets.ReadFile("default.toml")
	if err := c.overlay(text); err != nil {
		panic("configs: default.toml: " + err.Error())
	}
	return c
}

// Load returns a preset by its name, or else the settings in a file. What
// either leaves out is the default.
func Load(nameOrPath string) (Config, error) { return LoadFor("", nameOrPath) }

// LoadFor is Load for a run of the named game, or of the config's own for "". A
// game's preset, where it has one, lies between the default and the config.
func LoadFor(gameName, nameOrPath string) (Config, error) {
	text, err := presets.ReadFile(strings.ToLower(nameOrPath) + ".toml")
	if err != nil {
		text, err = readFile(nameOrPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("config %s is neither a file nor a preset (%s)", nameOrPath, strings.Join(Presets(), ", "))
	}
	var c Config
	if err == nil {
		if strings.EqualFold(nameOrPath, "default") {
			text = nil
		}
		c, err = parseFor(gameName, text)
	}
	if err != nil {
		return Config{}, fmt.Errorf("config %s: %w", nameOrPath, err)
	}
	return c, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

// Parse returns the default settings as changed by TOML text, and validates them.
func Parse(text []byte) (Config, error) { return parseFor("", text) }

// ownGamePreset is for a game that a user has registered. It may be so short that xiangqi's openings would leave nothing to learn from.
const ownGamePreset = `
[selfplay]
opening_min = 0
opening_max = 0
noise_plies = 30
late_noise = 0.5
`

func parseFor(gameName string, text []byte) (Config, error) {
	c := Default()
	if err := c.overlay(text); err != nil {
		return Config{}, err
	}
	if gameName = cmp.Or(gameName, c.Game); slices.Contains(all.Names(), gameName) {
		preset, err := presets.ReadFile(gameName + ".toml")
		if err != nil && gameName != all.Default {
			preset = []byte(ownGamePreset)
		}
		c = Default()
		if err := cmp.Or(c.overlay(preset), c.overlay(text)); err != nil {
			return Config{}, err
		}
	}
	return c, c.Validate()
}
