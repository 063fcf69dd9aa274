package rundir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"chuhe/data"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/shardlock"
)

// A repair is a survey with the steps that will make its folder whole. Planning them writes nothing,
// and leaves in the survey what the folder is to hold.
type repair struct {
	*survey
	owner *Owner
	steps []repairStep
	// relearn means that no trained network is left.
	relearn bool
}

type repairStep struct {
	// what is an imperative sentence, and why says what is wrong.
	what string
	why  error
	do   func() error
}

// Repair rebuilds whatever can be derived from the rest of a folder, and moves doubtful files to aside/.
// It deletes nothing. It says what each step is before taking it, and with dryRun takes none. It returns the number of steps.
func Repair(ctx context.Context, path string, dryRun bool, say func(string)) (steps int, err error) {
	if _, err := Open(path); err != nil && !errors.As(err, new(DamageError)) {
		return 0, err
	}
	owner, err := lockFolder(path)
	if err != nil {
		return 0, err
	}
	defer owner.Close()
	r := &repair{owner: owner}
	if r.survey, err = takeSurvey(path); err != nil {
		return 0, err
	}
	if err := r.plan(ctx); err != nil {
		return 0, err
	}
	for _, step := range r.steps {
		if say(fmt.Sprintf("%s: %v.", step.what, step.why)); dryRun {
			continue
		}
		if err := step.do(); err != nil {
			return 0, err
		}
	}
	if dryRun {
		return len(r.steps), nil
	}
	err = owner.takeOver(nil)
	for _, note := range owner.Notes {
		say(note)
	}
	return len(r.steps) + len(owner.Notes), err
}

func (r *repair) plan(ctx context.Context) error {
	found, stateErr := r.readState()
	config, configErr := r.readConfig()
	for _, err := range []error{stateErr, configErr, r.championErr, r.checkpointErr} {
		if beyondRepair(err) {
			return err
		}
	}
	r.State, r.Config = found, config
	if err := r.planConfig(configErr); err != nil {
		return err
	}
	if r.checkpoint != nil {
		r.checkpointErr = r.checkGame(r.CheckpointPath(), r.checkpoint.Spec.Game)
	}
	if r.checkpointErr != nil {
		r.checkpoint = nil
		r.moveAside(r.CheckpointPath(), r.checkpointErr)
	}
	r.planMetrics()
	if err := r.planNetworks(); err != nil {
		return err
	}
	if err := r.planStarts(); err != nil {
		return err
	}
	r.planState(found, stateErr)
	if _, err := r.Ledger(); err != nil && !beyondRepair(err) {
		r.moveAside(r.file(ledgerFile), err)
	}
	for _, name := range r.shardNames() {
		r.planShard(ctx, name)
	}
	return ctx.Err()
}

func (r *repair) name(path string) string {
	name, _ := filepath.Rel(r.Path, path)
	return name
}

func (r *repair) moveAside(path string, why error) {
	r.steps = append(r.steps, repairStep{fmt.Sprintf("Move %s to %s/", r.name(path), asideFolder), why, func() error {
		_, err := r.owner.setAside(path)
		return err
	}})
}

// replace plans to write a file anew, after moving any old one aside.
func (r *repair) replace(path, what string, why error, write func() error) {
	old := exists(path)
	if old {
		what += fmt.Sprintf(", and keep the old one in %s/", asideFolder)
	}
	r.steps = append(r.steps, repairStep{what, why, func() error {
		if old {
			if _, err := r.owner.setAside(path); err != nil {
				return err
			}
		}
		return write()
	}})
}

func (r *repair) planStarts() error {
	list, err := r.Starts()
	switch {
	case beyondRepair(err):
		return err
	case err == nil && list != nil:
		r.State.Starts = len(list.Starts)
	case err != nil:
		r.State.Starts = 0
		r.replace(r.file(startsFile), "Go on without "+startsFile+", until run --starts names them again", err, func() error { return nil })
	}
	return nil
}

func (r *repair) planShard(ctx context.Context, name string) {
	path := r.file(gamesFolder, name)
	if name == r.State.Deleted.Last || shardlock.Held(path) {
		return
	}
	shard, why := r.openShard(name)
	intact := 0
	if shard != nil {
		if err := checkShard(ctx, shard, func(*data.Game) { intact++ }); why == nil {
			why = err
		}
	}
	switch {
	case why == nil || beyondRepair(why):
	case intact == 0:
		r.moveAside(path, why)
	default:
		what := fmt.Sprintf("Rewrite %s with its %d intact games, and keep the old one in %s/", r.name(path), intact, asideFolder)
		r.steps = append(r.steps, repairStep{what, why, func() error { return r.rewriteShard(ctx, shard) }})
	}
}

// rewriteShard keeps the games in their place among the shards.
func (r *repair) rewriteShard(ctx context.Context, shard *data.Shard) error {
	var games []*data.Game
	_ = checkShard(context.WithoutCancel(ctx), shard, func(g *data.Game) { games = append(games, g) })
	scratch, err := os.MkdirTemp(r.Path, "rewriting-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	writer := data.NewWriter(scratch, shard.Label)
	if err := errors.Join(writer.Append(games), writer.Close()); err != nil {
		return err
	}
	parts, err := os.ReadDir(scratch)
	if err != nil {
		return err
	}
	if _, err := r.owner.setAside(shard.Path); err != nil {
		return err
	}
	for i, part := range parts {
		name := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(shard.Path, data.ShardSuffix), i+1, data.ShardSuffix)
		if err := atomicfile.Rename(filepath.Join(scratch, part.Name()), name); err != nil {
			return err
		}
	}
	return nil
}
