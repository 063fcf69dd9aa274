package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/data"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/rundir"
)

const (
	consumerName = "learner"
	// ackWait is how long the server waits before it delivers a batch again.
	ackWait = 30 * time.Second
	// pullTimeout renews the request for a batch, in case the server has dropped it.
	pullTimeout = 5 * time.Second
	// answerTimeout bounds the acknowledgements of a write, which go out even as the run ends.
	answerTimeout = 5 * time.Second
	// Batches are gathered for one write until either limit. One more batch still fits a shard's block.
	maxWriteWeight  = maxBatchWeight
	maxWriteBatches = 256
)

// queueConfig admits one batch from each worker, which bounds the queue and makes
// the workers take turns. A batch that is offered again while it waits is turned away.
var queueConfig = jetstream.StreamConfig{
	Name: queue, Subjects: []string{gamesPrefix + "*"}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.FileStorage,
	MaxMsgs: rundir.MaxWorkers, MaxMsgsPerSubject: 1, MaxMsgSize: maxBatchBytes,
	Discard: jetstream.DiscardNew, DiscardNewPerSubject: true,
}

// An intake moves batches from the queue to the run folder, many to one write.
type intake struct {
	*Learner
	hub      pipeline.Hub
	conn     *nats.Conn
	consumer jetstream.Consumer
}

// An arrival is a message from the queue.
type arrival struct {
	message jetstream.Msg
	worker  string
	receipt
	// batch is nil unless it is good and new.
	batch *batch
}

func (l *Learner) openIntake(ctx context.Context, js jetstream.JetStream, hub pipeline.Hub) (*intake, error) {
	stream, err := js.CreateOrUpdateStream(ctx, queueConfig)
	if err != nil {
		return nil, err
	}
	// A new consumer gets at once what a killed learner left unacknowledged.
	if err := stream.DeleteConsumer(ctx, consumerName); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, err
	}
	consumer, err := stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait})
	return &intake{l, hub, js.Conn(), consumer}, err
}

// awaitRoom reports whether the wait ended in room for more games, and not in a stop.
func (in *intake) awaitRoom(ctx context.Context) bool {
	began := time.Now()
	in.hub.AwaitRoom(ctx)
	if news := in.backpressure.note(began, time.Now()); news != "" {
		in.say(news)
	}
	return ctx.Err() == nil
}

func (in *intake) run(ctx context.Context) error {
	for in.awaitRoom(ctx) {
		arrivals, err := in.gather(ctx)
		if err != nil {
			return err
		}
		in.check(arrivals)
		if err := in.store(arrivals); err != nil {
			return fatalError{err}
		}
		if err := in.answer(ctx, arrivals); err != nil {
			return err
		}
	}
	return nil
}

// gather waits a while for one batch, and adds those that are behind it.
func (in *intake) gather(ctx context.Context) (arrivals []arrival, err error) {
	for weight := 0; weight < maxWriteWeight && len(arrivals) < maxWriteBatches; {
		message, err := in.pull(ctx)
		if message == nil {
			return arrivals, err
		}
		a := in.examine(message)
		if arrivals = append(arrivals, a); a.batch != nil {
			weight += data.Weight(a.batch.games)
		}
		if meta, err := message.Metadata(); err == nil && meta.NumPending == 0 {
			break
		}
	}
	return arrivals, nil
}

// pull returns no message and no error if the queue stays empty.
func (in *intake) pull(ctx context.Context) (jetstream.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	message, err := in.consumer.Next(jetstream.FetchContext(ctx))
	if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return nil, nil
	}
	return message, err
}

func (in *intake) examine(message jetstream.Msg) arrival {
	a := arrival{message: message, worker: strings.TrimPrefix(message.Subject(), gamesPrefix)}
	a.Batch, _ = strconv.ParseUint(message.Headers().Get(batchHeader), 10, 64)
	if a.Batch > 0 && in.ledger.Holds(a.worker, a.Batch) {
		return a
	}
	var err error
	if a.batch, err = parseBatch(message.Data()); err != nil {
		in.refuse(&a, err)
	} else if a.Batch == 0 || a.worker != printable(a.worker, maxNameBytes) {
		in.refuse(&a, errors.New("it has no number, or its worker no proper ID"))
	}
	return a
}

// check replays the batches side by side, and leaves only those that are good and new.
func (in *intake) check(arrivals []arrival) {
	faults := make([]error, len(arrivals))
	var checks sync.WaitGroup
	for i, a := range arrivals {
		if a.batch != nil {
			checks.Go(func() { faults[i] = a.batch.check(in.origin, in.gameType) })
		}
	}
	checks.Wait()
	for i, fault := range faults {
		if a := &arrivals[i]; fault != nil {
			a.Stale = a.batch.origin != in.origin
			in.refuse(a, fault)
		} else if slices.ContainsFunc(arrivals[:i], func(e arrival) bool { return e.batch != nil && e.worker == a.worker && e.Batch == a.Batch }) {
			// It has been delivered twice.
			a.batch = nil
		}
	}
}

func (in *intake) refuse(a *arrival, why error) {
	a.batch, a.Refusal = nil, printable(why.Error(), maxRefusalBytes)
	in.say(fmt.Sprintf("Refused batch %d of worker %s: %s.", a.Batch, printable(a.worker, maxNameBytes), a.Refusal))
}

func (in *intake) store(arrivals []arrival) error {
	results := pipeline.Results{ForgoneReuse: in.backpressure.forgoneReuse()}
	var deliveries []rundir.Delivery
	for _, a := range arrivals {
		b := a.batch
		if b == nil {
			continue
		}
		results.Games = append(results.Games, b.games...)
		gateGames := b.gateGames()
		for i, trial := range b.Trials {
			if trial.Learner == in.id {
				results.Pairs = append(results.Pairs, pipeline.Pair{Generation: trial.Generation, Games: [2]*data.Game(gateGames[2*i:])})
			}
		}
		deliveries = append(deliveries, rundir.Delivery{
			ID: a.worker, Name: b.Name, Threads: b.Threads, Batch: a.Batch,
			Games: int64(len(b.games)), Positions: positionsOf(b.games), Seen: time.Now().UTC(),
		})
	}
	if len(deliveries) == 0 {
		return nil
	}
	in.ledger.HeldBack = in.backpressure.held
	results.Promise = func(mark data.Mark) error { return in.ledger.Expect(deliveries, mark) }
	if err := in.hub.Take(results); err != nil {
		return err
	}
	in.ledger.Fulfil()
	return nil
}

// answer frees each worker's place in the queue, and only then lets it send the next batch.
func (in *intake) answer(ctx context.Context, arrivals []arrival) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerTimeout)
	defer cancel()
	for _, a := range arrivals {
		if err := a.message.DoubleAck(ctx); err != nil {
			return err
		}
		text, _ := json.Marshal(a.receipt) // a string and an int cannot fail
		if err := in.conn.Publish(receiptPrefix+a.worker, text); err != nil {
			return err
		}
	}
	return in.conn.FlushWithContext(ctx)
}
