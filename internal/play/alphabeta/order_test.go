package alphabeta

import (
	"math"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

func TestMovesComeOnceEachWithTheSurpriseOfTheSoftmax(t *testing.T) {
	s := newSearcher(t, 1, 1<<16)
	th := s.threads[0]
	eachPosition(40, func(p *xiangqi.Position) {
		th.position.CopyFrom(p)
		moves := p.AppendMoves(nil)
		logits, total := make([]float32, len(moves)), 0.0
		th.evaluator.Policy(p, moves, logits)
		weight := float64(s.params.PolicyWeight) / 256
		for _, logit := range logits {
			total += math.Exp(weight * float64(logit))
		}
		var got []game.Move
		th.rankNear(0, nat)
		for last, more := math.MinInt, true; more; more = th.rankFar(0) {
			for m, surprise := th.frame(0).picker.next(); m != 0; m, surprise = th.frame(0).picker.next() {
				want := math.Log(total) - weight*float64(logits[slices.Index(moves, m)])
				if surprise < last || want < 10 && math.Abs(float64(surprise)/nat-want) > 0.15 {
					t.Fatalf("%s, %s: got a surprise of %d/256 after %d, want %.2f and none less than before", p.FEN(), p.MoveText(m), surprise, last, want)
				}
				got, last = append(got, m), surprise
			}
		}
		slices.Sort(got)
		if slices.Sort(moves); !slices.Equal(got, moves) {
			t.Fatalf("%s: got %v, want %v", p.FEN(), got, moves)
		}
	})
}

func TestScoreIsTheLogOddsOfTheValue(t *testing.T) {
	for win := -12.0; win < 20; win += 0.37 {
		for loss := -12.0; loss < 20; loss += 0.41 {
			w, l := math.Exp(win), math.Exp(loss)
			want := scorePerNat * math.Log((2*w+1)/(2*l+1))
			if got := evaluationOf(float32(win), float32(loss)).score; math.Abs(float64(got)-want) > 3 {
				t.Fatalf("odds of %v and %v score %d, want %.1f", win, loss, got, want)
			}
		}
	}
}

func TestTheTablesGiveTheChanceOfADraw(t *testing.T) {
	for _, odds := range [][2]float64{{0, 0}, {-3, -4}, {2, -1}, {-12, -12}, {30, 25}} {
		want := 64 / (1 + math.Exp(odds[0]) + math.Exp(odds[1]))
		if got := evaluationOf(float32(odds[0]), float32(odds[1])).draw; math.Abs(float64(got)+0.5-want) > 2 {
			t.Errorf("at odds of %v: got %d 64ths, want %.1f", odds, got, want)
		}
	}
}
