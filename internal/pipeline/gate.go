package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"

	"chuhe/data"
	"chuhe/internal/gate"
	"chuhe/internal/rundir"
	"chuhe/internal/selfplay"
	"chuhe/internal/train"
	"chuhe/nn"
)

// playPair plays a trial's next pair, if it has one, and returns the verdict if that decides it.
func playPair(trial *gate.Trial, play func(selfplay.Setup) (*data.Game, error)) (played bool, verdict *gate.Verdict, err error) {
	if trial == nil {
		return false, nil, nil
	}
	pair, ok := trial.Deal()
	if !ok {
		return false, nil, nil
	}
	var games [2]*data.Game
	for i, setup := range pair {
		if games[i], err = play(setup); games[i] == nil || err != nil {
			return true, nil, err
		}
	}
	return true, trial.Record(games), nil
}

func newMetric(v gate.Verdict, p train.Progress, c clock) rundir.Metric {
	m := rundir.Metric{
		Promoted: v.Promoted, GateWins: v.Wins, GateDraws: v.Draws, GateLosses: v.Losses, GatePairs: v.Pairs,
		Samples: p.Samples, ValueLoss: p.ValueLoss, PolicyLoss: p.PolicyLoss,
	}
	m.CPUSeconds, m.WallSeconds = c.read()
	return m
}

// Gate judges the folder's candidate, and stores the games. If ctx ends first, the candidate stays unjudged.
func Gate(ctx context.Context, owner *rundir.Owner, options Options) error {
	clock := startClock(owner.Dir)
	candidate, champion, err := contenders(owner)
	if err != nil {
		return err
	}
	checkpoint, err := train.Load(owner.CheckpointPath(), champion)
	if err != nil {
		return err
	}
	archive, err := options.openArchive(owner.Dir)
	if err != nil {
		return err
	}
	trial := gate.NewTrial(owner.Config, candidate, champion, archive.Totals.Positions)
	recorder := newRecorder(owner.Dir)
	verdict, err := playTrial(ctx, owner.Dir, trial, recorder, options)
	if err = cmp.Or(err, recorder.close()); err != nil || verdict == nil {
		return err
	}
	m := newMetric(*verdict, checkpoint.Progress, clock)
	recorder.fill(&m, archive.Totals)
	if err := owner.Commit(candidate, &m, checkpoint.Positions); err != nil {
		return err
	}
	options.Observer.Judged(m)
	return nil
}

func contenders(owner *rundir.Owner) (candidate, champion *nn.Network, err error) {
	if champion, err = owner.Champion(); err != nil {
		return nil, nil, err
	}
	if candidate, err = nn.Load(owner.CandidatePath()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s has no candidate to judge: make one with train", owner.Path)
	} else if err != nil {
		return nil, nil, err
	}
	if err = owner.Fits(candidate); err == nil && candidate.Encoding != champion.Encoding {
		err = fmt.Errorf("its encoding is %s, not %s", candidate.Encoding.Name, champion.Encoding.Name)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s does not fit the run: %w", owner.CandidatePath(), err)
	}
	candidate.Generation = owner.State.Generation + 1
	return candidate, champion, nil
}

func playTrial(ctx context.Context, dir *rundir.Dir, trial *gate.Trial, recorder *recorder, options Options) (*gate.Verdict, error) {
	rules, err := dir.Config.NewGame()
	if err != nil {
		return nil, err
	}
	var decided atomic.Pointer[gate.Verdict]
	err = options.work(ctx, recorder.status, func(ctx context.Context) error {
		table := selfplay.NewTable(dir.Config, rules)
		play := func(setup selfplay.Setup) (*data.Game, error) {
			g, err := table.Play(ctx, setup, nil)
			if g == nil {
				return nil, err
			}
			return g, recorder.record(g)
		}
		for ctx.Err() == nil {
			played, verdict, err := playPair(trial, play)
			if verdict != nil {
				decided.Store(verdict)
			}
			if !played || err != nil {
				return err
			}
		}
		return nil
	})
	return decided.Load(), err
}
