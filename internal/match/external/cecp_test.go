package external_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// obeyCECP does only what XBoard's manual asks of an engine.
func (f *fake) obeyCECP(words []string) {
	switch words[0] {
	case "protover":
		if f.has("slow") {
			fmt.Println("feature done=0")
			time.Sleep(2200 * time.Millisecond)
		}
		if !f.has("version-1") {
			fmt.Println("feature myname=\"Fake\" variants=\"xiangqi\"\nfeature setboard=1 ping=1")
		}
		if !f.has("version-1") && !f.has("no-done") {
			fmt.Println("feature done=1")
		}
	case "ping":
		fmt.Println("pong", words[1])
	case "new":
		f.state = testGame.Start()
	case "setboard":
		if state, err := xiangqi.ParseFEN(strings.Join(words[1:], " ")); err == nil {
			f.state = state
		}
	case "go":
		moves := f.state.AppendMoves(nil)
		m := moves[f.state.Key()%uint64(len(moves))]
		if f.has("san") {
			fmt.Println("move", san(f.state.(*xiangqi.Position), m))
		} else {
			fmt.Println("move", f.state.MoveText(m))
		}
		f.state.Play(m)
	default:
		if f.state == nil {
			return
		}
		if m, err := f.state.ParseMove(words[0]); err == nil {
			f.state.Play(m)
		}
	}
}

func san(p *xiangqi.Position, m game.Move) string {
	from, to := xiangqi.From(m), xiangqi.To(m)
	piece, _ := p.PieceAt(from)
	text := map[xiangqi.Kind]string{xiangqi.King: "K", xiangqi.Advisor: "A", xiangqi.Elephant: "E", xiangqi.Horse: "H", xiangqi.Rook: "R", xiangqi.Cannon: "C"}[piece.Kind]
	rivals := slices.DeleteFunc(p.AppendMoves(nil), func(other game.Move) bool {
		mover, _ := p.PieceAt(xiangqi.From(other))
		return other == m || mover != piece || xiangqi.To(other) != to
	})
	switch {
	case piece.Kind == xiangqi.Pawn && from.File() == to.File():
	case len(rivals) > 0 && xiangqi.From(rivals[0]).File() == from.File():
		text += from.String()[1:]
	case len(rivals) > 0 || piece.Kind == xiangqi.Pawn:
		text += from.String()[:1]
	}
	if _, takes := p.PieceAt(to); takes {
		text += "x"
	}
	return text + to.String()
}

func TestCECPEnginesThatKeepToTheManualLoseNothing(t *testing.T) {
	for quirk, settings := range map[string]string{"no-done": "", "san": "", "slow": "", "version-1": ",protocol=cecp,timeout=2s"} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			spec, log := fakeSpec(t, protocol.CECP, quirk)
			m := newMatch(t, spec+",clock=10s+250ms"+settings, "random")
			m.Adjudication.MaxMoves = 100
			_, games := play(t, m, 4)
			wantNoForfeit(t, games)
			if levels := logged(t, log, "level 0 "); len(levels) != 4 || levels[0] != "0:10 0.25" {
				t.Errorf("it was told the clocks %q, want 0:10 0.25 in each game", levels)
			}
			if quirk != "version-1" && !strings.Contains(m.Players[0].About, "Fake") {
				t.Errorf("it is %q, want the name from its features", m.Players[0].About)
			}
		})
	}
}
