package rundir

import (
	"bytes"
	"encoding/json"

	"chuhe/internal/store/builtin"
)

const gainVersion = 1

// A Gain is one line of gains.jsonl: how a champion fared in matches.
type Gain struct {
	Version int `json:"version"`
	// Generation is the champion's, and Positions and CPUSeconds are the run's totals when it was judged.
	Generation int     `json:"generation"`
	Positions  int64   `json:"positions"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// Earlier is the generation nearest to half of those positions.
	Earlier          int   `json:"earlier_generation"`
	EarlierPositions int64 `json:"earlier_positions"`
	// The pairs of games are counted by the champion's half-points, from 0 to 4.
	EarlierPairs [5]int `json:"earlier_pairs"`
	BuiltinPairs [5]int `json:"builtin_pairs"`
	// BuiltinEdition says which built-in network played, and BuiltinReplaced that this program has another.
	BuiltinEdition  int  `json:"builtin_edition,omitzero"`
	BuiltinReplaced bool `json:"-"`
	// Inherited counts the positions behind the network that the run began from, which the counts above leave out.
	Inherited int64 `json:"-"`
}

// AddGain stores a measurement. Only a process that owns the folder may call it.
func (d *Dir) AddGain(g Gain) error {
	g.Version, g.BuiltinEdition = gainVersion, builtin.Edition(d.Config.Game)
	return appendLine(d.file(gainsFile), g)
}

// Gains returns the measurements, oldest first. Training does not depend on them, so any that cannot be read are passed over.
func (d *Dir) Gains() []Gain {
	text, _ := d.readText(gainsFile)
	gains := parseGains(text)
	for i := range gains {
		gains[i].BuiltinReplaced = gains[i].BuiltinEdition != builtin.Edition(d.Config.Game)
		gains[i].Inherited = d.State.Inherited
	}
	return gains
}

func parseGains(text []byte) (gains []Gain) {
	const mostPairs = 1e9
	for line := range bytes.Lines(text) {
		var g Gain
		sound := json.Unmarshal(line, &g) == nil && g.Version == gainVersion
		for _, count := range append(g.EarlierPairs[:], g.BuiltinPairs[:]...) {
			sound = sound && count >= 0 && count <= mostPairs
		}
		if sound {
			gains = append(gains, g)
		}
	}
	return gains
}
