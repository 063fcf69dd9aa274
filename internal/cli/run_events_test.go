package cli

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestARunTellsOtherToolsOfEachGeneration(t *testing.T) {
	run, board, later := filepath.Join(t.TempDir(), "run"), t.TempDir(), t.TempDir()
	args := []string{"run", "--dir", run, "--config", "smoke", "--threads", "1", "--set", "gate.generation_base=300", "--json", "--generations"}
	var kinds []string
	for line := range strings.Lines(succeeds(t, append(args, "2", "--tensorboard", board)...)) {
		var e struct {
			Event     string
			Positions int
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil || (e.Event == "generation" || e.Event == "end") && e.Positions == 0 {
			t.Errorf("%q: %v; want an event with its figures", line, err)
		}
		if e.Event != "progress" && e.Event != "measurement" {
			kinds = append(kinds, e.Event)
		}
	}
	if got := strings.Join(kinds, " "); got != "start generation generation end" {
		t.Errorf("the events were %s", got)
	}
	succeeds(t, append(args, "1", "--tensorboard", board)...)
	succeeds(t, append(args, "1", "--tensorboard", later)...)
	// A folder gets each generation once, and a new one gets the run's past too.
	for folder, want := range map[string]int{board: 3, later: 4} {
		files, _ := filepath.Glob(filepath.Join(folder, "events.out.tfevents.*"))
		losses := 0
		for _, file := range files {
			losses += bytes.Count([]byte(contentOf(t, file)), []byte("loss/value"))
		}
		if losses != want {
			t.Errorf("%v hold %d value losses, want %d", files, losses, want)
		}
	}
}
