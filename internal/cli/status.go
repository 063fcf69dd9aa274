package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"chuhe/internal/pipeline"
	"chuhe/internal/rundir"
)

func init() {
	commands = append(commands, entry{"status", "Show how far a run has come.", func() command { return new(statusCommand) }})
}

type statusCommand struct {
	Dir    string `placeholder:"D" help:"The run folder (default: runs/xiangqi)."`
	Verify bool   `help:"Also load every network and the checkpoint, and replay every game."`
	JSON   bool   `name:"json" help:"Print JSON."`
}

func (*statusCommand) Help() string {
	return `It works on a live folder, and changes nothing. With --verify, any damage makes the exit status 1.

Examples:

    chuhe status
    chuhe status --dir runs/a --verify --json`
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
	poolReport
}

func (c *statusCommand) Run(env *environment) error {
	dir, err := rundir.Open(cmp.Or(c.Dir, defaultDir("")))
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
	problems := archive.Skipped
	if ledgerErr != nil {
		problems = append(problems, ledgerErr)
	} else {
		report.poolReport = newPoolReport(ledger)
	}
	if c.Verify {
		problems = append(problems, pipeline.Verify(env.ctx, dir, archive)...)
		report.Verified = len(problems) == 0 && env.ctx.Err() == nil
	}
	for _, problem := range problems {
		report.Problems = append(report.Problems, problem.Error())
		env.logf("Warning: %v", problem)
	}
	if c.JSON {
		err = env.printJSON(report)
	} else {
		report.print(env, dir)
	}
	if c.Verify && len(problems) > 0 {
		return fmt.Errorf("%s failed verification; problems found: %d", dir.Path, len(problems))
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
