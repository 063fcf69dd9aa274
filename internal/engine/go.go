package engine

import (
	"context"
	"time"

	"chuhe/internal/protocol"
)

// start obeys "go".
func (e *engine) start(ctx context.Context, text string) {
	unit := time.Second
	if e.settings.milliseconds {
		unit = time.Millisecond
	}
	// The job answers in the dialect that asked, whatever is spoken by then.
	dialect := e.dialect
	command, err := dialect.ReadGo(text, e.position.redToMove(), unit)
	if err != nil {
		e.tell("go: " + err.Error())
	}
	if e.position.err != nil {
		e.tell("no position to search: " + e.position.err.Error())
	}
	j := &job{Go: command, settings: e.settings, position: e.position.clone()}
	if j.Perft > 0 {
		e.jobs.add(ctx, j, func(ctx context.Context) []string { return j.count(ctx, dialect) })
	} else {
		j.only = e.position.allowed(e.readMoves("searchmoves", command.SearchMoves))
		e.jobs.add(ctx, j, func(ctx context.Context) []string { return []string{e.answer(ctx, j, dialect)} })
	}
	// In batch mode no "stop" could end a search that needs one.
	if e.settings.batch && !j.needsStop() {
		e.jobs.finish()
	}
}

// answer runs a job and returns its last line. It is on the job's goroutine, so
// of the engine it may use only the searcher and the output.
func (e *engine) answer(ctx context.Context, j *job, d protocol.Dialect) string {
	report := func(p protocol.Progress) { e.out.send(d.Info(p)...) }
	var moves []string
	wouldDraw := false
	if j.position.mated() {
		e.out.send(d.Mated())
	} else if len(j.only) > 0 && !j.NoSearch {
		if c, err := e.searcher.choose(ctx, j, report); err != nil {
			e.out.send(d.Message(err.Error()))
		} else {
			report(c.Progress)
			moves, wouldDraw = c.Variations[0].Moves, c.wouldDraw
		}
	}
	j.hold(ctx)
	offered := j.DrawOffered || j.wasHit() && j.drawOnHit
	return d.BestMove(moves, offered && wouldDraw)
}
