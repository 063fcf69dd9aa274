package cli

import (
	"strings"
	"testing"
)

func TestTunedSettingsAreAPlayers(t *testing.T) {
	for player, constant := range map[string]string{"builtin,depth=2": "reduction=", "builtin,nodes=10,search=mcts": "exploration="} {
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

func TestConstantsInOpenBenchsForm(t *testing.T) {
	for want, args := range map[string][]string{
		"aspiration, int, 20, 4, 200, 4, 0.002\n":            {"builtin,aspiration=20", "--constants", "aspiration", "--rate", "0.002"},
		"exploration, float, 1.25, 0.01, 100, 0.15, 0.006\n": {"builtin,exploration=1.25", "--constants", "exploration"},
	} {
		if got := succeeds(t, append([]string{"tune", "--openbench"}, args...)...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTuneRefusals(t *testing.T) {
	fails(t, exitUsage, "--pairs does not go", "tune", "builtin", "--openbench", "--pairs", "3")
	fails(t, exitUsage, "only a network", "tune", "random")
	fails(t, exitUsage, `no constant "reduction"`, "tune", "builtin,search=mcts", "--constants", "reduction")
	fails(t, exitUsage, "--pairs is 0", "tune", "builtin", "--pairs", "0")
	fails(t, exitUsage, "--rate is 2", "tune", "builtin", "--rate", "2")
	fails(t, exitFailed, "only xiangqi", "tune", "builtin-banqi,search=alphabeta")
}
