package arena

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/configs"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/match/external"
	"chuhe/internal/match/rating"
	"chuhe/internal/play/opening"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/rundir"
	"chuhe/internal/testing/errtest"
	"chuhe/nn"
)

var testGame, _ = xiangqi.New(game.Rules{})

func spec(t *testing.T, text string) Spec {
	t.Helper()
	s, err := ParseSpec(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// newMatch returns a match of short games on one thread.
func newMatch(t *testing.T, first, second string) *Match {
	t.Helper()
	m := &Match{Game: testGame, Seed: 1, Threads: 1, Adjudication: Adjudication{MaxMoves: 10}}
	for i, text := range []string{first, second} {
		var err error
		if m.Players[i], err = Load(t.Context(), spec(t, text), testGame); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

// play returns a match's tally, and its games in order.
func play(t *testing.T, m *Match, n int) (*Tally, []*Played) {
	t.Helper()
	tally := new(Tally)
	var games []*Played
	if err := m.Play(t.Context(), n, tally, func(p *Played) error { games = append(games, p); return nil }); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(games, func(a, b *Played) int { return a.Index - b.Index })
	return tally, games
}

func book(t *testing.T, text string) []opening.Opening {
	t.Helper()
	path := filepath.Join(t.TempDir(), "book")
	writeFile(t, path, []byte(text))
	openings, err := opening.ReadBook(path, testGame, 0, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	return openings
}

// networkFile saves an untrained network.
func networkFile(t *testing.T, seed uint64, gameName string) string {
	t.Helper()
	network, err := nn.New(testGame, nn.Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		t.Fatal(err)
	}
	network.Game = gameName
	path := filepath.Join(t.TempDir(), "net.safetensors")
	if err := network.Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// mateInOne is won at once by a player that searches, and seldom by one that does not.
const mateInOne = "4k4/R8/9/9/9/9/9/9/9/1R1K5 w"

func TestPairsShareAnOpeningAndSwapSeats(t *testing.T) {
	tally, games := play(t, newMatch(t, "random", "random"), 7)
	if tally.Games.Games() != 7 || tally.Pairs.Pairs() != 3 || tally.Distinct() != 7 {
		t.Errorf("got %v, %v and %d distinct; want 7 games, 3 pairs and 7 distinct", tally.Games, tally.Pairs, tally.Distinct())
	}
	for i, g := range games[1:] {
		if same := slices.Equal(g.Opening.Moves, games[i].Opening.Moves); same != (g.Index%2 == 1) {
			t.Errorf("games %d and %d: same opening is %v, want it the same only within a pair", i, g.Index, same)
		}
		if g.PlayerAt(game.First) == games[i].PlayerAt(game.First) {
			t.Errorf("games %d and %d have the same seats", i, g.Index)
		}
	}
}

func TestGamesDependOnTheSeedAndNotOnThreads(t *testing.T) {
	moves := func(seed uint64, threads int) (all [][]game.Move) {
		m := newMatch(t, networkFile(t, 1, xiangqi.Name)+",nodes=20", "random")
		m.Seed, m.Threads = seed, threads
		_, games := play(t, m, 6)
		for _, g := range games {
			all = append(all, g.moves())
		}
		return all
	}
	alone := moves(1, 1)
	if !reflect.DeepEqual(alone, moves(1, 3)) {
		t.Error("threads changed the games")
	}
	if reflect.DeepEqual(alone, moves(2, 1)) {
		t.Error("the seed did not change the games")
	}
}

func TestRepeatedGamesAreNotDistinct(t *testing.T) {
	m := newMatch(t, networkFile(t, 1, xiangqi.Name)+",nodes=10", networkFile(t, 2, xiangqi.Name)+",nodes=10")
	m.Book = book(t, "h2e2")
	if tally, _ := play(t, m, 8); tally.Distinct() != 2 {
		t.Errorf("%d games are distinct, want 2", tally.Distinct())
	}
}

func TestANetworkKeepsToItsLimits(t *testing.T) {
	network := networkFile(t, 1, xiangqi.Name)
	m := newMatch(t, network+",nodes=30,search=mcts,threads=2", network+",clock=100ms+1ms,margin=1m,exploration=2")
	// Moves on a clock vary from run to run, so the position has no mate that could end a game early.
	m.Book = book(t, "2bakab2/9/9/p8/9/9/8P/9/4A4/2BAK1B2 w - - 0 1")
	m.Adjudication.MaxMoves = 4
	tally, _ := play(t, m, 2)
	if u := tally.Usage[0]; u.Moves != 8 || u.Nodes != 8*30 || tally.Usage[1].Moves != 8 {
		t.Errorf("got %+v, want 8 moves each, of 30 nodes for the first", tally.Usage)
	}
}

func TestAProvenWinIsScoredAsAMate(t *testing.T) {
	m := newMatch(t, networkFile(t, 1, xiangqi.Name), "random")
	m.Book = book(t, mateInOne)
	_, games := play(t, m, 1)
	last := games[0].Plies[len(games[0].Plies)-1]
	if games[0].Points() != 1 || !strings.HasPrefix(last.comment(), "M+1 ") {
		t.Errorf("got %+v, want a win whose last move is scored M+1", games[0])
	}
}

func TestANetworkOfAnotherGameIsRefused(t *testing.T) {
	s := spec(t, networkFile(t, 1, "banqi"))
	if name, err := GameOf(spec(t, "random"), s); name != "banqi" || err != nil {
		t.Errorf("its game is %q, %v; want banqi", name, err)
	}
	_, err := Load(t.Context(), s, testGame)
	errtest.Want(t, err, "plays banqi, not xiangqi")
}

func TestPlayersFromARunFolder(t *testing.T) {
	run, _, err := rundir.OpenOrCreate(filepath.Join(t.TempDir(), "run"), func() (rundir.Initial, error) {
		return rundir.Initial{Config: configs.Default()}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	other := networkFile(t, 1, xiangqi.Name)
	writeFile(t, run.ChampionPath(), readFile(t, other))
	for text, file := range map[string]string{run.Path: other, run.Path + ",gen=0": run.NetworkPath(0)} {
		if m := newMatch(t, text, file); m.Players[0].About != m.Players[1].About {
			t.Errorf("%s is %s, want %s", text, m.Players[0].About, m.Players[1].About)
		}
	}
	for text, want := range map[string]string{
		run.Path + ",gen=7": "generations kept are [0]",
		other + ",gen=0":    "needs a run folder",
		"pikafish":          "engine=COMMAND",
	} {
		_, err := Load(t.Context(), spec(t, text), testGame)
		errtest.Want(t, err, want)
	}
}

// A scripted agent gives the same answer to every request for a move.
type scripted struct {
	randomAgent
	answer choice
	err    error
}

func (s *scripted) Choose(context.Context, protocol.Limits) (choice, error) { return s.answer, s.err }

func TestTheSPRTStopsAMatch(t *testing.T) {
	m := newMatch(t, "random", "random")
	m.Players[1].newAgent = func() (agent, error) { return &scripted{answer: choice{Resigns: true}}, nil }
	m.SPRT = &rating.SPRT{Elo0: 0, Elo1: 35, Alpha: 0.05, Beta: 0.05}
	tally, _ := play(t, m, 1000)
	// A sweep needs 31 pairs to pass these bounds.
	if r := m.Report(tally); r.Games != 62 || r.SPRT.Decision != "H1" || r.EloBound != rating.AtLeast {
		t.Errorf("got %+v, want H1 after 62 games, and a lower bound", r)
	}
	if err := m.Play(t.Context(), 1000, tally, nil); err != nil || tally.Games.Games() != 62 {
		t.Errorf("a decided match went on to %v, %v; want it to stay at 62 games", tally.Games, err)
	}
}

func TestAFailureToSaveStopsAMatch(t *testing.T) {
	full := errors.New("the disk is full")
	m := newMatch(t, "random", "random")
	m.Threads = 3
	var tally Tally
	if err := m.Play(t.Context(), 50, &tally, func(*Played) error { return full }); !errors.Is(err, full) || tally.Games.Games() != 1 {
		t.Errorf("got %v after %v, want %v after one game", err, tally.Games, full)
	}
}

func TestReportsAreFinite(t *testing.T) {
	m := newMatch(t, "random", "random")
	m.SPRT = &rating.SPRT{Elo0: 0, Elo1: 5, Alpha: 0.05, Beta: 0.05, Normalised: true}
	for games := range 4 {
		for result := game.FirstWins; result <= game.Draw; result++ {
			var tally Tally
			for i := range games {
				tally.Add(&Played{Index: i, Result: result})
			}
			report := m.Report(&tally)
			if _, err := json.Marshal(report); err != nil || strings.Contains(report.String(), "NaN") {
				t.Errorf("%d games of %v: %v\n%v, want a report of finite numbers", games, result, err, report)
			}
		}
	}
}

func TestReportCountsByPlayer(t *testing.T) {
	var tally Tally
	usage := [2]Usage{{Moves: 2, Nodes: 10, Time: 60 * time.Millisecond, Longest: 40 * time.Millisecond}, {Moves: 1, Time: 30 * time.Millisecond, Setup: 4 * time.Millisecond}}
	tally.Add(&Played{Index: 1, Result: game.FirstWins, Reason: "time loss", Fault: external.TimeLoss, Usage: usage, Wall: 100 * time.Millisecond})
	tally.Add(&Played{Index: 0, Result: game.Draw, Reason: "repetition"})
	r := newMatch(t, "random,name=A", "random").Report(&tally)
	want := PlayerReport{Name: "A", About: "a random legal move", Moves: 2, MillisecondsPerMove: 30, LongestMilliseconds: 40, NodesPerMove: 5, TimeLosses: 1}
	if r.Players[0] != want || r.Players[1].TimeLosses != 0 {
		t.Errorf("got %+v, want the first to be %+v and no time loss for the second", r.Players, want)
	}
	if r.Losses != 1 || r.Draws != 1 || r.Pentanomial != (rating.Pentanomial{1: 1}) || r.RefereeShare != 0.1 || r.SetupShare != 0.04 {
		t.Errorf("got %+v, want a loss and a draw in one pair, and shares of 0.1 and 0.04", r)
	}
}

// dice is xiangqi in which a die is thrown after every move, and only First sees it.
type dice struct{ game.Game }

type diceState struct {
	game.State
	throwing bool
}

const unseenThrow = 6

func (d dice) Start() game.State { return &diceState{State: d.Game.Start()} }

func (s *diceState) Mover() game.Seat {
	if s.throwing {
		return game.Chance
	}
	return s.State.Mover()
}

func (s *diceState) Play(m game.Move) {
	if s.throwing = !s.throwing; s.throwing {
		s.State.Play(m)
	}
}

func (s *diceState) CopyFrom(src game.State)   { *s = *src.(*diceState).View(game.First).(*diceState) }
func (s *diceState) View(game.Seat) game.State { return &diceState{s.Clone(), s.throwing} }
func (*diceState) Odds(game.Move) float32      { return 1.0 / 6 }
func (*diceState) Dealt(deal uint64) game.Move { return game.Move(deal % 6) }

func (s *diceState) Seen(m game.Move, seat game.Seat) game.Move {
	if s.throwing && seat == game.Second {
		return unseenThrow
	}
	return m
}

// A spy is a random player that notes the throws that it is shown.
type spy struct {
	randomAgent
	throws *[]map[game.Move]bool
}

func (s *spy) Begin(ctx context.Context, view game.State, seed uint64) error {
	*s.throws = append(*s.throws, map[game.Move]bool{})
	return s.randomAgent.Begin(ctx, view, seed)
}

func (s *spy) Observe(m game.Move) {
	if s.view.Mover() == game.Chance {
		(*s.throws)[len(*s.throws)-1][m] = true
	}
	s.randomAgent.Observe(m)
}

func TestAPairSharesItsDealAndPlayersSeeOnlyTheirView(t *testing.T) {
	m := newMatch(t, "random", "random")
	m.Game, m.OpeningPlies = dice{testGame}, 2
	var throws [2][]map[game.Move]bool
	for i, p := range m.Players {
		p.newAgent = func() (agent, error) { return &spy{throws: &throws[i]}, nil }
	}
	_, games := play(t, m, 8)
	deals := map[game.Move]bool{}
	for i, g := range games {
		dealt := games[i&^1].Opening.Moves[1]
		deals[dealt] = true
		got := fmt.Sprint(throws[g.PlayerAt(game.First)][i], throws[g.PlayerAt(game.Second)][i])
		if want := fmt.Sprintf("map[%d:true] map[%d:true]", dealt, unseenThrow); got != want {
			t.Errorf("game %d: the seats saw %s, want %s", i, got, want)
		}
	}
	if len(deals) < 2 {
		t.Error("every pair had the same deal")
	}
}

func TestRatingsKeepToMCTSUnderNodes(t *testing.T) {
	for settings, want := range map[string]string{"nodes=9": " mcts ", "depth=2": " alphabeta ", "nodes=9,search=alphabeta": " alphabeta ", "level=1": " alphabeta "} {
		p, err := Load(t.Context(), spec(t, networkFile(t, 1, xiangqi.Name)+","+settings).ForRating(), testGame)
		if err != nil || !strings.Contains(p.Identity(), want) || strings.Contains(p.Identity(), "tables=") {
			t.Errorf("%s: got %v and %s, want%swithout tables", settings, err, p.Identity(), want)
		}
	}
}

func TestTheWeakestLevelLosesToMaterialAndBeatsChance(t *testing.T) {
	for opponent, wins := range map[string]bool{"baseline,plies=1": false, "random": true} {
		m := newMatch(t, "builtin,level=0", opponent)
		m.Adjudication = Adjudication{}
		// Games counts the losses, the draws and the wins.
		if tally, _ := play(t, m, 12); wins && tally.Games[2] <= 6 || !wins && tally.Games[0] <= 6 {
			t.Errorf("against %s it has %v, want most games won: %v", opponent, tally.Games, wins)
		}
	}
}
