package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"chuhe/internal/cluster"
	"chuhe/internal/pipeline"
	"chuhe/internal/rundir"
)

type fingerprintFlag struct {
	Fingerprint string `placeholder:"SHA256" help:"The certificate that the other end must have."`
}

// address reads --listen or --join. It returns nil if the flag is not given.
func (f fingerprintFlag) address(flag, text string) (*cluster.Address, error) {
	if text == "" && f.Fingerprint != "" {
		return nil, usagef("--fingerprint goes with %s", flag)
	} else if text == "" {
		return nil, nil
	}
	address, err := cluster.ParseAddress(text, f.Fingerprint)
	if err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	return &address, nil
}

// secret forgives the line end that comes along with a secret from a file.
func secret(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

// listen opens a run to workers and says how they join. Without an address there is no pool.
func listen(owner *rundir.Owner, address *cluster.Address, progress *stageProgress) (pool pipeline.Pool, closePool func(), err error) {
	if address == nil {
		return nil, func() {}, nil
	}
	learner, err := cluster.Listen(owner, cluster.LearnerOptions{
		Address: *address, Token: secret(cluster.TokenVariable), LearnerToken: secret(cluster.LearnerTokenVariable), Say: progress.say,
	})
	if err != nil {
		return nil, nil, err
	}
	invitation, source := learner.Invitation, "the workers' secret"
	if invitation.TokenPath != "" {
		source = "the secret in " + invitation.TokenPath
	}
	line := "chuhe selfplay --join " + shellWord(invitation.Address)
	if invitation.Fingerprint != "" {
		line += " --fingerprint " + invitation.Fingerprint
	}
	progress.say(fmt.Sprintf("On each worker, set %s to %s, and run:\n    %s", cluster.TokenVariable, source, line))
	return learner, learner.Close, nil
}

// listedSilence is how long before the newest batch a worker's last may be, for status to list it.
const listedSilence = 10 * time.Minute

// A poolReport is the part of status that is about workers.
type poolReport struct {
	RemoteGames int64           `json:"remote_games"`
	HeldBack    bool            `json:"workers_held_back"`
	Workers     []rundir.Worker `json:"workers"`
}

func newPoolReport(ledger *rundir.Ledger) poolReport {
	r := poolReport{RemoteGames: ledger.Games, HeldBack: ledger.HeldBack, Workers: []rundir.Worker{}}
	for _, w := range ledger.Workers {
		if ledger.Workers[len(ledger.Workers)-1].Seen.Sub(w.Seen) < listedSilence {
			r.Workers = append(r.Workers, w)
		}
	}
	slices.SortFunc(r.Workers, func(a, b rundir.Worker) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Joined.Compare(b.Joined)) })
	return r
}

func (r poolReport) printWorkers(env *environment) {
	if r.RemoteGames == 0 {
		return
	}
	env.printf("Workers     played %d of the games", r.RemoteGames)
	if r.HeldBack {
		env.printf(", and are held back: training is the limit")
	}
	env.printf("\n")
	for _, w := range r.Workers {
		env.printf("            %s (%s), %d threads: %d games, %.1f games/s, %.0f positions/s, last heard %v ago\n",
			w.Name, w.ID, w.Threads, w.Games, w.GamesPerSecond, w.PositionsPerSecond, time.Since(w.Seen).Round(time.Second))
	}
}
