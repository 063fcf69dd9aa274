package configs

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"chuhe/game/all"
)

//go:embed *.toml
var presets embed.FS

// maxFileBytes is far above any real config, and keeps the parser's nesting shallow.
const maxFileBytes = 64 << 10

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

func parseFor(gameName string, text []byte) (Config, error) {
	if len(text) > maxFileBytes {
		return Config{}, fmt.Errorf("it is larger than %d KiB", maxFileBytes>>10)
	}
	c := Default()
	if err := c.overlay(text); err != nil {
		return Config{}, err
	}
	if gameName = cmp.Or(gameName, c.Game); slices.Contains(all.Names(), gameName) {
		preset, _ := presets.ReadFile(gameName + ".toml")
		c = Default()
		if err := cmp.Or(c.overlay(preset), c.overlay(text)); err != nil {
			return Config{}, err
		}
	}
	return c, c.Validate()
}

func (c *Config) overlay(text []byte) error {
	// Follow a byte order mark, and accept comments that are not valid UTF-8.
	utf8 := transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	const unstated = math.MinInt32
	before := *c
	c.Network.Hidden, c.Growth.MaxHidden = unstated, unstated
	err := toml.NewDecoder(utf8).DisallowUnknownFields().Decode(c)
	if c.Network.Hidden == unstated {
		c.Network.Hidden = before.Network.Hidden
	} else {
		// A width that is stated holds, unless growth is stated too.
		before.Growth.MaxHidden = 0
	}
	if c.Growth.MaxHidden == unstated {
		c.Growth.MaxHidden = before.Growth.MaxHidden
	}
	c.Game, c.Encoding, c.Rules.Repetition = strings.ToLower(c.Game), strings.ToLower(c.Encoding), strings.ToLower(c.Rules.Repetition)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: %w", line, c.unknownKey(strings.Join(unknown.Errors[0].Key(), ".")))
	case errors.As(err, &malformed):
		line, column := malformed.Position()
		return fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return err
}

// Encode returns every setting as TOML.
func (c Config) Encode() []byte {
	text, _ := toml.Marshal(c) // numbers and strings cannot fail
	return text
}
