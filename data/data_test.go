package data

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/testing/errtest"
)

func testGameType() game.Game {
	g, _ := xiangqi.New(game.Rules{})
	return g
}

// randomGame has targets that a shard holds exactly.
func randomGame(random *rand.Rand) *Game {
	s, g := testGameType().Start(), &Game{Generation: random.IntN(1000), Source: Source(random.IntN(2))}
	for !game.Judge(s).Over() {
		moves := s.AppendMoves(nil)
		ply := Ply{Move: moves[random.IntN(len(moves))]}
		if len(g.Plies) >= 2 {
			policy := make([]float32, len(moves))
			for range 8 {
				policy[random.IntN(1+random.IntN(len(moves)))] += 1. / 8
			}
			ply.Policy, ply.Value, ply.Draw = NewPolicy(moves, policy), float32(random.IntN(4097)-2048)*valueUnit, float32(random.IntN(100))*drawUnit
		}
		if len(g.Plies)%7 == 6 {
			ply.Policy, ply.ValueOnly = Policy{}, true
		}
		g.Plies = append(g.Plies, ply)
		s.Play(ply.Move)
	}
	g.Result = game.Judge(s).Result
	return g
}

func randomGames(n int) (games []*Game) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	for range n {
		games = append(games, randomGame(random))
	}
	return games
}

