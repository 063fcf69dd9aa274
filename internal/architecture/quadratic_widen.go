package architecture

import (
	"math/rand/v2"
	"slices"

	"chuhe/internal/numeric/layer"
)

// Widen splits units, as Net2Net does (Chen et al., 2016). A new unit has an old one's
// incoming weights, and a random part of each of its outgoing ones, so the two drift apart.
func (q quadratic) Widen(tables []layer.Matrix, narrow Shape, narrowTables []layer.Matrix, random *rand.Rand) {
	hidden := make([]int, q.Hidden)
	for unit := range hidden {
		if hidden[unit] = unit; unit >= narrow.Hidden {
			// The newest units are split first, and those of the bypass never.
			hidden[unit] = narrow.Hidden - 1 - (unit-narrow.Hidden)%(narrow.Hidden-Outcomes)
		}
	}
	value, policy := partSources(narrow.Value, q.Value), partSources(narrow.Policy, q.Policy)
	hiddenAndBias, heads := append(slices.Clone(hidden), narrow.Hidden), slices.Clone(value)
	for _, source := range policy {
		heads = append(heads, narrow.Value+source)
	}
	for t, columns := range [][]int{inputTable: hidden, hiddenTable: heads, valueTable: value, policyTable: policy} {
		for row := range tables[t].Rows {
			source := row
			if t == hiddenTable {
				source = hiddenAndBias[row]
			}
			for column, from := range columns {
				tables[t].Row(row)[column] = narrowTables[t].Row(source)[from]
			}
		}
	}
	if random == nil {
		return
	}
	for column := range heads {
		shareOut(hidden, random, func(unit int) *float32 { return &tables[hiddenTable].Row(unit)[column] })
	}
	for t, sources := range [][]int{valueTable: value, policyTable: policy} {
		for row := range tables[t].Rows {
			shareOut(sources[:max(len(sources)-1, 0)], random, func(unit int) *float32 { return &tables[t].Row(row)[unit] })
		}
	}
}

// partSources gives the old unit that each of a part's units copies. The constant one stays last.
func partSources(narrow, wide int) []int {
	sources := make([]int, wide)
	for unit := range sources {
		sources[unit] = unit % (narrow - 1)
	}
	sources[wide-1] = narrow - 1
	return sources
}

// shareOut moves a part of each source's outgoing weight to its copies, which keeps the sum.
func shareOut(sources []int, random *rand.Rand, weight func(unit int) *float32) {
	for unit, source := range sources {
		if unit != source {
			*weight(unit) = *weight(source) * random.Float32()
			*weight(source) -= *weight(unit)
		}
	}
}
