package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/testing/errtest"
)

func TestBatchCountsOnceEvenIfTheLearnerDiesBeforeItsReceipt(t *testing.T) {
	owner := newRun(t)
	dying := newHub(t, owner)
	dying.stored = func() error { return errors.New("killed") }
	l, learner := serve(t, owner, dying)
	content, c := l.encode(t, playGames(t, owner, 3)), l.sender(t, "A")
	delivery := begin(t, func(ctx context.Context) error {
		_, err := c.deliver(ctx, 1, content)
		return err
	})
	errtest.Want(t, learner.wait(), "killed")
	if delivery.stop() == nil {
		t.Fatal("there was a receipt")
	}
	wantStored(t, owner, 3)

	// The queue delivers batch 1 again, and so does the worker.
	l, _ = serve(t, owner, newHub(t, owner))
	c = l.sender(t, "A")
	for _, number := range []uint64{1, 2, 2, 1} {
		if r, err := c.deliver(t.Context(), number, content); err != nil || r != (receipt{Batch: number}) {
			t.Fatalf("batch %d: got %+v, %v, want its receipt and no refusal", number, r, err)
		}
	}
	wantStored(t, owner, 6)
}

func TestBadBatchesAreRefusedWithAReason(t *testing.T) {
	owner := newRun(t)
	l, _ := serve(t, owner, newHub(t, owner))
	good := playGames(t, owner, 1)[0]
	changed := func(change func(*batch, *data.Game)) []byte {
		g := *good
		g.Plies = slices.Clone(g.Plies)
		b := &batch{origin: l.origin, games: []*data.Game{good, &g}}
		change(b, &g)
		content, err := b.encode()
		Check(t, err)
		return content
	}
	flipped := func(at int) []byte {
		content := l.encode(t, []*data.Game{good})
		content[at] ^= 2
		return content
	}
	c, number := l.sender(t, "A"), uint64(0)
	for reason, content := range map[string][]byte{
		"game 2: ply 2 has a move that is illegal": changed(func(_ *batch, g *data.Game) { g.Plies[1].Move = g.Plies[0].Move }),
		"but the rules give *": changed(func(_ *batch, g *data.Game) {
			g.Plies, g.Ending, g.Result = g.Plies[:2], data.ByRule, game.FirstWins
		}),
		"does not fit its ending":     changed(func(_ *batch, g *data.Game) { g.Ending, g.Result = data.TooLong, game.FirstWins }),
		"not a game of self-play":     changed(func(_ *batch, g *data.Game) { g.Source = data.Imported }),
		"1 gate games for 0 pairs":    changed(func(_ *batch, g *data.Game) { g.Source = data.Gate }),
		`games of "banqi"`:            changed(func(b *batch, _ *data.Game) { b.Game = "banqi" }),
		"check-only":                  changed(func(b *batch, _ *data.Game) { b.Rules.Repetition = game.CheckOnly }),
		"another run":                 changed(func(b *batch, _ *data.Game) { b.Run = "other" }),
		"no games":                    changed(func(b *batch, _ *data.Game) { b.games = nil }),
		"more than 16384 plies":       changed(func(_ *batch, g *data.Game) { g.Plies = make([]data.Ply, maxBatchWeight) }),
		"format version 3":            flipped(len(batchMagic)),
		"checksum":                    flipped(30),
		"does not begin like a batch": []byte("hello"),
		"921601 bytes are over":       make([]byte, maxBatchBytes+1),
		"2097152 bytes are over":      make([]byte, 2<<20),
	} {
		number++
		if r, err := c.deliver(t.Context(), number, content); err != nil || !strings.Contains(r.Refusal, reason) {
			t.Errorf("got %+v and %v, want %q", r, err, reason)
		}
	}
	if r, err := c.deliver(t.Context(), number+1, l.encode(t, []*data.Game{good})); err != nil || r.Refusal != "" {
		t.Errorf("a good batch got %+v and %v, want no refusal", r, err)
	}
	wantStored(t, owner, 1)
}

func TestStrainIsReportedOnlyWhileTrainingIsTheLimit(t *testing.T) {
	var s backpressure
	now := time.Now()
	warnings := func(seconds int, wait time.Duration) (n int) {
		for range seconds {
			if s.note(now, now.Add(wait)) != "" {
				n++
			}
			now = now.Add(time.Second)
		}
		return n
	}
	if n := warnings(60, 300*time.Millisecond); n != 0 || s.held || s.forgoneReuse() != 0 {
		t.Errorf("told %d times of short waits, want never", n)
	}
	if n := warnings(12, 950*time.Millisecond); n != 1 || s.held || s.forgoneReuse() == 0 {
		t.Errorf("told %d times of the first long waits, with %+v; want once, and less reuse before any worker is held back", n, s)
	}
	if n := warnings(900, 950*time.Millisecond); n != 2 || !s.held {
		t.Errorf("told %d times in 15 minutes, want twice", n)
	}
	if warnings(40, 0); s.held || s.forgoneReuse() != 0 {
		t.Error("still strained after the waits have ended")
	}
}
