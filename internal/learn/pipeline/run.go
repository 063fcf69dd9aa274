package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/gate"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/learn/train"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/rundir"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

// A Budget ends a run by its work, which unlike time is the same on every machine. Zero is no limit.
type Budget struct {
	Generations int
	Positions   int64
}

// A loop is the state that a run's workers share.
type loop struct {
	saver
	config   configs.Config
	gameType game.Game
	budget   Budget
	before   data.Totals
	starts   *starts.List
	// inherited counts the positions behind the network that the run began from.
	inherited int64
	// backlog has the games that a kill left unlearned, and those that other commands added.
	backlog *backlog
	refill  *refill
	// monitor is nil in a crowded process.
	monitor *trend.Monitor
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

// Run plays, trains and gates until ctx ends or the budget is spent, with the help of a pool
// unless that is nil. With one thread and no pool, the same seed and budget give the same run.
func Run(ctx context.Context, owner *rundir.Owner, budget Budget, options Options, pool Pool) error {
	l := &loop{
		saver:  saver{owner: owner, clock: options.startClock(owner.Dir), observer: options.Observer, judgements: make(chan judgement, 4)},
		config: owner.Config, budget: budget, generation: owner.State.Generation, inherited: owner.State.Inherited,
	}
	ctx, l.finish = context.WithCancel(ctx)
	defer l.finish()
	if !options.Crowded {
		l.monitor = trend.NewMonitor(owner.Dir)
	}
	if pool != nil {
		l.news = make(chan struct{}, 1)
	}
	if err := l.resume(ctx, options, RunShards(options.Threads, pool != nil)); err != nil {
		return err
	}
	defer l.backlog.stop()
	defer l.refill.end()
	l.recorder = newRecorder(owner.NewWriter(), l.config.SelfPlay, l.gameType)
	saved := make(chan error)
	go func() { saved <- l.save(l.finish) }()
	stopPool := l.serve(ctx, pool)
	err := cmp.Or(options.work(ctx, l.status, l.work), stopPool())
	close(l.judgements)
	return cmp.Or(err, <-saved, l.recorder.close())
}

// resume brings back the champion, the learner and its window.
func (l *loop) resume(ctx context.Context, options Options, shards int) (err error) {
	if l.gameType, err = l.config.NewGame(); err != nil {
		return err
	}
	archive, err := options.openArchive(l.owner.Dir)
	if err != nil {
		return err
	}
	if l.starts, err = l.owner.Starts(); err != nil {
		return err
	}
	var from *checkpoint.Checkpoint
	if l.champion, from, err = loadTraining(l.owner.Dir); err != nil {
		return err
	}
	// In a copy of a live folder, the games may be behind the other files.
	learned := min(from.Positions, archive.Totals.Positions)
	from.Positions, l.candidateAt = learned, min(l.owner.State.CandidateAt, archive.Totals.Positions)
	if l.learner, err = train.NewLearner(l.config, l.gameType, from, l.inherited, shards); err != nil {
		return err
	}
	l.before, l.streams = archive.Totals, uint64(archive.Totals.Games)
	l.backlog = newBacklog(options, archive.After(learned))
	l.refill = &refill{backlog: newBacklog(options, archive.Before(learned)), learner: l.learner}
	l.refill.advance(ctx, firstRefill)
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
	player := selfplay.NewPlayer(l.config, l.gameType)
	play := func(setup selfplay.Setup) (*data.Game, error) { return l.play(ctx, player, setup) }
	for ctx.Err() == nil {
		l.measure(ctx)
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
		case l.backlog.feed(l.takeIn):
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

// measure keeps the run's gain up to date. A failure there is no reason to stop training.
func (l *loop) measure(ctx context.Context) {
	if l.monitor == nil {
		return
	}
	total, _ := l.clock.read()
	switch report, err := l.monitor.Work(ctx, l.learner.Progress().Positions, l.clock.used(), time.Duration(total*float64(time.Second))); {
	case err != nil:
		l.observer.Warn(fmt.Errorf("cannot measure the run's gain: %w", err))
	case report != nil:
		l.observer.Measured(*report)
	}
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
	return selfplay.Setup{Champion: l.champion, Seed: uint64(l.config.Seed), Positions: l.inherited + l.candidateAt, Starts: l.starts}
}

func (l *loop) play(ctx context.Context, player *selfplay.Player, setup selfplay.Setup) (*data.Game, error) {
	g, err := l.recorder.play(ctx, player, setup, l.learner.Work)
	if g == nil {
		return nil, err
	}
	return g, l.learn(g, 1)
}

// learn takes in a game that has been recorded, for a share of the usual reuse.
func (l *loop) learn(g *data.Game, reuseShare float64) error {
	if l.budget.Positions > 0 && l.recorder.status().Positions >= l.budget.Positions {
		l.finish()
	}
	return l.takeInFor(g, reuseShare)
}

func (l *loop) takeIn(g *data.Game) error { return l.takeInFor(g, 1) }

func (l *loop) takeInFor(g *data.Game, reuseShare float64) error {
	l.refill.advance(context.Background(), refillPace*int64(g.Positions()))
	return l.learner.LearnShare(g, reuseShare)
}

// generationLength is called with the lock held.
func (l *loop) generationLength() int64 {
	return gate.GenerationLength(l.config.Gate, l.inherited, l.candidateAt)
}

// currentTrial returns the trial under way, if any, after beginning one that is due.
func (l *loop) currentTrial() (*gate.Trial, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	positions := l.learner.Progress().Positions
	if l.trial != nil || l.spent() || positions < l.candidateAt+l.generationLength() {
		return l.trial, nil
	}
	candidate, err := l.learner.Candidate(l.generation + 1)
	if err != nil {
		return nil, err
	}
	l.candidateAt = positions
	if l.config.Gate.Enabled {
		l.trial = gate.NewTrial(l.config.Gate, candidate, l.selfPlaySetup())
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
	// Too few games have been played since the candidate was taken to measure it by.
	// A champion that cannot be evaluated has failed before this, in its games.
	heldOut, _ := l.learner.HeldOut(l.champion)
	if verdict.Promoted {
		l.champion = candidate
	}
	l.announce()
	progress := l.learner.Progress()
	m := newMetric(verdict, progress, heldOut, l.clock)
	m.LearningRate = l.learner.Rate(progress)
	l.recorder.fill(&m, l.before)
	l.judgements <- judgement{candidate, m, l.candidateAt}
	if l.spent() {
		l.finish()
	}
}
