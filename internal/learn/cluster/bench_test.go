package cluster

import (
	"context"
	"fmt"
	"runtime"
	"testing"

	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/rundir"
)

type benchObserver struct{ *testing.B }

func (benchObserver) Progress(pipeline.Status) {}
func (benchObserver) Measured(trend.Report)    {}
func (benchObserver) Judged(rundir.Metric)     {}
func (o benchObserver) Warn(err error)         { o.Error(err) }

// BenchmarkIntake has 64 workers replay recorded batches to a real run over TLS,
// each as fast as its receipts come. Every game is checked, stored and put in
// the window. The reuse ratio is at its least, or training would be the limit.
// The gate is off, since recordings cannot play its games as real workers do.
func BenchmarkIntake(b *testing.B) {
	const workers, recordings, gamesInBatch, window = 64, 4, 8, 200_000
	owner := newRunOf(b, "default", "seed=1", "train.reuse=0.1", "gate.enabled=false", fmt.Sprint("train.window_mb=", window*64>>20))
	l := listenAt(b, owner, "127.0.0.1:0", testToken)
	games := playGames(b, owner, recordings*gamesInBatch)
	begin(b, func(ctx context.Context) error {
		return pipeline.Run(ctx, owner, pipeline.Budget{}, pipeline.Options{Threads: 1, Observer: benchObserver{b}}, l)
	})
	stored := make(chan int64)
	for i := range workers {
		recorded := games[i%recordings*gamesInBatch:][:gamesInBatch]
		c, content := l.sender(b, fmt.Sprint("W", i)), l.encode(b, recorded)
		begin(b, func(ctx context.Context) error {
			for number := uint64(1); ctx.Err() == nil; number++ {
				if r, err := c.deliver(ctx, number, content); ctx.Err() == nil && (err != nil || r.Refusal != "") {
					b.Errorf("got %+v and %v, want the batch stored", r, err)
				}
				select {
				case stored <- positionsOf(recorded):
				case <-ctx.Done():
				}
			}
			return nil
		})
	}
	// Memory grows until the window is full.
	for positions := int64(0); positions < 2*window; {
		positions += <-stored
	}
	heapBefore, positions := liveMegabytes(), int64(0)
	for b.Loop() {
		positions += <-stored
	}
	b.ReportMetric(float64(positions)/b.Elapsed().Seconds(), "positions/s")
	b.ReportMetric(heapBefore, "MB-before")
	b.ReportMetric(liveMegabytes(), "MB-after")
}

func liveMegabytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
