package ladder

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"chuhe/game"
	"chuhe/internal/match/arena"
	"chuhe/internal/store/atomicfile"
)

const randomKey = "random"

// An entrant is a player on the ladder.
type entrant struct {
	// key names the player in results files. It comes from what the player is,
	// never from where its file lies.
	key string
	// formerKey is an anchor's key in results that were stored before its files counted.
	formerKey string
	name      string
	player    *arena.Player // nil for a generation, which is loaded when it plays

	run        *run // nil for an anchor
	generation int
	// gone means that its live run has deleted the generation since the ladder began.
	gone bool
}

func (e *entrant) isOutsider() bool { return e.run == nil && e.key != randomKey }

func keyOf(kind string, identity []byte) string {
	sum := sha256.Sum256(identity)
	return fmt.Sprintf("%s:%x", kind, sum[:8])
}

func loadRandom(ctx context.Context, g game.Game) (*entrant, error) {
	player, err := arena.Load(ctx, arena.Spec{Text: randomKey, Name: randomKey}, g)
	return &entrant{key: randomKey, name: randomKey, player: player}, err
}

func enterGeneration(r *run, generation int) (*entrant, error) {
	file, err := atomicfile.Read(r.NetworkPath(generation))
	return &entrant{key: keyOf("network", file), name: fmt.Sprintf("%s,gen=%d", r.Path, generation), run: r, generation: generation}, err
}

func loadAnchor(ctx context.Context, g game.Game, spec arena.Spec, nodes int) (*entrant, error) {
	kind := "program"
	if spec.Engine == "" {
		if kind = "player"; spec.Network == "" && !spec.Baseline {
			return loadRandom(ctx, g)
		}
		if spec.DefaultLimit && spec.Network != "" {
			spec.Nodes = nodes
		}
		spec = spec.ForRating()
	}
	player, err := arena.Load(ctx, spec, g)
	if err != nil {
		return nil, err
	}
	return &entrant{key: keyOf(kind, []byte(player.Identity())), formerKey: formerKeyOf(spec, player), name: spec.Name, player: player}, nil
}

var limitSetting = regexp.MustCompile(`,\s*(nodes|depth|movetime|st|clock|tc)\s*=`)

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
		specs[i].DefaultLimit = false
		specs[i].Nodes, specs[i].Name = nodes, fmt.Sprintf("%s,nodes=%d", given.Name, nodes)
	}
	return specs, nil
}
