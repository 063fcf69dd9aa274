package cluster

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/testing/errtest"
)

// The tests here hold NATS to what the design assumes of it.

// bareJetStream returns the learner's view of a server that nothing serves.
func bareJetStream(t *testing.T) (*Learner, jetstream.JetStream) {
	l := listenAt(t, newRun(t), "127.0.0.1:0", testToken)
	conn, err := l.dialer.dial()
	Check(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	Check(t, err)
	return l, js
}

func TestMissingStoresAnswerAtOnce(t *testing.T) {
	l, _ := bareJetStream(t)
	if _, err := directGet(t.Context(), l.connect(t), getPlanSubject, nil); !errors.Is(err, errAbsent) {
		t.Errorf("the plan: got %v, want %v", err, errAbsent)
	}
	if err := l.sender(t, "A").offer(t.Context(), 1, nil); !errors.Is(err, jetstream.ErrNoStreamResponse) {
		t.Errorf("the queue: got %v, want %v", err, jetstream.ErrNoStreamResponse)
	}
}

func TestLargestBatchFitsAMessage(t *testing.T) {
	random, g := rand.New(rand.NewPCG(1, 2)), &data.Game{Plies: make([]data.Ply, maxBatchWeight-1)}
	for i := range g.Plies {
		policy := data.Policy{Len: data.PolicyMoves}
		for j := range policy.Moves {
			policy.Moves[j], policy.Roots[j] = game.Move(random.Uint32()), uint8(random.Uint32())
		}
		g.Plies[i] = data.Ply{Move: game.Move(random.Uint32()), Value: random.Float32(), Draw: random.Float32(), Policy: policy}
	}
	l, js := bareJetStream(t)
	_, err := js.CreateStream(t.Context(), queueConfig)
	Check(t, err)
	Check(t, l.sender(t, "A").offer(t.Context(), 1, l.encode(t, []*data.Game{g})))
	if err := js.Conn().Publish("any", make([]byte, 1<<20+1)); !errors.Is(err, nats.ErrMaxPayload) {
		t.Errorf("a message over 1 MiB got %v, want %v", err, nats.ErrMaxPayload)
	}
}

func TestQueueHoldsOneBatchAWorkerUntilItIsAcknowledged(t *testing.T) {
	l, js := bareJetStream(t)
	stream, err := js.CreateStream(t.Context(), queueConfig)
	Check(t, err)
	a, b := l.sender(t, "A"), l.sender(t, "B")
	Check(t, a.offer(t.Context(), 1, nil))
	consumer, err := stream.CreateConsumer(t.Context(), jetstream.ConsumerConfig{Durable: consumerName, AckWait: 20 * time.Millisecond})
	Check(t, err)
	var message jetstream.Msg
	for delivery := range uint64(2) {
		message, err = consumer.Next(jetstream.FetchMaxWait(time.Minute))
		Check(t, err)
		if meta, _ := message.Metadata(); meta.NumDelivered != delivery+1 {
			t.Errorf("got %+v, want delivery number %d", meta, delivery+1)
		}
	}
	errtest.Want(t, a.offer(t.Context(), 1, nil), "maximum messages per subject")
	Check(t, b.offer(t.Context(), 1, nil))
	Check(t, message.DoubleAck(t.Context()))
	Await(t, "the worker's place to be free", func() bool { return a.offer(t.Context(), 2, nil) == nil })
}

// This is why the ledger finds duplicates, and not the server.
func TestServerForgetsDuplicatesAfterItsWindow(t *testing.T) {
	_, js := bareJetStream(t)
	// Each window has its own stream: shortening one races with the server's timer.
	for name, window := range map[string]time.Duration{"long": time.Hour, "short": 100 * time.Millisecond} {
		_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: name, Duplicates: window, Storage: jetstream.MemoryStorage})
		Check(t, err)
	}
	isDuplicate := func(stream string) bool {
		ack, err := js.Publish(t.Context(), stream, nil, jetstream.WithMsgID("same"))
		Check(t, err)
		return ack.Duplicate
	}
	if isDuplicate("long") || !isDuplicate("long") || isDuplicate("short") {
		t.Error("within the window, only the second message should be a duplicate")
	}
	Await(t, "the window to pass", func() bool { return !isDuplicate("short") })
}
