package record

import (
	"math/rand/v2"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/testing/errtest"
)

const (
	twoAdvisors   = "3ak4/9/3a5/9/9/9/9/9/9/5K3 b"
	twoCannons    = "3k5/9/9/9/4C4/9/4C4/9/9/5K3 w"
	threePawns    = "3k5/9/2P6/2P6/2P6/9/9/9/9/5K3 w"
	fivePawns     = "3k5/2P6/2P6/2P6/2P6/9/2P6/9/9/5K3 w"
	twoPawnFiles  = "4k4/3P1P3/4P4/3P1P3/9/9/9/9/9/4K4 w"
	blackPawnRows = "3k5/9/9/9/9/2p3p2/2p3p2/9/9/5K3 b"
	twoElephants  = "3k5/9/9/9/9/2B6/9/9/9/2B2K3 w"
)

func position(t testing.TB, fen string) *xiangqi.Position {
	t.Helper()
	p, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestNotations(t *testing.T) {
	for _, c := range []struct{ fen, move, wxf, chinese, alsoRead string }{
		{xiangqi.StartFEN, "h2e2", "C2.5", "炮二平五", "H2-E2 h2-e2 H2E2 c2.5 C2=5 Ｃ２＝５ 砲2平5 包２平五"},
		{xiangqi.StartFEN, "h0g2", "H2+3", "马二进三", "N2+3 馬二進三 傌二進三"},
		{xiangqi.StartFEN, "c0e2", "E7+5", "相七进五", "B7+5 象7进5"},
		{xiangqi.StartFEN, "a0a2", "R9+2", "车九进二", "車九進二 俥九進二"},
		{xiangqi.StartFEN, "e0e1", "K5+1", "帅五进一", "帥五進一 將5進1"},
		{usualBoard + " b", "h9g7", "H8+7", "马８进７", "h8+7 马8进7 馬八進七"},
		{usualBoard + " b", "b7b8", "C2-1", "炮２退１", "Ｃ２－１"},
		{twoAdvisors, "d9e8", "A4+5", "士４进５", "士4进5 后士进5 a-+5"},
		{twoAdvisors, "d7e8", "A4-5", "士４退５", "前士退5"},
		{twoElephants, "c4a2", "E7-9", "相七退九", "E+-9 +E-9"},
		{twoCannons, "e5e4", "C+-1", "前炮退一", "+C-1 前炮五退一"},
		{twoCannons, "e3a3", "C-.9", "后炮平九", "後炮平九 -C=9"},
		{twoCannons, "e5e8", "C++3", "前炮进三", "炮五进三 C5+3"},
		{threePawns, "c7c8", "P++1", "前兵进一", "兵七进一 一兵进一"},
		{threePawns, "c6b6", "P..8", "中兵平八", "二兵平八 Pb.8 2P.8 中七平八"},
		{threePawns, "c5d5", "P-.6", "后兵平六", "三兵平六"},
		{fivePawns, "c8b8", "Pa.8", "一兵平八", "前兵平八 1P.8"},
		{fivePawns, "c5b5", "Pd.8", "四兵平八", "4P=8"},
		{fivePawns, "c3c4", "Pe+1", "五兵进一", "后兵进一 5P+1"},
		{twoPawnFiles, "f8e8", "Pa.5", "一兵平五", "前兵四平五 前四平五 +4.5"},
		{twoPawnFiles, "f6e6", "Pb.5", "二兵平五", "后兵四平五"},
		{twoPawnFiles, "d8e8", "Pc.5", "三兵平五", "前六平五"},
		{twoPawnFiles, "d6e6", "Pd.5", "四兵平五", "後六平五"},
		{twoPawnFiles, "d6c6", "Pd.7", "四兵平七", "后兵平七"},
		{twoPawnFiles, "e7e8", "P5+1", "兵五进一", ""},
		{blackPawnRows, "c3d3", "Pa.4", "一卒平４", "前卒3平4"},
		{blackPawnRows, "g4h4", "Pd.8", "四卒平８", "４卒平８"},
	} {
		p, want := position(t, c.fen), moves(c.move)[0]
		if wxf, chinese := WXF.MoveText(p, want), Chinese.MoveText(p, want); wxf != c.wxf || chinese != c.chinese {
			t.Errorf("%s in %s: got %s and %s, want %s and %s", c.move, c.fen, wxf, chinese, c.wxf, c.chinese)
		}
		for _, text := range append(strings.Fields(c.alsoRead), c.move, c.wxf, c.chinese) {
			if got, err := ParseMove(p, text); got != want || err != nil {
				t.Errorf("%s in %s: got %s (%v), want %s", text, c.fen, p.MoveText(got), err, c.move)
			}
		}
	}
}

func TestParseMoveSaysWhyItRefuses(t *testing.T) {
	for _, c := range []struct{ fen, text, want string }{
		{twoCannons, "炮五平四", "ambiguous: it fits e5f5 and e3f3"},
		{twoPawnFiles, "前兵平五", "ambiguous"},
		{xiangqi.StartFEN, "车五进一", "no red rook stands where"},
		{xiangqi.StartFEN, "前炮进一", "no red cannon stands where"},
		{xiangqi.StartFEN, "马二平三", "is illegal"},
		{xiangqi.StartFEN, "车一退一", "is illegal"},
		{xiangqi.StartFEN, "车一进五", "the red rook on i0 cannot reach i5"},
		{xiangqi.StartFEN, "h9g7", "red is to move"},
		{twoElephants, "K4.5+", "not a move"},
		{xiangqi.StartFEN, "", "not a move"},
		{xiangqi.StartFEN, "Che2", "not a move"},
	} {
		_, err := ParseMove(position(t, c.fen), c.text)
		errtest.Want(t, err, c.want)
	}
}

// randomGame plays on from p, and calls visit with the legal moves of each position.
func randomGame(random *rand.Rand, p *xiangqi.Position, plies int, visit func(legal []game.Move)) (played []game.Move) {
	for range plies {
		legal := p.AppendMoves(nil)
		if len(legal) == 0 {
			break
		}
		visit(legal)
		m := legal[random.IntN(len(legal))]
		p.Play(m)
		played = append(played, m)
	}
	return played
}

func TestEveryLegalMoveRoundTrips(t *testing.T) {
	starts := []string{
		xiangqi.StartFEN, twoAdvisors, twoCannons, threePawns, fivePawns, twoPawnFiles, blackPawnRows, twoElephants,
		"3k5/9/1PP6/1PP6/2P6/6pp1/6pp1/6p2/9/5K3 w",
		// Advisors and elephants on squares that only a composer can put them on.
		"3k5/9/9/9/9/9/9/9/2BA5/2BA1K3 w",
	}
	for seed := range uint64(200) {
		p := position(t, starts[seed%uint64(len(starts))])
		randomGame(rand.New(rand.NewPCG(seed, 0)), p, 120, func(legal []game.Move) {
			for _, m := range legal {
				for _, n := range []Notation{ICCS, WXF, Chinese} {
					text := n.MoveText(p, m)
					if got, err := ParseMove(p, text); got != m || err != nil {
						t.Fatalf("%s in %s is written %s, and read as %s (%v), want the same move", p.MoveText(m), p.FEN(), text, p.MoveText(got), err)
					}
				}
			}
		})
		start := position(t, starts[seed%uint64(len(starts))])
		g := Game{Start: strings.TrimPrefix(start.FEN(), xiangqi.StartFEN), Result: game.Result(seed % 4)}
		g.Moves = randomGame(rand.New(rand.NewPCG(seed, 1)), start, 120, func([]game.Move) {})
		checkRoundTrip(t, g)
	}
}

func FuzzParseMove(f *testing.F) {
	for _, text := range []string{"f8-e8", "一兵平五", "前兵四平五", "+4.5", "Pd.7", "K5+1"} {
		f.Add(text)
	}
	p := position(f, twoPawnFiles)
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := ParseMove(p, text); err == nil && !p.Legal(m) {
			t.Errorf("%q gives the illegal move %s, want an error", text, p.MoveText(m))
		}
	})
}
