package chuhe

import (
	"context"
	"errors"
	"log"
	"sync"

	"chuhe/configs"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/train"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// TrainOptions are the settings of [Train].
type TrainOptions struct {
	// Game, Config (a preset or a file), Init (a NET) and Seed begin a new run. A run that has begun keeps its
	// settings: Warn is told of each that differs from Config, and a Config that its network does not fit is an error.
	Game, Config, Init string
	Seed               int64
	// Set changes single settings, each like "train.rate=0.001", in a run that has begun too.
	Set     []string
	Threads int
	// Positions and Generations end the call once it has played or judged so many.
	Positions   int64
	Generations int
	// Progress is called several times a second, and Warn with the command's notes and warnings. No two calls overlap.
	Progress func(Progress)
	Warn     func(error)
}

// Progress is the work of one call of [Train] so far.
type Progress struct {
	Games, Positions int64
	// Generations counts the candidates judged, and Promotions those that passed.
	Generations, Promotions int
	ValueLoss, PolicyLoss   float64
}

// Train begins or resumes the run in a folder, and returns its champion. The end of ctx
// is the usual way to stop, and is no error: all is saved, and another call goes on.
func Train(ctx context.Context, folder string, o TrainOptions) (*nn.Network, error) {
	if err := checkCounts(o.Positions, int64(o.Generations), int64(o.Threads)); err != nil {
		return nil, err
	}
	threads := orEveryCore(o.Threads)
	request := runconfig.Request{Game: o.Game, Config: o.Config, Init: o.Init, Seed: o.Seed, Set: o.Set}
	request.Admit = func(c configs.Config) error { return train.CheckMemory(c, pipeline.RunShards(threads, false)) }
	news := &observer{progress: o.Progress, warn: o.Warn}
	_, config, err := pipeline.OpenFolder(folder, request, news.note)
	if err != nil {
		return nil, err
	}
	owner, err := pipeline.OwnFolder(folder, &config, news.note)
	if err != nil {
		return nil, err
	}
	defer owner.Close()
	options := pipeline.Options{Threads: threads, Observer: news}
	if err := pipeline.Run(ctx, owner, pipeline.Budget{Generations: o.Generations, Positions: o.Positions}, options, nil); err != nil {
		return nil, err
	}
	return owner.Champion()
}

// An observer passes the news of many threads to a caller's functions, which may be nil.
type observer struct {
	sync.Mutex
	progress   func(Progress)
	warn       func(error)
	promotions int
}

func (o *observer) Progress(s pipeline.Status) {
	o.Lock()
	defer o.Unlock()
	if o.progress != nil {
		o.progress(Progress{s.Games, s.Positions, s.Generations, o.promotions, s.ValueLoss, s.PolicyLoss})
	}
}

func (o *observer) Judged(m rundir.Metric) {
	o.Lock()
	defer o.Unlock()
	if m.Promoted {
		o.promotions++
	}
}

func (o *observer) Measured(r trend.Report) {
	if warning := r.Warning(); warning != nil {
		o.Warn(warning)
	}
}

func (o *observer) note(text string) { o.Warn(errors.New(text)) }

func (o *observer) Warn(err error) {
	o.Lock()
	defer o.Unlock()
	if o.warn != nil {
		o.warn(err)
	} else {
		log.Print("chuhe: ", err)
	}
}
