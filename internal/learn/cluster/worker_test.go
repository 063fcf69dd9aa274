package cluster

import (
	"slices"
	"testing"
	"time"

	"chuhe/data"
	"chuhe/game/all"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/testing/errtest"
	"chuhe/nn"
)

func TestWorkerPlaysEveryGame(t *testing.T) {
	for _, name := range all.Names() {
		owner := newRun(t, "game="+name)
		l, _ := serve(t, owner, newHub(t, owner))
		w := newTestWorker(t, l.address(t), testToken, 5)
		if err := begin(t, w.Work).wait(); err != nil || w.Tally().Stored != 5 {
			t.Errorf("%s: got %+v and %v, want 5 games stored", name, w.Tally(), err)
		}
		wantStored(t, owner, 5)
	}
}

func TestWorkerFollowsTheOrders(t *testing.T) {
	// At this width a network takes several chunks.
	owner := newRun(t, "network.hidden=128")
	hub := newHub(t, owner)
	l, _ := serve(t, owner, hub)
	w := newTestWorker(t, l.address(t), testToken, 0)
	worker := begin(t, w.Work)
	orders := hub.Orders()
	for generation := 1; generation <= networkSlots+1; generation++ {
		orders.SelfPlay.Champion = &nn.Network{Spec: orders.SelfPlay.Champion.Spec, Weights: slices.Clone(orders.SelfPlay.Champion.Weights)}
		orders.SelfPlay.Champion.Generation = generation
		hub.order(orders)
		Await(t, "the new champion", func() bool { playing, _ := w.Champion(); return playing == generation })
	}
	champion := orders.SelfPlay.Champion
	candidate := &nn.Network{Spec: champion.Spec, Weights: slices.Clone(champion.Weights)}
	candidate.Generation = 20
	hub.order(pipeline.Orders{SelfPlay: orders.SelfPlay, Gate: &selfplay.Setup{Champion: champion, Challenger: candidate, Seed: 1, OpeningPlies: 4}})
	Await(t, "a pair", func() bool { return len(hub.takenPairs()) > 0 })
	Check(t, worker.stop())

	pairs := hub.takenPairs()
	first, second := pairs[0].Games[0], pairs[0].Games[1]
	if pairs[0].Generation != 20 || first.Source != data.Gate || first.Generation != champion.Generation ||
		!slices.Equal(first.Plies[:4], second.Plies[:4]) || first.Candidate == second.Candidate {
		t.Errorf("got the pair %+v and %+v for generation %d, want one opening with the candidate in each seat", first, second, pairs[0].Generation)
	}
	if got := w.follower.current.Load().SelfPlay.Champion; !slices.Equal(got.Weights, champion.Weights) || len(w.follower.networks) != 2 {
		t.Errorf("the worker has other weights, or keeps %d networks, want the champion's weights and 2 networks", len(w.follower.networks))
	}
}

func TestWorkerIsHeldBackAndKeepsItsGamesThroughAnOutage(t *testing.T) {
	owner := newRun(t)
	hub := newHub(t, owner)
	hub.full.Store(true)
	l, learner := serve(t, owner, hub)
	const games = 600
	w := newTestWorker(t, l.address(t), testToken, games)
	worker := begin(t, w.Work)
	Await(t, "the worker to pause", func() bool { return w.Tally().Held })
	Check(t, learner.stop())
	if tally := w.Tally(); tally.Stored != 0 || tally.Played >= games {
		t.Errorf("got %+v, want nothing stored and fewer than %d games played", tally, games)
	}
	serveAt(t, owner, newHub(t, owner), l.Invitation.Address)
	if err := worker.wait(); err != nil || w.Tally().Stored != games {
		t.Errorf("got %+v and %v, want %d games stored", w.Tally(), err, games)
	}
	wantStored(t, owner, games)
}

func TestLateReceiptsShortenTheQueueOfGames(t *testing.T) {
	o, one := newOutbox("test", 2), queuedGames{new(assignment), []*data.Game{{Plies: make([]data.Ply, 127)}}}
	// fillAfter gives some receipts, each after a delay, and then counts the plies that may wait.
	fillAfter := func(delay time.Duration) int {
		for i := 0; i < 8 || o.hasGames(); i++ {
			o.add(one)
			s, err := o.next(t.Context())
			Check(t, err)
			s.madeAt = time.Now().Add(-delay)
			o.settle(true)
		}
		for !o.count().Held {
			o.add(one)
		}
		return o.weight
	}
	if late, prompt := fillAfter(time.Hour), fillAfter(-time.Hour); late != 2*leastAllowance || prompt != 2*mostAllowance {
		t.Errorf("%d plies wait for a late learner, and %d for a prompt one, want %d and %d", late, prompt, 2*leastAllowance, 2*mostAllowance)
	}
}

func TestWorkerGoesOnWhenTheRulesChange(t *testing.T) {
	owner := newRun(t)
	hub := newHub(t, owner)
	hub.full.Store(true)
	l, learner := serve(t, owner, hub)
	w := newTestWorker(t, l.address(t), testToken, 0)
	worker := begin(t, w.Work)
	Await(t, "a game", func() bool { return w.Tally().Played > 0 })
	Check(t, learner.stop())
	Check(t, owner.Config.Set("rules.repetition=check-only"))
	serveAt(t, owner, newHub(t, owner), l.Invitation.Address)
	Await(t, "games under the new rules", func() bool { return w.Tally().Stored > 0 })
	if err := worker.stop(); err != nil || w.Tally().Refused == 0 {
		t.Errorf("got %+v and %v, want some games refused and no error", w.Tally(), err)
	}
}

func TestWorkerEndsWithTheReasonForARefusal(t *testing.T) {
	owner := newRun(t)
	l, _ := serve(t, owner, newHub(t, owner))
	w, games := newTestWorker(t, l.address(t), testToken, 0), playGames(t, owner, 1)
	games[0].Plies[1].Move = games[0].Plies[0].Move
	w.outbox.add(queuedGames{&assignment{origin: l.origin}, games})
	errtest.Want(t, begin(t, w.Work).wait(), "refused batch 1, of ")
	wantStored(t, owner, 0)
}
