package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"chuhe/internal/pipeline"
	"chuhe/nn"
)

const (
	// shelfSlots lets a slow worker finish fetching a network that a few newer have followed.
	shelfSlots = 6
	chunkBytes = 512 << 10
	// planInterval is how often both ends look at the plan without being told of news.
	planInterval = time.Second
)

// A publisher keeps the stores up to date with a hub's orders. They are in memory, since the run folder can fill them again.
type publisher struct {
	*Learner
	hub      pipeline.Hub
	js       jetstream.JetStream
	plans    jetstream.KeyValue
	networks jetstream.ObjectStore
	// shelf ends with the slot last used.
	shelf []slot
}

// A slot is an object's name. Putting a network there frees the one before it.
type slot struct {
	name    string
	network *nn.Network
	mark    shelfmark
}

func (l *Learner) openPublisher(ctx context.Context, js jetstream.JetStream, hub pipeline.Hub) (_ *publisher, err error) {
	p := &publisher{Learner: l, hub: hub, js: js}
	for i := range shelfSlots {
		p.shelf = append(p.shelf, slot{name: fmt.Sprint("network-", i)})
	}
	if p.plans, err = js.CreateOrUpdateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: bucket, Storage: jetstream.MemoryStorage}); err != nil {
		return nil, err
	}
	// This drops what an upload that was cut short has left. Most often there is no store to delete.
	_ = js.DeleteObjectStore(ctx, bucket)
	p.networks, err = js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, Storage: jetstream.MemoryStorage})
	return p, err
}

func (p *publisher) run(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := p.publish(ctx, p.hub.Orders()); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-p.hub.News():
		case <-time.After(planInterval):
		}
	}
	return nil
}

func (p *publisher) publish(ctx context.Context, orders pipeline.Orders) (err error) {
	next := plan{Version: protocolVersion, Run: p.origin.Run, Learner: p.id, Config: string(p.config.Encode()), SelfPlay: orders.SelfPlay}
	next.SelfPlay.Champion = nil
	if next.Champion, err = p.shelve(ctx, orders.SelfPlay.Champion); err != nil {
		return err
	}
	if orders.Gate != nil {
		next.Gate, next.Candidate = new(*orders.Gate), new(shelfmark)
		next.Gate.Champion, next.Gate.Challenger = nil, nil
		if *next.Candidate, err = p.shelve(ctx, orders.Gate.Challenger); err != nil {
			return err
		}
	}
	text, err := json.Marshal(next)
	if err != nil {
		return fatalError{err}
	}
	if _, err := p.plans.Put(ctx, planKey, text); err != nil {
		return err
	}
	return p.js.Conn().Publish(planNewsSubject, nil)
}

// shelve returns where a network is, after putting it in the longest unused slot if need be.
func (p *publisher) shelve(ctx context.Context, network *nn.Network) (shelfmark, error) {
	i := max(slices.IndexFunc(p.shelf, func(s slot) bool { return s.network == network }), 0)
	s := p.shelf[i]
	if s.network != network {
		content, err := network.Encode()
		if err != nil {
			return shelfmark{}, fatalError{err}
		}
		meta := jetstream.ObjectMeta{Name: s.name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: chunkBytes}}
		info, err := p.networks.Put(ctx, meta, bytes.NewReader(content))
		if err != nil {
			return shelfmark{}, err
		}
		s.network, s.mark = network, shelfmark{fingerprintOf(content), info.NUID, info.Chunks}
	}
	p.shelf = append(slices.Delete(p.shelf, i, i+1), s)
	return s.mark, nil
}
