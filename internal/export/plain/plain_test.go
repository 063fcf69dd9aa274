package plain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/export"
	"chuhe/internal/export/exporttest"
	"chuhe/internal/play/protocol"
	"chuhe/nn"
)

var options = Options{Dialect: protocol.UCI, Scale: 100, Progress: func(string, float64) {}}

// sampleGame has a forced move, three quiet positions and two captures.
func sampleGame(t *testing.T, result game.Result) *data.Game {
	t.Helper()
	s, _ := xiangqi.ParseFEN(xiangqi.StartFEN)
	g := &data.Game{Result: result, Ending: data.Stated}
	for _, text := range strings.Fields("h2e2 h9g7 h0g2 d9e8 e2e6 g7e6") {
		m, err := s.ParseMove(text)
		if err != nil {
			t.Fatal(err)
		}
		s.Play(m)
		g.Plies = append(g.Plies, data.Ply{Move: m, Value: -1, Policy: data.Certain(m)})
	}
	g.Plies[0].Policy = data.Policy{}
	return g
}

func written(t *testing.T, run *export.Run, o Options) string {
	t.Helper()
	var text strings.Builder
	n, err := Write(t.Context(), &text, run, o)
	if err != nil || 6*n != strings.Count(text.String(), "\n") {
		t.Fatalf("got %d positions, %v:\n%s\nwant six lines for each position", n, err, &text)
	}
	return text.String()
}

func TestText(t *testing.T) {
	run := exporttest.Run(t, sampleGame(t, game.Ongoing), sampleGame(t, game.FirstWins))
	const first = `fen rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1
move h9g7
score -990
ply 1
result -1
e
`
	quiet := written(t, run, options)
	if !strings.HasPrefix(quiet, first) || !strings.Contains(quiet, "ply 2\nresult 1\n") || strings.Contains(quiet, "move e2e6") {
		t.Errorf("got\n%s\nwant no capture, a win at ply 2, and this beginning: %s", quiet, first)
	}
	o := options
	o.Dialect, o.Tactical = protocol.UCI10, true
	if all := written(t, run, o); strings.Count(all, "fen ") != 5 || !strings.Contains(all, "move h10g8\n") || !strings.Contains(all, "move e3e7\n") {
		t.Errorf("got\n%s\nwant five positions, with the moves h10g8 and e3e7", all)
	}
}

func TestImportedGamesAreScoredByTheChampion(t *testing.T) {
	g := sampleGame(t, game.Draw)
	g.Source = data.Imported
	run := exporttest.Run(t, g)
	champion, _ := nn.NewEvaluator(run.Network, run.GameType)
	s := run.GameType.Start()
	s.Play(g.Plies[0].Move)
	value, _ := champion.Value(s)
	if got := written(t, run, options); !strings.Contains(got, fmt.Sprintf("score %d\nply 1\nresult 0\n", options.Scale.Score(value))) {
		t.Errorf("got\n%s\nwant the champion's score of %d at ply 1", got, options.Scale.Score(value))
	}
}

func TestFailures(t *testing.T) {
	if _, err := Write(t.Context(), io.Discard, exporttest.Run(t, sampleGame(t, game.Ongoing)), options); err == nil {
		t.Error("an empty export succeeded")
	}
	run := exporttest.Run(t, sampleGame(t, game.Draw))
	reader, closed := io.Pipe()
	_ = reader.Close()
	if _, err := Write(t.Context(), closed, run, options); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v, want %v", err, io.ErrClosedPipe)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Write(ctx, io.Discard, run, options); !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption gave %v, want %v", err, context.Canceled)
	}
}
