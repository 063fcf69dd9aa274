package cli

import (
	"fmt"
	"os"
	"strings"

	"chuhe/internal/learn/cluster"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/rundir"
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

// secret reads an environment variable, without the newline that a value taken from a file has.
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
