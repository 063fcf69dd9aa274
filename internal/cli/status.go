package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"chuhe/internal/learn/trend"
	"chuhe/internal/store/rundir"
)

type statusCommand struct {
	runFolderFlags
	Verify bool `help:"Also load every network and the checkpoint, and replay every game."`
	JSON   bool `name:"json" help:"Print JSON."`
}

func (*statusCommand) Help() string {
	return `It works on a live folder, and changes nothing. With --verify, any damage makes the exit status 1.

Examples:

    chuhe status
    chuhe status runs/a --verify --json`
}

type statusReport struct {
	Game        string   `json:"game"`
	Rules       string   `json:"rules"`
	Generation  int      `json:"generation"`
	Champion    int      `json:"champion"`
	Promotions  int      `json:"promotions"`
	Rejections  int      `json:"rejections"`
	Games       int64    `json:"games"`
	Positions   int64    `json:"positions"`
	Imported    int64    `json:"imported_games"`
	GamesBytes  int64    `json:"games_bytes"`
	CPUSeconds  float64  `json:"cpu_seconds"`
	WallSeconds float64  `json:"wall_seconds"`
	FromScratch bool     `json:"from_scratch"`
	TaughtBy    []string `json:"taught_by,omitempty"`
	Verified    bool     `json:"verified"`
	Problems    []string `json:"problems,omitempty"`
	// The losses are those of the last generation, and nil before the first.
	ValueLoss         *float64 `json:"value_loss"`
	PolicyLoss        *float64 `json:"policy_loss"`
	HeldOutValueLoss  float64  `json:"held_out_value_loss,omitzero"`
	HeldOutPolicyLoss float64  `json:"held_out_policy_loss,omitzero"`
	CandidateWaiting  bool     `json:"candidate_waiting"`
	trend.Report
	poolReport
}

func (c *statusCommand) Run(env *environment) error {
	path, err := c.path()
	if err != nil {
		return err
	}
	dir, err := rundir.Open(path)
	if err != nil {
		return err
	}
	// The ledger is read first, so that in a live folder it counts no game that the archive lacks.
	ledger, ledgerErr := dir.Ledger()
	archive, err := dir.Archive()
	if err != nil {
		return err
	}
	teachers, err := dir.Teachers()
	if err != nil {
		return err
	}
	s, totals := dir.State, archive.Totals
	if totals.Imported > 0 {
		teachers = append(teachers, fmt.Sprintf("%d imported games", totals.Imported))
	}
	report := statusReport{
		Game: dir.Config.Game, Rules: dir.Config.Rules.Repetition,
		Generation: s.Generation, Champion: s.Champion, Promotions: s.Promotions, Rejections: s.Rejections,
		Games: totals.Games, Positions: totals.Positions, Imported: totals.Imported, GamesBytes: totals.Bytes,
		CPUSeconds: s.CPUSeconds, WallSeconds: s.WallSeconds, FromScratch: len(teachers) == 0, TaughtBy: teachers,
	}
	_, err = os.Stat(dir.CandidatePath())
	report.CandidateWaiting, report.Report = err == nil, trend.Now(dir)
	problems := archive.Skipped
	if metrics, err := dir.Metrics(); len(metrics) > 0 {
		m := metrics[len(metrics)-1]
		report.ValueLoss, report.PolicyLoss, report.HeldOutValueLoss, report.HeldOutPolicyLoss = &m.ValueLoss, &m.PolicyLoss, m.HeldOutValueLoss, m.HeldOutPolicyLoss
	} else if err != nil && !c.Verify {
		problems = append(problems, err)
	}
	if ledgerErr != nil {
		problems = append(problems, ledgerErr)
	} else {
		report.poolReport = newPoolReport(ledger)
	}
	if c.Verify {
		problems = append(problems, dir.Verify(env.ctx, archive)...)
		report.Verified = len(problems) == 0 && env.ctx.Err() == nil
	}
	for _, problem := range problems {
		report.Problems = append(report.Problems, problem.Error())
		env.logf("Warning: %v", problem)
	}
	if warning := report.Warning(); warning != nil {
		env.logf("Warning: %v", warning)
	}
	if err = nil; c.JSON {
		err = env.printJSON(report)
	} else {
		report.print(env, dir)
	}
	if c.Verify && len(problems) > 0 {
		return rundir.DamageError{Folder: dir.Path, Cause: fmt.Errorf("%s failed verification; problems found: %d", dir.Path, len(problems))}
	}
	return err
}

func (r statusReport) print(env *environment, dir *rundir.Dir) {
	seconds := func(s float64) time.Duration { return time.Duration(s+0.5) * time.Second }
	if r.Rules == "" {
		env.printf("Game        %s\n", r.Game)
	} else {
		env.printf("Game        %s, %s rules\n", r.Game, r.Rules)
	}
	env.printf("Generation  %d: %d promoted, %d rejected\n", r.Generation, r.Promotions, r.Rejections)
	env.printf("Champion    generation %d, %s\n", r.Champion, dir.ChampionPath())
	if r.CandidateWaiting {
		env.printf("Candidate   waiting for: arena --dir %s\n", shellWord(dir.Path))
	}
	env.printf("Gain        %s\n", cmp.Or(r.String(), "not measured yet"))
	if r.ValueLoss != nil {
		env.printf("Losses      value %.4f, policy %.4f", *r.ValueLoss, *r.PolicyLoss)
		if r.HeldOutValueLoss > 0 {
			env.printf("; held out, %.4f and %.4f", r.HeldOutValueLoss, r.HeldOutPolicyLoss)
		}
		env.printf("\n")
	}
	env.printf("Games       %d, with %d positions, in %.1f MB\n", r.Games, r.Positions, float64(r.GamesBytes)/1e6)
	env.printf("Training    %v, and %v of processor time\n", seconds(r.WallSeconds), seconds(r.CPUSeconds))
	if r.FromScratch {
		env.printf("Origin      from scratch\n")
	} else {
		env.printf("Origin      not from scratch: also taught by %s\n", strings.Join(r.TaughtBy, "; "))
	}
	r.printWorkers(env)
	if r.Verified {
		env.printf("Verified    every network, the checkpoint and every game\n")
	}
}

// A worker is listed if its last batch came within listedSilence of the newest batch of any.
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
