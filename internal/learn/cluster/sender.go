package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// resendInterval is how long a receipt may take before the batch is offered
	// again, in case the server or the learner has lost one of the two.
	resendInterval = 3 * time.Second
	// tooLargeCode is the server's error for a message over a stream's limit.
	tooLargeCode jetstream.ErrorCode = 10054
)

// A sender takes one worker's batches to the learner.
type sender struct {
	worker   string
	js       jetstream.JetStream
	receipts *nats.Subscription
	// sending is how long the last offer took.
	sending time.Duration
}

func newSender(conn *nats.Conn, worker string) (*sender, error) {
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(transferTimeout))
	if err != nil {
		return nil, err
	}
	receipts, err := conn.SubscribeSync(receiptPrefix + worker)
	return &sender{worker: worker, js: js, receipts: receipts}, err
}

// deliver offers a batch until it has a receipt.
func (c *sender) deliver(ctx context.Context, number uint64, content []byte) (receipt, error) {
	for pause := retryInterval / 4; ctx.Err() == nil; pause = min(2*pause, resendInterval) {
		err := c.offer(ctx, number, content)
		if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.ErrorCode == tooLargeCode || errors.Is(err, nats.ErrMaxPayload) {
			return receipt{Batch: number, Refusal: fmt.Sprintf("its %d bytes are over the server's limit", len(content))}, nil
		}
		// After any other error the queue is not ready, is full, or has the batch already.
		if err == nil {
			pause = resendInterval
		}
		if r, err := c.awaitReceipt(ctx, number, pause); !errors.Is(err, context.DeadlineExceeded) {
			return r, err
		}
	}
	return receipt{}, ctx.Err()
}

// offer returns nil if the queue has taken the batch, which is not yet to say that it is stored.
func (c *sender) offer(ctx context.Context, number uint64, content []byte) error {
	header := nats.Header{batchHeader: {strconv.FormatUint(number, 10)}}
	defer func(began time.Time) { c.sending = time.Since(began) }(time.Now())
	_, err := c.js.PublishMsg(ctx, &nats.Msg{Subject: gamesPrefix + c.worker, Header: header, Data: content})
	return err
}

func (c *sender) awaitReceipt(ctx context.Context, number uint64, patience time.Duration) (receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		message, err := c.receipts.NextMsgWithContext(ctx)
		if err != nil {
			return receipt{}, err
		}
		// A batch that was sent twice has two receipts.
		var r receipt
		if json.Unmarshal(message.Data, &r) == nil && r.Batch == number {
			return r, nil
		}
	}
}
