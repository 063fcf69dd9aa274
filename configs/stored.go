package configs

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"chuhe/internal/learn/replay"
)

// storedVersion is that of the settings that Encode writes. Those that state none are of version 1.
const storedVersion = 2

// ErrIncomplete is the error of stored settings that lack a key.
var ErrIncomplete = errors.New("incomplete")

// Encode returns every setting as TOML, as a run stores them.
func (c Config) Encode() []byte {
	text, _ := toml.Marshal(file{storedVersion, c}) // numbers and strings cannot fail
	return text
}

// version1 has a value for each key that a run of version 1 may lack, with which it goes on as it always did.
const version1 = `
[growth]
positions = 8_000_000
max_hidden = 0

[selfplay]
simulations_positions = 50_000_000
starts_share = 0.5
opening_min = 0
opening_max = 0
draw_plies = 0
draw_value = 0.2
tables = false
endgame_share = 0.0

[train]
stride_samples = 2_000_000
window_mb = 2048
swing_limit = 0.0
table_share = 0.0
`

// ParseStored reads what Encode wrote, in this release or an earlier one. No key may be missing, since
// today's default may not be what the run had. With ErrIncomplete it still returns the settings that are stated.
func ParseStored(text []byte) (Config, error) {
	var stated map[string]any
	if err := decode(text, &stated); err != nil {
		return Config{}, err
	}
	var windowMax int64
	if stated["version"] == nil {
		windowMax = upgradeVersion1(stated)
		text, _ = toml.Marshal(stated)
	}
	c, err := Parse(text)
	if err != nil {
		return c, err
	}
	const leastWindow = 1000
	if g, err := c.NewGame(); err == nil && windowMax >= leastWindow {
		c.Train.WindowMB = min(c.Train.WindowMB, float64(windowMax)*float64(replay.PositionBytes(g))/(1<<20))
	}
	var whole map[string]any
	_ = toml.Unmarshal(c.Encode(), &whole)
	if key := missingKey(stated, whole, ""); key != "" {
		return c, fmt.Errorf("%w: it lacks %s, and the default may not be what the run had", ErrIncomplete, key)
	}
	return c, nil
}

// upgradeVersion1 fills in the keys that came later. It takes out train.window_max, a limit in positions, and returns it.
func upgradeVersion1(stated map[string]any) (windowMax int64) {
	var later map[string]map[string]any
	_ = toml.Unmarshal([]byte(version1), &later)
	for name, table := range later {
		own, _ := stated[name].(map[string]any)
		maps.Copy(table, own)
		stated[name] = table
	}
	windowMax, _ = later["train"]["window_max"].(int64)
	delete(later["train"], "window_max")
	stated["version"] = storedVersion
	return windowMax
}

func missingKey(stated, whole map[string]any, prefix string) string {
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		if table, isTable := whole[name].(map[string]any); isTable {
			statedTable, _ := stated[name].(map[string]any)
			if key := missingKey(statedTable, table, prefix+name+"."); key != "" {
				return key
			}
		} else if stated[name] == nil {
			return prefix + name
		}
	}
	return ""
}
