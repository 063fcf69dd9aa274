package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/store/rundir"
)

const testToken = "open-sesame"

// Check and Await are also for the tests of whole processes.

func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func Await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// newRun begins a run whose games take a moment.
func newRun(t testing.TB, settings ...string) *rundir.Owner {
	t.Helper()
	return newRunOf(t, "smoke", append([]string{"selfplay.simulations=2", "selfplay.max_plies=30"}, settings...)...)
}

func newRunOf(t testing.TB, preset string, settings ...string) *rundir.Owner {
	t.Helper()
	config, err := configs.Load(preset)
	Check(t, err)
	for _, setting := range settings {
		Check(t, config.Set(setting))
	}
	dir, _, err := rundir.OpenOrCreate(t.TempDir(), func() (rundir.Initial, error) { return rundir.Initial{Config: config}, nil })
	Check(t, err)
	owner, err := rundir.Own(dir.Path)
	Check(t, err)
	t.Cleanup(owner.Close)
	return owner
}

func playGames(t testing.TB, owner *rundir.Owner, n int) (games []*data.Game) {
	t.Helper()
	gameType, err := owner.Config.NewGame()
	Check(t, err)
	champion, err := owner.Champion()
	Check(t, err)
	player := selfplay.NewPlayer(owner.Config, gameType)
	for i := range uint64(n) {
		g, err := player.Play(t.Context(), selfplay.Setup{Champion: champion, Stream: i, Deal: i}, nil)
		Check(t, err)
		games = append(games, g)
	}
	return games
}

// A testHub stores games as a run does, but gives the orders that a test sets, and does not train.
type testHub struct {
	orders atomic.Pointer[pipeline.Orders]
	news   chan struct{}
	full   atomic.Bool
	writer *data.Writer
	// stored may spoil the outcome of storing results.
	stored func() error

	mu    sync.Mutex
	pairs []pipeline.Pair
}

func newHub(t *testing.T, owner *rundir.Owner) *testHub {
	h := &testHub{news: make(chan struct{}, 8), writer: owner.NewWriter(), stored: func() error { return nil }}
	t.Cleanup(func() { _ = h.writer.Close() })
	champion, err := owner.Champion()
	Check(t, err)
	h.order(pipeline.Orders{SelfPlay: selfplay.Setup{Champion: champion, Seed: 1}})
	return h
}

func (h *testHub) order(orders pipeline.Orders) {
	h.orders.Store(&orders)
	h.news <- struct{}{}
}

func (h *testHub) Orders() pipeline.Orders { return *h.orders.Load() }
func (h *testHub) News() <-chan struct{}   { return h.news }

func (h *testHub) AwaitRoom(ctx context.Context) {
	for h.full.Load() && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}

func (h *testHub) Take(results pipeline.Results) error {
	if err := h.writer.AppendWhole(results.Games, results.Promise); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pairs = append(h.pairs, results.Pairs...)
	return h.stored()
}

func (h *testHub) takenPairs() []pipeline.Pair {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pairs
}

func listenAt(t testing.TB, owner *rundir.Owner, hostPort, token string) *Learner {
	t.Helper()
	address, err := ParseAddress(hostPort, "")
	Check(t, err)
	l, err := Listen(owner, LearnerOptions{Address: address, Token: token, Say: func(line string) { t.Log(line) }})
	Check(t, err)
	t.Cleanup(l.Close)
	return l
}

// A task is a function that runs beside a test, and ends before it.
type task struct {
	cancel context.CancelFunc
	wait   func() error
}

func begin(t testing.TB, run func(context.Context) error) task {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	ended := make(chan error, 1)
	go func() { ended <- run(ctx) }()
	k := task{cancel, sync.OnceValue(func() error { return <-ended })}
	t.Cleanup(func() { _ = k.stop() })
	return k
}

func (k task) stop() error {
	k.cancel()
	return k.wait()
}

// serve starts a learner on a free port.
func serve(t *testing.T, owner *rundir.Owner, hub pipeline.Hub) (*Learner, task) {
	return serveAt(t, owner, hub, "127.0.0.1:0")
}

func serveAt(t *testing.T, owner *rundir.Owner, hub pipeline.Hub, hostPort string) (*Learner, task) {
	l := listenAt(t, owner, hostPort, testToken)
	return l, begin(t, func(ctx context.Context) error {
		defer l.Close()
		return l.Serve(ctx, hub)
	})
}

func (l *Learner) address(t testing.TB) Address {
	address, err := ParseAddress(l.Invitation.Address, l.Invitation.Fingerprint)
	Check(t, err)
	return address
}

// connect returns a connection with a worker's rights.
func (l *Learner) connect(t testing.TB, options ...nats.Option) *nats.Conn {
	conn, err := dialer{Address: l.address(t), user: workerUser, secret: testToken}.dial(options...)
	Check(t, err)
	t.Cleanup(conn.Close)
	return conn
}

func (l *Learner) sender(t testing.TB, worker string) *sender {
	c, err := newSender(l.connect(t), worker)
	Check(t, err)
	return c
}

func (l *Learner) encode(t testing.TB, games []*data.Game) []byte {
	content, err := (&batch{origin: l.origin, Name: "test", Threads: 1, games: games}).encode()
	Check(t, err)
	return content
}

func newTestWorker(t *testing.T, address Address, token string, games int64) *Worker {
	w, err := NewWorker(WorkerOptions{Address: address, Token: token, Threads: 1, Games: games, Say: func(line string) { t.Log(line) }})
	Check(t, err)
	return w
}

// wantStored checks that the shards and the ledger both count so many games.
func wantStored(t *testing.T, owner *rundir.Owner, games int64) {
	t.Helper()
	archive, err := owner.Archive()
	Check(t, err)
	ledger, err := owner.Ledger()
	Check(t, err)
	if archive.Totals.Games != games || ledger.Games != games {
		t.Errorf("the shards have %d games and the ledger %d, want %d", archive.Totals.Games, ledger.Games, games)
	}
}
