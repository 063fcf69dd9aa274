package cli

import (
	"strings"
	"testing"
)

func TestTunedSettingsAreAPlayers(t *testing.T) {
	for player, constant := range map[string]string{"builtin,depth=2": "reduction=", "builtin,nodes=10": "exploration="} {
		r := decoded[tuneReport](t, "tune", player, "--pairs", "3", "--max-moves", "10")
		if r.Pairs != 3 || r.Interrupted || !strings.Contains(r.Settings, constant) {
			t.Errorf("%s: got %+v, want 3 pairs and a value for %s", player, r, constant)
		}
		succeeds(t, "arena", player+","+r.Settings, "random", "--games", "1", "--max-moves", "5")
	}
}

func TestTuneMovesAwayFromABadValue(t *testing.T) {
	got := succeeds(t, "tune", "builtin,nodes=30,exploration=0.01", "--constants", "exploration", "--pairs", "20", "--rate", "0.1", "--threads", "1", "--resign-moves", "1")
	if !strings.HasPrefix(got, "exploration=0.") || strings.HasPrefix(got, "exploration=0.0") {
		t.Errorf("got %q, want an exploration from 0.1 to 1", got)
	}
}

func TestTuneRefusals(t *testing.T) {
	fails(t, exitUsage, "only a network", "tune", "random")
	fails(t, exitUsage, `no constant "reduction"`, "tune", "builtin,nodes=5", "--constants", "reduction")
	fails(t, exitUsage, "--pairs is 0", "tune", "builtin", "--pairs", "0")
	fails(t, exitUsage, "--rate is 2", "tune", "builtin", "--rate", "2")
	fails(t, exitFailed, "only xiangqi", "tune", "builtin-banqi,search=alphabeta")
}
