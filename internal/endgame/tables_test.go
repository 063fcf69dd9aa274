package endgame

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/retrograde"
	"chuhe/internal/endgame/tablefile"
	"chuhe/internal/testing/errtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var usual = must(xiangqi.New(game.Rules{}))

func mustOpen(t *testing.T, folder string) *Tables {
	t.Helper()
	tables := must(open(usual, folder))
	t.Cleanup(func() {
		if refusals := tables.TakeRefusals(); refusals != nil {
			t.Error(refusals)
		}
	})
	return tables
}

func jobIn(t *testing.T, folder string) retrograde.Job {
	return retrograde.Job{Folder: folder, Threads: 3, Memory: 1 << 30, Small: true, Progress: func(index.Material, int64, int64) {}, Warn: func(err error) { t.Error(err) }}
}

// made returns a folder with the named tables.
func made(t *testing.T, names string) string {
	t.Helper()
	folder := t.TempDir()
	if _, err := jobIn(t, folder).Make(t.Context(), setOf(names)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTextbookResults(t *testing.T) {
	tables := mustOpen(t, "")
	for fen, want := range map[string]game.Result{
		"2bak4/4a4/4b4/9/9/7R1/9/9/9/3K5 w":     game.Draw,       // a rook against all four guards
		"3k5/9/9/9/7r1/9/9/4B4/4A4/2BAK4 b":     game.Draw,       // the same for Black
		"4kab2/4a4/4b4/9/9/1R7/9/9/9/5K3 w":     game.Draw,       // and its mirror image
		"2b1k4/4a4/4b4/9/9/7R1/9/9/9/3K5 w":     game.FirstWins,  // an advisor short
		"3k5/9/9/9/7r1/9/9/4B4/4A4/2B1K4 b":     game.SecondWins, // the same for Black
		"4k4/4a4/9/9/9/9/9/4N4/9/3K5 w":         game.FirstWins,  // a horse beats an advisor
		"3k5/9/9/1P7/9/9/9/4K4/9/9 w":           game.FirstWins,  // a pawn beats a bare king
		"P2k5/9/9/9/9/9/9/9/9/4K4 w":            game.Draw,       // but not from the last rank
		"3k5/9/9/9/9/9/9/9/C8/4K4 w":            game.Draw,       // a cannon needs a screen
		"3k5/9/9/9/9/9/9/9/C8/4KA3 w":           game.FirstWins,
		"4k4/3a5/9/9/9/9/9/4N4/9/3K5 w":         game.Ongoing, // no advisor can reach d8
		"4k4/4a4/9/9/9/9/9/4N4/9/3K5 w - - 1 9": game.Ongoing, // it has a history
		xiangqi.StartFEN:                        game.Ongoing,
	} {
		if got := tables.Exact(must(usual.Parse(fen))); got != want {
			t.Errorf("%s: got %v, want %v", fen, got, want)
		}
	}
}

func TestBuiltinTablesAreTheGeneratorsAndFit(t *testing.T) {
	const names = "RvAAB NvAB PPvA CAvA RvC"
	folder := made(t, names)
	for _, m := range setOf(names) {
		fresh, stored := must(tablefile.Open(os.DirFS(folder), m)), must(tablefile.Open(builtin(), m))
		for block := range fresh.Blocks() {
			got, want := make([]tablefile.Value, fresh.BlockLen(block)), make([]tablefile.Value, fresh.BlockLen(block))
			if err := errors.Join(stored.ReadBlock(block, got), fresh.ReadBlock(block, want)); err != nil || !slices.Equal(got, want) || stored.Header != fresh.Header {
				t.Fatalf("%v, block %d: %v, want the values that the generator gives now", m, block, err)
			}
		}
	}
	var size int64
	entries := must(fs.ReadDir(builtin(), "."))
	for _, entry := range entries {
		size += must(entry.Info()).Size()
	}
	if got := mustOpen(t, "").Materials(); len(got) != len(BuiltinSet()) || len(got) != len(entries) || size > 5e6 {
		t.Errorf("%d files give %d tables in %d bytes, want %d in at most 5 MB", len(entries), len(got), size, len(BuiltinSet()))
	}
}

func TestValuesAgreeWithTheirSuccessors(t *testing.T) {
	tables := mustOpen(t, made(t, "NvP PvP"))
	for _, m := range tables.Materials() {
		every := tables.byMaterial[m].Values/3000 | 1
		if checked, err := tables.Verify(t.Context(), m, every); err != nil || checked < 500 {
			t.Errorf("%v: %v after %d positions", m, err, checked)
		}
	}
}

func TestVerifyFindsAWrongValue(t *testing.T) {
	folder, m := t.TempDir(), must(index.ParseMaterial("PvP"))
	x := index.New(m)
	var blocks [][]byte
	for left := x.Size(); left > 0; left -= tablefile.BlockValues {
		blocks = append(blocks, tablefile.Pack(make([]tablefile.Value, min(left, tablefile.BlockValues)), false))
	}
	var allDraws bytes.Buffer
	must(0, errors.Join(tablefile.Write(&allDraws, x, 0, blocks), os.WriteFile(filepath.Join(folder, tablefile.Name(m)), allDraws.Bytes(), 0o600)))
	_, err := mustOpen(t, folder).Verify(t.Context(), m, 1)
	errtest.Want(t, err, "KPvKP.table is wrong at")
}

// randomPositions yields legal positions of a table, with their values.
func randomPositions(tables *Tables, name string, n int) func(func(*xiangqi.Position, tablefile.Value) bool) {
	return func(yield func(*xiangqi.Position, tablefile.Value) bool) {
		x, random := index.New(must(index.ParseMaterial(name))), rand.New(rand.NewPCG(1, 2))
		for range n {
			p := usual.Start().(*xiangqi.Position)
			if pieces := x.Position(random.IntN(x.Size())); p.SetUp(pieces.Pieces, pieces.Mover) {
				if value, _ := tables.lookUp(p); !yield(p, value) {
					return
				}
			}
		}
	}
}

// mates reports whether the winner can force the referee to end the game its way within so many plies.
func mates(s game.State, winner game.Seat, plies int) bool {
	if verdict := game.Judge(s); verdict.Over() || plies == 0 {
		return verdict.Result == game.WinFor(winner)
	}
	for _, m := range s.AppendMoves(nil) {
		s.Play(m)
		won := mates(s, winner, plies-1)
		if s.Undo(); won == (s.Mover() == winner) {
			return won
		}
	}
	return s.Mover() != winner
}

// Against a bare king nothing can be captured, so the distance is that to mate.
func TestDistancesAgreeWithAPlainSearch(t *testing.T) {
	const deepest = 6
	tables, near := mustOpen(t, ""), 0
	for _, name := range []string{"Rv", "Nv", "Pv", "CAv"} {
		for p, value := range randomPositions(tables, name, 60) {
			want := deepest + 1
			for plies := deepest; plies >= 0 && mates(p, xiangqi.Red, plies); plies-- {
				want = plies
			}
			got := deepest + 1
			if !value.Undecided() && value.Distance() <= deepest {
				got, near = value.Distance(), near+1
			}
			// Giving up the advisor is a capture too.
			if got != want && (name != "CAv" || got > want) {
				t.Errorf("%s: the table's distance is %d, want %d", p.FEN(), got, want)
			}
		}
	}
	if near < 40 {
		t.Errorf("only %d positions were near mate", near)
	}
}

// The opponent takes any move that keeps its own result, and repeats whenever it can, to draw a ruling.
func TestFollowingTheTablesGetsTheirResultFromTheReferee(t *testing.T) {
	tables, random, results := mustOpen(t, ""), rand.New(rand.NewPCG(3, 4)), map[Outlook]int{}
	for _, name := range []string{"RvAABB", "NvB", "RvN", "RvC", "NPvAA"} {
		for p := range randomPositions(tables, name, 24) {
			fen, player, moves := p.FEN(), p.Mover(), tables.Moves(p)
			if len(moves) == 0 || moves[0].Outlook != Wins && moves[0].Outlook != Draws {
				continue
			}
			promised := moves[0].Outlook
			for ; !game.Judge(p).Over(); moves = tables.Moves(p) {
				chosen := moves[0]
				if p.Mover() != player {
					moves = slices.DeleteFunc(moves, func(m Move) bool { return m.Outlook != chosen.Outlook })
					chosen = moves[random.IntN(len(moves))]
					if i := slices.IndexFunc(moves, func(m Move) bool { return repeats(p, m.Move) }); i >= 0 {
						chosen = moves[i]
					}
				}
				p.Play(chosen.Move)
			}
			if got := Wins * Outlook(game.Judge(p).Result.Score(player)); got < promised {
				t.Errorf("%s: the game ended by %s in %s, want the outlook %d", fen, game.Judge(p).Reason, p.FEN(), promised)
			}
			results[promised]++
		}
	}
	if results[Wins] < 15 || results[Draws] < 15 {
		t.Errorf("the games were %v by outlook, want many of each", results)
	}
}

func repeats(p *xiangqi.Position, m game.Move) bool {
	p.Play(m)
	defer p.Undo()
	last, _ := p.Repetitions(tablefile.NoCaptureLimit)
	return last > 0
}

func TestTheNoCaptureLimitIsApplied(t *testing.T) {
	tables := mustOpen(t, "")
	const board = "4k4/4a4/9/9/9/9/9/4N4/9/3K5 w - - "
	distance := tables.Moves(must(usual.Parse(board + "0 99")))[0].Distance
	for late, want := range []Outlook{Wins, MayWin} {
		p := must(usual.Parse(board + strconv.Itoa(tablefile.NoCaptureLimit-distance+late) + " 99"))
		if got := tables.Moves(p)[0]; got.Outlook != want || got.Distance != distance {
			t.Errorf("%s: got %+v, want the outlook %d at a distance of %d", p.FEN(), got, want, distance)
		}
	}
	short := must(xiangqi.New(game.Rules{NoCaptureLimit: distance - 1}))
	if got := Builtin(short).Exact(must(short.Parse(board))); got != game.Ongoing {
		t.Errorf("under a limit of %d plies: got %v, want no answer", distance-1, got)
	}
}

func TestAWinThatTheOpponentCanRepeatAwayIsNotExact(t *testing.T) {
	tables, s := mustOpen(t, ""), must(usual.Parse("4k4/9/9/9/9/9/1R7/9/9/3K5 w"))
	outlookOf := func(text string) Outlook {
		moves := tables.Moves(s)
		return moves[slices.IndexFunc(moves, func(m Move) bool { return s.MoveText(m.Move) == text })].Outlook
	}
	for _, text := range strings.Fields("b3b2 e9e8 b2b3 e8e9 b3b2 e9e8") {
		if s.Mover() == game.First && s.(*xiangqi.Position).Played() < 4 && outlookOf(text) != Wins {
			t.Errorf("%s has the outlook %d, want a win while nothing has been repeated", text, outlookOf(text))
		}
		s.Play(must(s.ParseMove(text)))
	}
	if got := outlookOf("b2b3"); got.Exact() || tables.Moves(s)[0].Outlook != Wins {
		t.Errorf("b2b3 has the outlook %d, and the best move %d; want a doubt and a win", got, tables.Moves(s)[0].Outlook)
	}
}

func TestBadFilesAreRefusedByNameAndTheRestAreUsed(t *testing.T) {
	folder := made(t, "PvP")
	path := filepath.Join(folder, "KPvKP.table")
	whole, p := must(os.ReadFile(path)), must(usual.Parse("3k5/9/9/1P7/9/9/p8/4K4/9/9 w"))
	if mustOpen(t, folder).Exact(p) == game.Ongoing {
		t.Fatal("the whole file gives no answer")
	}
	spoilt := slices.Clone(whole)
	for i := len(spoilt) - 1; i > 400; i -= 16 {
		spoilt[i] ^= 1
	}
	replaced := func(old, changed string) []byte { return bytes.Replace(whole, []byte(old), []byte(changed), 1) }
	for message, content := range map[string][]byte{
		"is damaged: it is cut short":       {},
		"is damaged: it has":                whole[:len(whole)-1],
		"is damaged: the checksum of block": spoilt,
		"is damaged: its header's checksum": replaced(`"longest":`, `"longesT":`),
		"is from a newer version":           replaced(`"version":1`, `"version":2`),
		"is misnamed: it holds KPvK;":       must(fs.ReadFile(builtin(), "KPvK.table")),
		"is for other rules: asian":         resealed(replaced(`:120`, `:100`)),
		"is some other kind of file":        []byte("a shopping list, by any name"),
	} {
		must(0, os.WriteFile(path, content, 0o600))
		clear(cache[:])
		tables := must(open(usual, folder))
		answered := tables.Exact(p) != game.Ongoing || tables.Moves(p) != nil
		if warnings := tables.TakeRefusals(); answered || len(warnings) != 1 || !strings.Contains(warnings[0].Error(), path+" "+message) {
			t.Errorf("got the warnings %q, want no answer, and one that %s", warnings, message)
		}
		if got := tables.Exact(must(usual.Parse("3k5/9/9/1P7/9/9/9/4K4/9/9 w"))); got != game.FirstWins {
			t.Errorf("beside a table that %s, another gives %v", message, got)
		}
	}
}

// resealed puts right the header's checksum of a table of KPvKP.
func resealed(content []byte) []byte {
	blocks := (index.New(must(index.ParseMaterial("PvP"))).Size() + tablefile.BlockValues - 1) / tablefile.BlockValues
	end := 12 + int(binary.LittleEndian.Uint32(content[8:])) + 12*blocks
	binary.LittleEndian.PutUint32(content[end:], crc32.Checksum(content[:end], crc32.MakeTable(crc32.Castagnoli)))
	return content
}

func TestMakingStopsAndResumes(t *testing.T) {
	folder, wanted := t.TempDir(), setOf("RvAA")
	ctx, stop := context.WithCancel(t.Context())
	job := jobIn(t, folder)
	job.Progress = func(m index.Material, _, _ int64) {
		if m == wanted[2] {
			stop()
		}
	}
	if n, err := job.Make(ctx, wanted); n != 2 || !errors.Is(err, context.Canceled) {
		t.Fatalf("made %d tables with the error %v, want two and a stop", n, err)
	}
	first := filepath.Join(folder, tablefile.Name(wanted[0]))
	must(0, os.Truncate(first, 100))
	job = jobIn(t, folder)
	job.Warn = func(err error) { errtest.Want(t, err, first+" is damaged") }
	if n, err := job.Make(t.Context(), wanted); n != 2 || err != nil {
		t.Errorf("made %d tables with the error %v, want the damaged one and the missing one", n, err)
	}
	must(0, os.WriteFile(first, []byte("somebody's own notes"), 0o600))
	_, err := job.Make(t.Context(), wanted)
	errtest.Want(t, err, first+" is some other kind of file")
	job.Memory, job.Folder = 2<<20, t.TempDir()
	_, err = job.Make(t.Context(), setOf("NvAABB"))
	errtest.Want(t, err, "making KNvKAABB takes 3 MiB")
}

func FuzzTable(f *testing.F) {
	f.Add(must(fs.ReadFile(builtin(), "KPvK.table")), "KRvKAABB")
	f.Fuzz(func(t *testing.T, content []byte, name string) {
		if m, err := index.ParseMaterial(name); err == nil && must(index.ParseMaterial(m.String())) != m {
			t.Errorf("%q gives %v, which reads back as another", name, m)
		}
		m := must(index.ParseMaterial("Pv"))
		if file, err := tablefile.Open(fstest.MapFS{tablefile.Name(m): {Data: content}}, m); err == nil {
			if err := file.Verify(); err != nil && !errors.Is(err, tablefile.ErrDamaged) {
				t.Errorf("got %v, want damage or none", err)
			}
		}
	})
}

func TestTheBestMovesOfADrawLeaveChecksAlone(t *testing.T) {
	tables, random, forced := mustOpen(t, made(t, "RBvN")), rand.New(rand.NewPCG(3, 3)), 0
	x, p := index.New(must(index.ParseMaterial("RBvN"))), new(xiangqi.Position)
	for range 4000 {
		pieces := x.Position(random.IntN(x.Size()))
		if !p.SetUp(pieces.Pieces, pieces.Mover) {
			continue
		}
		s := must(usual.Parse(p.FEN()))
		judged := tables.Moves(s)
		if len(judged) == 0 || judged[0].Outlook < Draws || judged[0].Distance > 0 || judged[0].Outlook == Wins {
			continue
		}
		canIdle := slices.ContainsFunc(judged, func(m Move) bool { return m.Outlook >= Draws && m.Idle })
		if !canIdle {
			forced++
		}
		// The side takes any of the best moves.
		seat := s.Mover()
		for ply := 0; ply < 24 && (!canIdle || ply == 0) && !game.Judge(s).Over(); ply++ {
			moves := tables.Moves(s)
			if s.Mover() == seat {
				moves = tables.Best(s, moves)
			}
			m := moves[0]
			if s.Mover() == seat {
				m = moves[random.IntN(len(moves))]
			}
			if s.Play(m.Move); canIdle && !m.Idle || game.Judge(s).Result == game.WinFor(seat.Other()) {
				t.Fatalf("from %s, play has come to %s by %+v", p.FEN(), s.FEN(), m)
			}
		}
	}
	if forced == 0 {
		t.Error("no position needed a check or a chase to hold")
	}
}

func TestTheGoldenTableOpensWhole(t *testing.T) {
	tables, pawn := &Tables{byMaterial: map[index.Material]*table{}}, must(index.ParseMaterial("Pv"))
	if err := tables.add(os.DirFS("testdata/v1"), "testdata/v1", usual.Rules()); err != nil || tables.TakeRefusals() != nil {
		t.Fatal("it was refused:", err)
	}
	if checked, err := tables.Verify(t.Context(), pawn, 1); err != nil || checked < 1000 || tables.Exact(must(usual.Parse("3k5/9/9/1P7/9/9/9/4K4/9/9 w"))) != game.FirstWins {
		t.Errorf("%d positions were checked, with %v; want all to agree, and a pawn to win", checked, err)
	}
}

func TestSamplesHaveTheirTablesResults(t *testing.T) {
	tables, results, random := Builtin(usual), map[game.Result]int{}, rand.New(rand.NewPCG(4, 4))
	for range 40 {
		for s, answer := range tables.NewSampler().Draw(3, random) {
			// A side with no move has lost, and a move that mates has no distance.
			best := append(tables.Moves(must(usual.Parse(s.FEN()))), Move{Outlook: Loses})[0]
			if results[answer.Result]++; int(best.Outlook/Wins) != answer.Result.Score(s.Mover()) || answer.Result != game.Draw && max(best.Distance, 1) != max(answer.Distance, 1) {
				t.Errorf("%s is given as %+v, and its best move is %+v; want that result and distance", s.FEN(), answer, best)
			}
		}
	}
	if results[game.Draw] == 0 || results[game.FirstWins] == 0 || results[game.Draw]+results[game.FirstWins]+results[game.SecondWins] != 120 {
		t.Errorf("got %v, want 120 positions, with wins and draws", results)
	}
}

func TestADistantWinLeansTowardADraw(t *testing.T) {
	for answer, want := range map[Answer][3]float32{
		{game.Draw, 0}: {0, 1, 0}, {game.FirstWins, 0}: {1, 0, 0}, {game.FirstWins, 100}: {0.5, 0.5, 0}, {game.SecondWins, 100}: {0, 0.5, 0.5},
	} {
		if got := answer.Chances(0); got != want {
			t.Errorf("%+v: got %v for Red, want %v", answer, got, want)
		}
	}
}
