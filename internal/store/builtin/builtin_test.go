package builtin

import (
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/mcts"
	"chuhe/nn"
)

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"builtin": "xiangqi", "builtin-xiangqi": "xiangqi", "builtin-banqi-simple": "banqi-simple", "./builtin": "", "builtin-go": "",
	} {
		if got := Game(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// A new network adds its checksum to the end of its game's list.
func TestEachNetworkHasAnEditionOfItsOwn(t *testing.T) {
	for name, sums := range map[string][]uint32{
		"xiangqi":      {0x3bbe131d, 0x9c7b89da, 0x1bbecf73, 0xe0ad9b49},
		"banqi":        {0x7646495e},
		"banqi-simple": {0xa6f03553},
		"jieqi":        {0x931667cf, 0xb78d175f},
	} {
		content, err := files.ReadFile(name + ".safetensors")
		if got := crc32.ChecksumIEEE(content); err != nil || got != sums[len(sums)-1] || Edition(name) != len(sums)-1 {
			t.Errorf("%s: got edition %d with the checksum %#08x and %v, want the last of %#08x", name, Edition(name), got, err, sums)
		}
	}
}

func TestEachBeatsRandomMoves(t *testing.T) {
	const games, simulations = 6, 100
	for _, name := range all.Names() {
		g, _ := all.Find(name, game.Rules{})
		network, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		evaluator, err := nn.NewEvaluator(network, g)
		if err != nil {
			t.Fatal(err)
		}
		tree, random, score := mcts.New(mcts.PlayParams(), 0), rand.New(rand.NewPCG(1, 1)), 0
		for deal := range uint64(games) {
			s, seat := g.Start(), game.Seat(deal%2)
			for !game.Judge(s).Over() {
				switch moves := s.AppendMoves(nil); s.Mover() {
				case game.Chance:
					s.Play(s.(game.ChanceState).Dealt(deal))
				case seat:
					tree.Reset(game.View(s, seat))
					s.Play(tree.Search(t.Context(), mcts.Limits{Simulations: simulations}, evaluator).Move)
				default:
					s.Play(moves[random.IntN(len(moves))])
				}
			}
			score += game.Judge(s).Result.Score(seat)
		}
		if score < games-2 {
			t.Errorf("%s: won %d more than it lost of %d games, want at least %d", name, score, games, games-2)
		}
	}
}
