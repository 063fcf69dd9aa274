package cli

import (
	"fmt"
	"slices"

	"chuhe/internal/learn/pipeline"
	"chuhe/internal/match/rating"
	"chuhe/internal/store/runconfig"
)

type gateReport struct {
	Generation int     `json:"generation"`
	Promoted   bool    `json:"promoted"`
	Wins       int     `json:"wins"`
	Draws      int     `json:"draws"`
	Losses     int     `json:"losses"`
	Elo        float64 `json:"elo"`
	EloError   float64 `json:"elo_error"`
}

// gateFolder is "arena --dir".
func gateFolder(env *environment, path string, threadsFlag int, asJSON bool) error {
	threads, err := threadCount(threadsFlag)
	if err != nil {
		return err
	}
	owner, err := ownFolder(env, path, nil)
	if err != nil {
		return err
	}
	defer owner.Close()
	if teachers, _ := owner.Teachers(); owner.State.Champion == 0 && !slices.ContainsFunc(teachers, runconfig.IsFirstNetwork) {
		env.logf("The champion of %s is random weights, so passing the gate says nothing about any other network.", path)
	}
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) { return fmt.Sprintf("%d gate games", p.status.Games), -1 })
	if err := progress.run(threads, func(o pipeline.Options) error { return pipeline.Gate(env.ctx, owner, o) }); err != nil {
		return err
	}
	m := progress.verdict
	if m == nil {
		env.logf("Interrupted. The candidate is still to be judged.")
		return nil
	}
	lead := rating.Pentanomial(m.GatePairs).Estimate()
	if asJSON {
		return env.printJSON(gateReport{m.Generation, m.Promoted, m.GateWins, m.GateDraws, m.GateLosses, lead.Elo, lead.Margin()})
	}
	env.printf("Generation %d is %s, Elo %v. The champion is generation %d.\n", m.Generation, verdictText(m), lead.AsLead(), m.Champion)
	return nil
}
