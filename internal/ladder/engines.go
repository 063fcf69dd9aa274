package ladder

import (
	"fmt"
	"regexp"
	"strings"

	"chuhe/internal/arena"
)

var limitSetting = regexp.MustCompile(`,\s*(nodes|depth|movetime|clock)\s*=`)

// ParseEngine reads an engine's command and settings, as the arena takes them
// after "engine=". It returns one anchor for each node count, or just one if the
// settings hold a limit.
func ParseEngine(text string, nodeCounts []int) ([]arena.Spec, error) {
	text = strings.TrimPrefix(text, "engine=")
	given, err := arena.ParseSpec("engine=" + text)
	if err != nil {
		return nil, err
	}
	if given.Name == given.Text {
		given.Name = text
	}
	if limitSetting.MatchString(text) {
		return []arena.Spec{given}, nil
	}
	specs := make([]arena.Spec, len(nodeCounts))
	for i, nodes := range nodeCounts {
		specs[i] = given
		specs[i].Nodes, specs[i].Name = nodes, fmt.Sprintf("%s,nodes=%d", given.Name, nodes)
	}
	return specs, nil
}
