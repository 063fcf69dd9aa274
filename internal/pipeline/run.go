package pipeline

import (
	"cmp"
	"context"
	"sync"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/gate"
	"chuhe/internal/rundir"
	"chuhe/internal/selfplay"
	"chuhe/internal/train"
	"chuhe/nn"
)

// A Budget ends a run by its work, which unlike time is the same on every machine. Zero is no limit.
type Budget struct {
	Generations int
	Positions   int64
}

// A loop is the state that a run's workers share.
type loop struct {
	keeper
	config  configs.Config
	rules   game.Game
	budget  Budget
	before  data.Totals
	backlog *backlog
	finish  context.CancelFunc
	// news wakes a pool when its orders change. It is nil without one.
	news chan struct{}

	mu       sync.Mutex
	champion *nn.Network
	trial    *gate.Trial // nil between trials
	// generation counts the run's verdicts, and judged those of this call.
	generation, judged int
	candidateAt        int64
	// streams numbers the self-play games.
	streams uint64
}

// Run plays, trains and gates until ctx ends or the budget is spent. With one
// thread, the same seed and budget give the same run.
func Run(ctx context.Context, owner *rundir.Owner, budget Budget, options Options) error {
	return RunPooled(ctx, owner, budget, options, nil)
}

// RunPooled is Run with the help of a pool, unless that is nil.
func RunPooled(ctx context.Context, owner *rundir.Owner, budget Budget, options Options, pool Pool) error {
	l := &loop{
		keeper: keeper{owner: owner, clock: startClock(owner.Dir), observer: options.Observer, judgements: make(chan judgement, 4)},
		config: owner.Config, budget: budget, generation: owner.State.Generation,
	}
	ctx, l.finish = context.WithCancel(ctx)
	defer l.finish()
	shares := options.trainingShares()
	if pool != nil {
		// Others do the playing, so every thread may train.
		shares, l.news = options.Threads, make(chan struct{}, 1)
	}
	if err := l.resume(ctx, options, shares); err != nil {
		return err
	}
	defer l.backlog.stop()
	l.recorder = newRecorder(owner.Dir)
	kept := make(chan error)
	go func() { kept <- l.keep(l.finish) }()
	dismiss := l.serve(ctx, pool)
	err := cmp.Or(options.work(ctx, l.status, l.work), dismiss())
	close(l.judgements)
	return cmp.Or(err, <-kept, l.recorder.close())
}

// resume brings back the champion, the learner and its window.
func (l *loop) resume(ctx context.Context, options Options, shares int) (err error) {
	if l.rules, err = l.config.NewGame(); err != nil {
		return err
	}
	if l.champion, err = l.owner.Champion(); err != nil {
		return err
	}
	archive, err := options.openArchive(l.owner.Dir)
	if err != nil {
		return err
	}
	checkpoint, err := train.Load(l.owner.CheckpointPath(), l.champion)
	if err != nil {
		return err
	}
	// Shards may have been lost or deleted by hand.
	learned := min(checkpoint.Positions, archive.Totals.Positions)
	checkpoint.Positions, l.candidateAt = learned, min(l.owner.State.CandidateAt, archive.Totals.Positions)
	if l.learner, err = train.NewLearner(l.config, l.rules, checkpoint, shares); err != nil {
		return err
	}
	l.before, l.streams = archive.Totals, uint64(archive.Totals.Games)
	l.backlog = newBacklog(options, archive, max(learned-int64(train.WindowSize(l.config.Train, learned)), 0))
	l.backlog.feedUpTo(ctx, learned, l.learner.Recall)
	return nil
}

func (l *loop) status() Status {
	s, p := l.recorder.status(), l.learner.Progress()
	s.Steps, s.ValueLoss, s.PolicyLoss = p.Steps, p.ValueLoss, p.PolicyLoss
	l.mu.Lock()
	defer l.mu.Unlock()
	s.Generations = l.judged
	return s
}

// work is one thread. Gate games come first, then stored games not yet learned,
// then self-play; training fits in between any two moves.
func (l *loop) work(ctx context.Context) error {
	table := selfplay.NewTable(l.config, l.rules)
	play := func(setup selfplay.Setup) (*data.Game, error) { return l.play(ctx, table, setup) }
	for ctx.Err() == nil {
		trial, err := l.currentTrial()
		if err != nil {
			return err
		}
		played, verdict, err := playPair(trial, play)
		switch {
		case verdict != nil:
			l.mu.Lock()
			l.conclude(trial.Candidate, *verdict)
			l.mu.Unlock()
		case played:
		case l.backlog.feed(l.learner.Learn):
			err = l.learner.Work(ctx)
		default:
			_, err = play(l.nextGame())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loop) nextGame() selfplay.Setup {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streams++
	setup := l.selfPlaySetup()
	setup.Stream, setup.Deal = l.streams, l.streams
	return setup
}

// selfPlaySetup returns what self-play games now have in common, here and in a pool. It is called with the lock held.
func (l *loop) selfPlaySetup() selfplay.Setup {
	return selfplay.Setup{Champion: l.champion, Seed: uint64(l.config.Seed), Positions: l.candidateAt}
}

func (l *loop) play(ctx context.Context, table *selfplay.Table, setup selfplay.Setup) (*data.Game, error) {
	g, err := table.Play(ctx, setup, l.learner.Work)
	if g == nil {
		return nil, err
	}
	if err := l.recorder.record(g); err != nil {
		return nil, err
	}
	return g, l.learn(g)
}

// learn takes in a game that has been recorded.
func (l *loop) learn(g *data.Game) error {
	if l.budget.Positions > 0 && l.recorder.status().Positions >= l.budget.Positions {
		l.finish()
	}
	return l.learner.Learn(g)
}

// currentTrial returns the trial under way, if any, after beginning one that is due.
func (l *loop) currentTrial() (*gate.Trial, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	positions := l.learner.Progress().Positions
	if l.trial != nil || l.spent() || positions < l.candidateAt+gate.GenerationLength(l.config.Gate, l.candidateAt) {
		return l.trial, nil
	}
	candidate, err := l.learner.Candidate(l.generation + 1)
	if err != nil {
		return nil, err
	}
	l.candidateAt = positions
	if l.config.Gate.Enabled {
		l.trial = gate.NewTrial(l.config, candidate, l.champion, positions)
		l.announce()
	} else {
		l.conclude(candidate, gate.Verdict{Promoted: true})
	}
	return l.trial, nil
}

func (l *loop) spent() bool { return l.budget.Generations > 0 && l.judged >= l.budget.Generations }

// conclude acts on a verdict. It is called with the lock held.
func (l *loop) conclude(candidate *nn.Network, verdict gate.Verdict) {
	l.trial, l.generation, l.judged = nil, l.generation+1, l.judged+1
	if verdict.Promoted {
		l.champion = candidate
	}
	l.announce()
	progress := l.learner.Progress()
	m := newMetric(verdict, progress, l.clock)
	m.LearningRate = l.learner.Rate(progress)
	l.recorder.fill(&m, l.before)
	l.judgements <- judgement{candidate, m, l.candidateAt}
	if l.spent() {
		l.finish()
	}
}
