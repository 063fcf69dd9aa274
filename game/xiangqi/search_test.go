package xiangqi

import (
	"testing"

	"chuhe/game"
)

func TestSearchShortcutsAgreeWithPlayingTheMove(t *testing.T) {
	eachPosition(t, func(p *Position, moves []game.Move) {
		for _, m := range moves {
			mover, _ := p.PieceAt(From(m))
			victim, captured := p.PieceAt(To(m))
			if !captured {
				victim.Kind = King
			}
			if a, b := p.Kinds(m); a != mover.Kind || b != victim.Kind {
				t.Fatalf("%s, %s: got %v takes %v, want %v takes %v", p.FEN(), p.MoveText(m), a, b, mover.Kind, victim.Kind)
			}
			key := p.KeyAfter(m)
			if p.Play(m); key != p.Key() {
				t.Fatalf("%s: foresaw the key %x, want %x", p.FEN(), key, p.Key())
			}
			p.Undo()
		}
		officers := 0
		for _, piece := range naiveOf(p) {
			officers += bit(piece.Side == p.side && piece.Kind <= Horse)
		}
		if got := p.Officers(p.side); got != officers {
			t.Fatalf("%s: got %d officers, want %d", p.FEN(), got, officers)
		}
	})
}

func TestPassGivesTheTurnAwayAndBack(t *testing.T) {
	p := play(t, game.Rules{}, StartFEN, "h2e2").(*Position)
	fen, key := p.FEN(), p.Key()
	if p.Pass(); p.Mover() != Red || p.Key() != p.freshKey() {
		t.Errorf("after a pass %v moves with key %x, want Red with %x", p.Mover(), p.Key(), p.freshKey())
	}
	if p.UndoPass(); p.FEN() != fen || p.Key() != key {
		t.Errorf("got %s back, want %s", p.FEN(), fen)
	}
}
