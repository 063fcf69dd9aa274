package search

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/builtin"
)

func builtinSearcher(t *testing.T, name, position string, bytes int) *Searcher {
	t.Helper()
	g, _ := all.Find(name, game.Rules{})
	network, err := builtin.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(Config{Settings: Defaults(), Game: g, Network: network, Bytes: bytes})
	p := protocol.ReadPosition(g, position)
	if err != nil || p.Err != nil {
		t.Fatal(err, p.Err)
	}
	s.Reset(p.State)
	return s
}

func TestEachLevelSeesMoreThanTheLast(t *testing.T) {
	for skill := 1; skill < FullSkill; skill++ {
		if a, b := LevelOfSkill(skill-1), LevelOfSkill(skill); a == b || b.Oversight > a.Oversight || b.Nodes < a.Nodes {
			t.Errorf("level %d is %+v, after %+v", skill, b, a)
		}
	}
	for _, r := range rungs {
		if got := LevelOfElo(r.elo); got != r.Level {
			t.Errorf("%d Elo gives %+v, and was measured for %+v", r.elo, got, r.Level)
		}
	}
}

func TestALevelNeverForfeitsByRepetition(t *testing.T) {
	for position, forfeit := range map[string]string{
		// Red's check would bring about a position for the third time.
		"fen 3k5/R8/9/9/9/9/9/9/9/5K3 w moves a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9": "a8a9",
		// Here it is Black's reply to the check that would.
		"fen 3k5/R8/9/9/9/9/9/9/9/5K3 w moves a8a9 d9d8 a9a8 d8d9 a8a9 d9d8": "a9a8",
	} {
		s, random := builtinSearcher(t, "xiangqi", position, 1<<20), rand.New(rand.NewPCG(1, 1))
		m, _ := s.root.ParseMove(forfeit)
		if seen := s.noticed(nil, 0, random); slices.Contains(seen, m) || len(seen) != len(s.root.AppendMoves(nil))-1 {
			t.Errorf("%s: it sees %d moves, want all but %s", position, len(seen), forfeit)
		}
		for range 200 {
			if seen := s.noticed(nil, 1, random); len(seen) != 1 || seen[0] == m {
				t.Fatalf("%s: with every move overlooked it has %v, want one that is not %s", position, seen, forfeit)
			}
		}
	}
}

func TestAnObviousMoveIsSeldomOverlooked(t *testing.T) {
	s, random := builtinSearcher(t, "xiangqi", "startpos moves h2h9", 1<<20), rand.New(rand.NewPCG(1, 1))
	seen := map[string]int{}
	for range 1000 {
		for _, m := range s.noticed(nil, 0.5, random) {
			seen[s.root.MoveText(m)]++
		}
	}
	if recapture, idle := seen["i9h9"], seen["e9e8"]; recapture < 900 || idle < 450 || idle > 550 {
		t.Errorf("in 1000 looks it saw the recapture %d times and a king's move %d, want nearly always and half the time", recapture, idle)
	}
}

func TestALevelVariesItsPlayInEveryGame(t *testing.T) {
	for _, name := range all.Names() {
		s, level := builtinSearcher(t, name, "startpos", 1<<20), LevelOfSkill(2)
		request, played := Request{Level: level, Random: rand.New(rand.NewPCG(1, 1))}, map[game.Move]bool{}
		request.Only = s.root.AppendMoves(nil)[:10]
		for range 30 {
			found := s.Search(t.Context(), request)
			if played[found.Best.Moves[0]] = true; !slices.Contains(request.Only, found.Best.Moves[0]) || found.Nodes > 2*level.Nodes {
				t.Fatalf("%s: got %+v, want an allowed move within the nodes of %+v", name, found, level)
			}
		}
		if len(played) < 4 {
			t.Errorf("%s: it played only %v", name, played)
		}
	}
}

func TestAHurriedSearchDoesNotWaitForItsMemory(t *testing.T) {
	s := builtinSearcher(t, "xiangqi", "startpos", 16<<20)
	short := Request{Limits: protocol.Limits{MoveTime: 10 * time.Millisecond}}
	s.WarmDuring(short)
	small := s.memory
	if s.Search(t.Context(), short); s.coming == nil {
		t.Fatal("the search took the whole memory")
	}
	// A search by depth has no deadline, and must not depend on what came before.
	byDepth := Request{Limits: protocol.Limits{Depth: 8}}
	s.WarmDuring(byDepth)
	if got, want := s.Search(t.Context(), byDepth), builtinSearcher(t, "xiangqi", "startpos", 16<<20).Search(t.Context(), byDepth); s.memory == small || got.Nodes != want.Nodes {
		t.Errorf("it searched %d nodes, want the %d of a searcher with the whole memory", got.Nodes, want.Nodes)
	}
}
