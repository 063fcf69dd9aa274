package cli

import (
	"fmt"
	"sync"
	"time"

	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/tensorboard"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/rundir"
)

// progressEventInterval is the time between the events that tell of a run's progress.
const progressEventInterval = 5 * time.Second

// A runEvents passes what a run does to other tools, as well as to its progress bar. It is a pipeline.Observer.
type runEvents struct {
	*stageProgress
	json bool
	// board is nil unless there is one.
	board *tensorboard.Writer

	printing     sync.Mutex
	lastProgress time.Time
	boardFailed  sync.Once
}

// An event is how each line of "run --json" begins.
type event struct {
	Event string `json:"event"`
	// Seconds counts from the start of this call.
	Seconds float64 `json:"seconds"`
}

// A progressEvent counts the work of this call.
type progressEvent struct {
	event
	Games       int64   `json:"games"`
	Positions   int64   `json:"positions"`
	Steps       int64   `json:"steps"`
	Generations int     `json:"generations"`
	ValueLoss   float64 `json:"value_loss"`
	PolicyLoss  float64 `json:"policy_loss"`
}

func (e *runEvents) event(name string) event {
	return event{name, float64(e.elapsed().Milliseconds()) / 1000}
}

func (e *runEvents) progressEvent(name string, s pipeline.Status) progressEvent {
	return progressEvent{e.event(name), s.Games, s.Positions, s.Steps, s.Generations, s.ValueLoss, s.PolicyLoss}
}

func (e *runEvents) print(line any) {
	if e.json {
		e.printing.Lock()
		defer e.printing.Unlock()
		// A failure to write decides the exit status, and does not stop the training.
		_ = e.env.printJSON(line)
	}
}

func (e *runEvents) start(dir *rundir.Dir, threads int) {
	e.lastProgress = time.Now()
	e.print(struct {
		event
		Dir        string `json:"dir"`
		Game       string `json:"game"`
		Generation int    `json:"generation"`
		Threads    int    `json:"threads"`
	}{e.event("start"), dir.Path, dir.Config.Game, dir.State.Generation, threads})
}

func (e *runEvents) Progress(s pipeline.Status) {
	e.stageProgress.Progress(s)
	if time.Since(e.lastProgress) >= progressEventInterval {
		e.lastProgress = time.Now()
		e.print(e.progressEvent("progress", s))
	}
}

func (e *runEvents) Judged(m rundir.Metric) {
	e.stageProgress.Judged(m)
	e.print(struct {
		event
		rundir.Metric
	}{e.event("generation"), m})
	if e.board != nil {
		e.noteBoard(e.board.Judged(m))
	}
}

func (e *runEvents) Measured(r trend.Report) {
	e.stageProgress.Measured(r)
	e.print(struct {
		event
		trend.Report
	}{e.event("measurement"), r})
	if e.board != nil {
		e.noteBoard(e.board.Measured())
	}
}

func (e *runEvents) Warn(err error) {
	e.stageProgress.Warn(err)
	e.print(struct {
		event
		Message string `json:"message"`
	}{e.event("warning"), err.Error()})
}

func (e *runEvents) noteBoard(err error) {
	if err != nil {
		e.boardFailed.Do(func() { e.Warn(fmt.Errorf("TensorBoard will lack some events: %w", err)) })
	}
}

func (e *runEvents) end(dir *rundir.Dir) {
	e.print(struct {
		progressEvent
		Champion int    `json:"champion"`
		Network  string `json:"network"`
	}{e.progressEvent("end", e.status), dir.State.Champion, dir.ChampionPath()})
}
