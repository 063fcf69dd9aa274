package ladder

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"

	"chuhe/game"
	"chuhe/internal/arena"
	"chuhe/internal/atomicfile"
)

const randomKey = "random"

// An entrant is a player on the ladder.
type entrant struct {
	// key names the player in results files. It comes from what the player is,
	// never from where its file lies.
	key    string
	name   string
	player *arena.Player

	run        *run // nil for an anchor
	generation int
}

func (e *entrant) isEngine() bool { return e.run == nil && e.key != randomKey }

func keyOf(kind string, identity []byte) string {
	sum := sha256.Sum256(identity)
	return fmt.Sprintf("%s:%x", kind, sum[:8])
}

func loadRandom(ctx context.Context, g game.Game) (*entrant, error) {
	player, err := arena.Load(ctx, arena.Spec{Text: randomKey, Name: randomKey}, g)
	return &entrant{key: randomKey, name: randomKey, player: player}, err
}

func loadGeneration(ctx context.Context, g game.Game, r *run, generation, nodes int) (*entrant, error) {
	path, name := r.NetworkPath(generation), fmt.Sprintf("%s,gen=%d", r.Path, generation)
	file, err := atomicfile.Read(path)
	if err != nil {
		return nil, err
	}
	player, err := arena.Load(ctx, arena.Spec{Text: name, Name: name, Network: path, Nodes: nodes}, g)
	return &entrant{key: keyOf("network", file), name: name, player: player, run: r, generation: generation}, err
}

func loadEngine(ctx context.Context, g game.Game, spec arena.Spec) (*entrant, error) {
	player, err := arena.Load(ctx, spec, g)
	if err != nil {
		return nil, err
	}
	// About holds the name and version that the engine gives, so an upgrade is a new player.
	identity, err := json.Marshal([]any{player.About, spec})
	return &entrant{key: keyOf("engine", identity), name: spec.Name, player: player}, err
}

// playBout plays on one thread. Each bout has openings of its own, since the
// fit takes pairs to be independent.
func playBout(ctx context.Context, g game.Game, c conditions, b bout) (record, error) {
	seed := sha256.Sum256(fmt.Appendln(nil, c.Seed, b.first.key, b.second.key, b.played))
	match := arena.Match{
		Game: g, Players: [2]*arena.Player{b.first.player, b.second.player},
		Seed: binary.LittleEndian.Uint64(seed[:]), OpeningPlies: c.OpeningPlies, Threads: 1,
	}
	var tally arena.Tally
	var forfeits int
	err := match.Play(ctx, 2*boutPairs, &tally, func(p *arena.Played) error {
		if p.Fault != "" {
			forfeits++
		}
		return nil
	})
	return record{tally.Pairs, forfeits}, err
}
