package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"sync/atomic"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/internal/architecture/graph"
	"chuhe/internal/learn/gate"
	"chuhe/internal/learn/replay"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/learn/train"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/rundir"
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

func newMetric(v gate.Verdict, p checkpoint.Progress, heldOut graph.Losses, c clock) rundir.Metric {
	m := rundir.Metric{
		Promoted: v.Promoted, GateWins: v.Wins, GateDraws: v.Draws, GateLosses: v.Losses, GatePairs: v.Pairs,
		Samples: p.Samples, ValueLoss: p.ValueLoss, PolicyLoss: p.PolicyLoss,
		HeldOutValueLoss: float64(heldOut.Value), HeldOutPolicyLoss: float64(heldOut.Policy),
	}
	m.CPUSeconds, m.WallSeconds = c.read()
	return m
}

// measuredSamples is how many positions a stage that runs alone measures a held-out loss on.
const measuredSamples = 8192

// Gate judges the folder's candidate, and stores the games. If ctx ends first, the candidate stays unjudged.
func Gate(ctx context.Context, owner *rundir.Owner, options Options) error {
	clock, config := options.startClock(owner.Dir), owner.Config
	gameType, err := config.NewGame()
	if err != nil {
		return err
	}
	champion, state, err := loadTraining(owner.Dir)
	if err != nil {
		return err
	}
	candidate, err := loadCandidate(owner)
	if err != nil {
		return err
	}
	archive, err := options.openArchive(owner.Dir)
	if err != nil {
		return err
	}
	setup := selfplay.Setup{Champion: champion, Seed: uint64(config.Seed), Positions: owner.State.Inherited + archive.Totals.Positions}
	if setup.Starts, err = owner.Starts(); err != nil {
		return err
	}
	recorder, unseen := newRecorder(owner.Dir.NewWriter(), config.SelfPlay, gameType), replay.NewWindow(gameType, math.MaxInt32, config.Train.Targets())
	verdict, err := playTrial(ctx, config, gate.NewTrial(config.Gate, candidate, setup), recorder, newRepeats(archive, owner.State.CandidateAt), unseen, options)
	if err = cmp.Or(err, recorder.close()); err != nil || verdict == nil {
		return err
	}
	heldOut, err := train.Measure(champion, gameType, unseen, measuredSamples, unseen.Len())
	if err != nil {
		return err
	}
	m := newMetric(*verdict, state.Progress, heldOut, clock)
	m.LearningRate = train.Rate(config.Train, state.Progress, max(state.Shards, 1))
	recorder.fill(&m, archive.Totals)
	if err := owner.Commit(candidate, &m, state.Positions); err != nil {
		return err
	}
	options.Observer.Judged(m)
	return nil
}

func loadCandidate(owner *rundir.Owner) (candidate *nn.Network, err error) {
	if candidate, err = nn.Load(owner.CandidatePath()); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no candidate to judge: make one with train", owner.Path)
	} else if err != nil {
		return nil, err
	}
	if candidate.Game != owner.Config.Game {
		return nil, fmt.Errorf("%s does not fit the run: it plays %s, not %s", owner.CandidatePath(), candidate.Game, owner.Config.Game)
	}
	candidate.Generation = owner.State.Generation + 1
	return candidate, nil
}

// playTrial also puts the games in a window.
func playTrial(ctx context.Context, config configs.Config, trial *gate.Trial, recorder *recorder, stored *repeats, window *replay.Window, options Options) (*gate.Verdict, error) {
	var decided atomic.Pointer[gate.Verdict]
	err := options.work(ctx, recorder.status, func(ctx context.Context) error {
		player := selfplay.NewPlayer(config, recorder.gameType)
		play := func(setup selfplay.Setup) (*data.Game, error) {
			g, err := recorder.playOnce(ctx, player, setup, nil, stored)
			if g == nil {
				return nil, err
			}
			return g, window.Add(g)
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
