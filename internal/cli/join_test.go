package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/internal/learn/cluster"
)

func TestClusterFlags(t *testing.T) {
	t.Setenv(cluster.TokenVariable, "")
	t.Setenv(cluster.LearnerTokenVariable, "")
	fails(t, exitFailed, "CHUHE_TOKEN is not set", "selfplay", "--join", "127.0.0.1:0")
	fails(t, exitUsage, `--join: "4222" is not HOST:PORT`, "selfplay", "--join", "4222")
	fails(t, exitUsage, "the learner decides", "selfplay", "--join", "127.0.0.1:0", "--config", "smoke")
	fails(t, exitUsage, "--receipts goes with --join", "selfplay", "--games", "1", "--receipts", "moves.txt")
	fails(t, exitUsage, "--games must be given", "selfplay")
	dir := t.TempDir()
	fails(t, exitUsage, "--fingerprint goes with --listen", brief(dir, "--fingerprint", "ab")...)
	fails(t, exitFailed, "CHUHE_LEARNER_TOKEN is not set", brief(dir, "--listen", "nats://127.0.0.1:0")...)
}

func TestLearnerInvitesWithoutShowingItsSecret(t *testing.T) {
	t.Setenv(cluster.TokenVariable, "")
	dir := t.TempDir()
	got := chuhe(t, brief(dir, "--listen", "127.0.0.1:0")...)
	path := filepath.Join(dir, "cluster", "token")
	token, err := os.ReadFile(path)
	if err != nil || got.status != exitDone || strings.Contains(got.stdout+got.stderr, strings.TrimSpace(string(token))) {
		t.Fatalf("got %+v and %v; want success, a token file, and the token never printed", got, err)
	}
	for _, part := range []string{path, "chuhe selfplay --join 127.0.0.1:", " --fingerprint "} {
		if !strings.Contains(got.stderr, part) {
			t.Errorf("%q lacks %q", got.stderr, part)
		}
	}
}
