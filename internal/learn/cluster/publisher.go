package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/internal/learn/pipeline"
)

const (
	// networkSlots lets a worker begin fetching a network after a few newer ones are published. One that is being
	// fetched keeps its slot, and then more are added, up to mostSlots.
	networkSlots = 6
	mostSlots    = 32
	// chunkBytes is small enough that a ping behind one chunk is answered in time on a slow link.
	chunkBytes = 64 << 10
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
	// slots is ordered from the least to the most recently used.
	slots []slot

	// requested has the time of the last request for each object in a slot.
	mu        sync.Mutex
	requested map[string]time.Time
}

// A slot is an object's name. Putting something there frees what it held.
type slot struct {
	name string
	// holds is a network or a list of starts.
	holds any
	mark  objectRef
}

func (l *Learner) openPublisher(ctx context.Context, js jetstream.JetStream, hub pipeline.Hub) (_ *publisher, err error) {
	p := &publisher{Learner: l, hub: hub, js: js, requested: map[string]time.Time{}}
	if _, err := js.Conn().Subscribe(chunkRequestSubject, p.noteRequest); err != nil {
		return nil, err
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
		sleep(ctx, planInterval, p.hub.News())
	}
	return nil
}

func (p *publisher) publish(ctx context.Context, orders pipeline.Orders) (err error) {
	next := plan{Version: protocolVersion, Run: p.origin.Run, Learner: p.id, Config: string(p.config.Encode()), SelfPlay: orders.SelfPlay}
	next.SelfPlay.Champion = nil
	if next.Champion, err = p.upload(ctx, orders.SelfPlay.Champion, orders.SelfPlay.Champion.Encode); err != nil {
		return err
	}
	if list := orders.SelfPlay.Starts; list != nil {
		next.Starts = new(objectRef)
		if *next.Starts, err = p.upload(ctx, list, func() ([]byte, error) { return list.Encode(), nil }); err != nil {
			return err
		}
	}
	if orders.Gate != nil {
		next.Gate, next.Candidate = new(*orders.Gate), new(objectRef)
		next.Gate.Champion, next.Gate.Challenger = nil, nil
		if *next.Candidate, err = p.upload(ctx, orders.Gate.Challenger, orders.Gate.Challenger.Encode); err != nil {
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

// upload returns where a thing is, after putting it in a slot if need be.
func (p *publisher) upload(ctx context.Context, thing any, encode func() ([]byte, error)) (objectRef, error) {
	i := slices.IndexFunc(p.slots, func(s slot) bool { return s.holds == thing })
	if i < 0 {
		content, err := encode()
		if err != nil {
			return objectRef{}, fatalError{err}
		}
		i = p.freeSlot()
		meta := jetstream.ObjectMeta{Name: p.slots[i].name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: chunkBytes}}
		info, err := p.networks.Put(ctx, meta, bytes.NewReader(content))
		if err != nil {
			return objectRef{}, err
		}
		p.mu.Lock()
		delete(p.requested, p.slots[i].mark.Object)
		p.requested[info.NUID] = time.Time{}
		p.mu.Unlock()
		p.slots[i].holds, p.slots[i].mark = thing, objectRef{fingerprintOf(content), info.NUID, info.Chunks}
	}
	s := p.slots[i]
	p.slots = append(slices.Delete(p.slots, i, i+1), s)
	return s.mark, nil
}

// freeSlot returns the least recently used slot that no worker is fetching from, or a new one.
func (p *publisher) freeSlot() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.slots[:max(len(p.slots)+1-networkSlots, 0)]
	i := slices.IndexFunc(old, func(s slot) bool { return time.Since(p.requested[s.mark.Object]) > transferTimeout })
	if i < 0 && len(p.slots) < mostSlots {
		p.slots = append(p.slots, slot{name: fmt.Sprint("network-", len(p.slots))})
		return len(p.slots) - 1
	}
	return max(i, 0)
}

// noteRequest overhears a worker's request for a chunk, which the server answers.
func (p *publisher) noteRequest(message *nats.Msg) {
	var query chunkQuery
	_ = json.Unmarshal(message.Data, &query)
	object := strings.TrimPrefix(query.Subject, chunkSubjectPrefix)
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, held := p.requested[object]; held {
		p.requested[object] = time.Now()
	}
}
