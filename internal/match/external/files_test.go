package external_test

import (
	"os"
	"testing"

	"chuhe/internal/match/arena"
	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/errtest"
)

func TestAnEngineIsKnownByTheFilesThatItReads(t *testing.T) {
	// The engine writes to the log among its arguments, which must not count.
	engine, _ := fakeSpec(t, protocol.UCI, "own-network")
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("run/nets", 0o777); err != nil {
		t.Fatal(err)
	}
	for file, settings := range map[string]string{
		"named.nnue": ",option.EvalFile=named.nnue", "own.nnue": "",
		"run/champion.safetensors": ",option.EvalFile=run", "run/nets/gen-000003.safetensors": `,option.EvalFile="run,gen=3"`,
	} {
		identityWith := func(content string) string {
			if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			p, err := arena.Load(t.Context(), spec(t, engine+",protocol=uci"+settings), testGame)
			if err != nil {
				t.Fatal(err)
			}
			return p.Identity()
		}
		if first, same, retrained := identityWith("a"), identityWith("a"), identityWith("b"); first != same || first == retrained {
			t.Errorf("%s: got\n%s\n%s\n%s\nwant only the last to differ", file, first, same, retrained)
		}
	}
}

func TestANetworkThatFairyStockfishWouldIgnoreIsRefused(t *testing.T) {
	engine, _ := fakeSpec(t, protocol.UCI, "fairy")
	_, err := arena.Load(t.Context(), spec(t, engine+",option.EvalFile=nets/xiangqi-mine.nnue"), testGame)
	errtest.Want(t, err, "has no option EvalFile")
	engine, _ = fakeSpec(t, protocol.UCI, "fairy", "own-network")
	_, err = arena.Load(t.Context(), spec(t, engine+",option.EvalFile=nets/mine.nnue"), testGame)
	errtest.Want(t, err, `must begin with "xiangqi"`)
	newMatch(t, engine+",option.EvalFile=nets/xiangqi-mine.nnue", "random")
}
