package cluster

import (
	"context"
	"flag"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

var (
	linkKilobits = flag.Int("link-kbit", 300, "the speed of the slow link, each way")
	linkHidden   = flag.String("link-hidden", "32", "the width of the network that crosses the slow link")
)

// throttle returns the address of a relay to a learner, and a count of the connections made to it.
func throttle(t *testing.T, l *Learner) (Address, *atomic.Int64) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	trickle := func(to, from net.Conn) {
		defer to.Close()
		for piece := make([]byte, 2048); ; {
			n, err := from.Read(piece)
			time.Sleep(time.Duration(n*8) * time.Millisecond / time.Duration(*linkKilobits))
			if _, werr := to.Write(piece[:n]); err != nil || werr != nil {
				return
			}
		}
	}
	connections := new(atomic.Int64)
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			connections.Add(1)
			if far, err := net.Dial("tcp", l.Invitation.Address); err == nil {
				go trickle(near, far)
				go trickle(far, near)
			}
		}
	}()
	address, err := ParseAddress(listener.Addr().String(), l.Invitation.Fingerprint)
	Check(t, err)
	return address, connections
}

func TestWorkerOnASlowLink(t *testing.T) {
	t.Parallel()
	owner := newRun(t, "network.hidden="+*linkHidden)
	hub := newHub(t, owner)
	l, _ := serve(t, owner, hub)
	// The champion is replaced many times over during one download.
	begin(t, func(ctx context.Context) error {
		for orders := hub.Orders(); ctx.Err() == nil; sleep(ctx, time.Second, nil) {
			orders.SelfPlay.Champion = &nn.Network{Spec: orders.SelfPlay.Champion.Spec, Weights: slices.Clone(orders.SelfPlay.Champion.Weights)}
			orders.SelfPlay.Champion.Generation = int(time.Now().Unix() % 1e6)
			hub.order(orders)
		}
		return nil
	})
	address, connections := throttle(t, l)
	w := newTestWorker(t, address, testToken, 1)
	// These take longer to send than a ping may wait.
	games := playGames(t, owner, 20)
	queued := 0
	for weight := 0; weight < 2*maxBatchWeight; queued++ {
		one := []*data.Game{games[queued%len(games)]}
		w.outbox.add(queuedGames{&assignment{origin: l.origin}, one})
		weight += data.Weight(one)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	if err := w.Work(ctx); err != nil || connections.Load() != 1 {
		t.Errorf("got %v after %d connections, want one that holds", err, connections.Load())
	}
	wantStored(t, owner, int64(queued)+1)
}

func TestWorkerGetsTheStarts(t *testing.T) {
	const fen = "3k5/9/9/9/9/9/9/9/4R4/4K4 w - - 0 1"
	owner := newRun(t, "selfplay.starts_share=1")
	hub := newHub(t, owner)
	l, _ := serve(t, owner, hub)
	orders := hub.Orders()
	var err error
	orders.SelfPlay.Starts, err = starts.New([]starts.Start{{FEN: fen}}, l.gameType)
	Check(t, err)
	hub.order(orders)
	w := newTestWorker(t, l.address(t), testToken, 0)
	var last atomic.Pointer[data.Game]
	w.options.Stored = func(_ game.Game, games []*data.Game) error {
		last.Store(games[len(games)-1])
		return nil
	}
	begin(t, w.Work)
	Await(t, "a game from the start", func() bool { return last.Load() != nil && last.Load().Start == fen })
}