// written stores each batch as a block, and returns the shard's path.
func written(t *testing.T, batches ...[]*Game) string {
	t.Helper()
	folder := t.TempDir()
	w := NewWriter(folder, Label{xiangqi.Name, testGameType().Rules()})
	for _, batch := range batches {
		if err := w.Append(batch); err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*"+ShardSuffix))
	if err := w.Close(); err != nil || len(paths) != 1 {
		t.Fatal(err, paths)
	}
	return paths[0]
}

func readAll(path string) (games []*Game, err error) {
	shard, err := OpenShard(path)
	if err != nil {
		return nil, err
	}
	for g, err := range shard.All() {
		if err != nil {
			return games, err
		}
		games = append(games, g)
	}
	return games, nil
}

func TestShardRoundTrip(t *testing.T) {
	games := append(randomGames(200), &Game{Start: "3k5/9/9/9/9/9/P8/9/9/4K4 b", Plies: []Ply{}, Source: Imported, Ending: Stated}, &Game{Plies: []Ply{}, Source: 200, Ending: 200})
	path := written(t, games[:3], games[3:])
	got, err := readAll(path)
	if err != nil || !reflect.DeepEqual(got, games) {
		t.Fatalf("read %d games of %d: %v, want the games that were written", len(got), len(games), err)
	}
	shard, _ := OpenShard(path)
	if want := totalsOf(games); shard.Games != 202 || shard.Positions != want.Positions || shard.Imported != 1 || shard.Rules.Repetition != game.Asian {
		t.Errorf("got %+v, want 202 games, one of them imported, with %d positions under Asian rules", shard, want.Positions)
	}
	for _, g := range got {
		if err := g.Verify(testGameType()); err != nil {
			t.Error(err)
		}
	}
}

func TestGoldenShard(t *testing.T) {
	games, err := readAll("testdata/v1.games")
	if err != nil || len(games) != 2 {
		t.Fatal(len(games), err)
	}
	first := Ply{Move: 0x2724, Value: 0.25, Draw: float32(51) * drawUnit, Policy: Policy{2, [PolicyMoves]game.Move{0x2724, 0x0726}, [PolicyMoves]uint8{221, 128}}}
	want := []*Game{
		{Plies: []Ply{first, {Move: 0x9776}}, Result: game.SecondWins, Ending: Resigned, Source: Gate, Generation: 300},
		{Start: "3k5/9/R8/9/9/9/9/9/9/4K4 w - - 0 1", Plies: []Ply{{Move: 0x7080, Policy: Certain(0x7080)}}, Result: game.FirstWins, Source: Imported},
	}
	for i, g := range games {
		if err := g.Verify(testGameType()); err != nil || !reflect.DeepEqual(g, want[i]) {
			t.Errorf("got %+v: %v, want %+v", g, err, want[i])
		}
	}
}

func TestGoldenShardOfVersion2(t *testing.T) {
	want := []*Game{
		{Start: "2bak4/4a4/4b4/9/9/7R1/9/9/9/3K5 w - - 0 1", Plies: []Ply{{Move: 0x4740, Draw: 1, ValueOnly: true}}, Result: game.Draw, Ending: ByTable, Generation: 5},
		{Plies: []Ply{{Move: 0x2724, Policy: Certain(0x2724)}}, Result: game.Draw, Ending: Level},
	}
	games, err := readAll("testdata/v2.games")
	if err != nil || !reflect.DeepEqual(games, want) || games[0].Verify(testGameType()) != nil || games[0].Positions() != 1 {
		t.Errorf("got %+v: %v, want %+v", games, err, want)
	}
}

func TestShardDamage(t *testing.T) {
	games := randomGames(4)
	path := written(t, games[:2], games[2:])
	whole, _ := os.ReadFile(path)
	flip := func(at int) []byte {
		damaged := slices.Clone(whole)
		damaged[at] ^= 4
		return damaged
	}
	for _, c := range []struct {
		content []byte
		games   int
		message string
	}{
		{append(slices.Clone(whole), "half of a block that a kill cut short"...), 4, ""},
		{flip(len(whole) - 5), 2, "is damaged: the block at byte"},
		{whole[:len(whole)-1], 0, "is damaged: it has"},
		{flip(20), 0, "header's checksum"},
		{flip(8), 0, "newer version"},
		{nil, 0, "does not begin like a shard"},
	} {
		if err := os.WriteFile(path, c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := readAll(path)
		if len(got) != c.games || (err == nil) != (c.message == "") || err != nil && (!strings.Contains(err.Error(), c.message) || !strings.Contains(err.Error(), path)) {
			t.Errorf("got %d games and %v, want %d and %q", len(got), err, c.games, c.message)
		}
	}
}

func TestSalvageFindsEveryIntactBlock(t *testing.T) {
	games := randomGames(3)
	path := written(t, games[:1], games[1:2], games[2:])
	whole, _ := os.ReadFile(path)
	shard, _ := OpenShard(path)
	for at := 0; at < len(whole); at += 37 {
		damaged, want := slices.Clone(whole), int64(2)
		if damaged[at] ^= 0x10; int64(at) < shard.firstBlock {
			want = 3
		}
		_ = os.WriteFile(path, damaged, 0o600)
		if salvaged, err := SalvageShard(path, shard.Label); err != nil || salvaged.Games != want {
			t.Fatalf("with byte %d flipped: got %+v and %v, want %d games", at, salvaged, err, want)
		}
	}
}

func TestVerifyCatchesFalseGames(t *testing.T) {
	for message, spoil := range map[string]func(*Game){
		"ply 1 has a move that is illegal": func(g *Game) { g.Plies[0].Move = 0xFFFF },
		"ply 6 has a move that is illegal": func(g *Game) { g.Plies[5].Policy.Moves[0] = 0 },
		"but the rules give *":             func(g *Game) { g.Plies = g.Plies[:10] },
		"bad FEN":                          func(g *Game) { g.Start = "x" },
	} {
		g := randomGames(1)[0]
		spoil(g)
		errtest.Want(t, g.Verify(testGameType()), message)
	}
}

func FuzzBlock(f *testing.F) {
	f.Add(appendGames(nil, randomGames(1)))
	f.Fuzz(func(t *testing.T, block []byte) {
		games, err := decodeGames(block)
		if err != nil {
			return
		}
		if again, err := decodeGames(appendGames(nil, games)); err != nil || !reflect.DeepEqual(again, games) {
			t.Fatalf("no round trip: %v", err)
		}
	})
}

func FuzzShardHeader(f *testing.F) {
	f.Add(encodeHeader([]byte(`{"game":"xiangqi"}`), Totals{Bytes: 100}))
	f.Fuzz(func(t *testing.T, content []byte) {
		var s Shard
		if s.readHeader(bytes.NewReader(content)) == nil && (s.firstBlock > s.Bytes || s.Games < 0) {
			t.Fatalf("accepted %+v, want an error for impossible counts", s)
		}
	})
}

func TestPolicyKeepsTheLikeliest(t *testing.T) {
	moves, probabilities := make([]game.Move, 20), make([]float32, 20)
	for i := range moves {
		moves[i], probabilities[i] = game.Move(i), float32(i+1)/210
	}
	if p := NewPolicy(moves, probabilities); p.Len != PolicyMoves || p.Moves[0] != 19 || p.Moves[11] != 8 || p.Roots[0] != 79 {
		t.Errorf("got %+v, want moves 19 down to 8, the first with the root 255 × √(20/210)", p)
	}
	if p := NewPolicy(moves[:3], []float32{0.005, 0.99, 0.005}); p.Len != 1 {
		t.Errorf("got %+v, want only the likeliest move", p)
	}
}
