package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/pipeline"
	"chuhe/nn"
)

// An assignment is a plan with its networks at hand. It never changes.
type assignment struct {
	pipeline.Orders
	origin origin
	trial  trialID
	config configs.Config
	rules  game.Game
}

// A follower keeps a worker's assignment up to date.
//
// It reads the stores message by message, with JetStream's direct get. The
// client's own watch and download would need the right to create consumers.
type follower struct {
	say     func(string)
	current atomic.Pointer[assignment]
	// begun is closed once there is an assignment.
	begun chan struct{}
	// networks holds those of the newest plan, by SHA-256.
	networks map[string]*nn.Network
}

// errAbsent means that the learner has not yet stored a thing, or has replaced it.
var errAbsent = errors.New("not in the store")

func newFollower(say func(string)) *follower {
	return &follower{say: say, begun: make(chan struct{}), networks: map[string]*nn.Network{}}
}

func (f *follower) run(ctx context.Context, conn *nats.Conn) error {
	news := make(chan struct{}, 1)
	_, err := conn.Subscribe(planNewsSubject, func(*nats.Msg) {
		select {
		case news <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return err
	}
	for told := false; ctx.Err() == nil; told = true {
		if err := f.refresh(ctx, conn); err != nil && !errors.Is(err, errAbsent) {
			return err
		}
		if !told && f.current.Load() == nil {
			f.say("Waiting for the learner's first orders.")
		}
		select {
		case <-ctx.Done():
		case <-news:
		case <-time.After(2 * planInterval):
		}
	}
	return nil
}

func (f *follower) refresh(ctx context.Context, conn *nats.Conn) error {
	message, err := directGet(ctx, conn, getPlanSubject, map[string]any{"last_by_subj": "$KV." + bucket + "." + planKey})
	if err != nil {
		return err
	}
	p, config, err := parsePlan(message.Data)
	if err != nil {
		return fatalf("cannot follow the learner's plan, so run one version of Chuhe on both: %w", err)
	}
	a := assignment{Orders: pipeline.Orders{SelfPlay: p.SelfPlay}, config: config}
	if a.rules, err = config.NewGame(); err != nil {
		return fatalError{err}
	}
	a.origin = origin{p.Run, data.Label{Game: a.rules.Name(), Rules: a.rules.Rules()}}
	maps.DeleteFunc(f.networks, func(sum string, _ *nn.Network) bool {
		return sum != p.Champion.SHA256 && (p.Candidate == nil || sum != p.Candidate.SHA256)
	})
	if a.SelfPlay.Champion, err = f.fetch(ctx, conn, p.Champion); err != nil {
		return err
	}
	if p.Gate == nil || f.networks[p.Candidate.SHA256] == nil {
		// A new champion does not wait for the candidate's download.
		f.assign(a)
	}
	if p.Gate != nil {
		if p.Gate.Challenger, err = f.fetch(ctx, conn, *p.Candidate); err != nil {
			return err
		}
		p.Gate.Champion = a.SelfPlay.Champion
		a.Gate, a.trial = p.Gate, trialID{p.Learner, p.Gate.Challenger.Generation}
		f.assign(a)
	}
	return nil
}

func (f *follower) assign(a assignment) {
	before := f.current.Swap(&a)
	if before == nil {
		close(f.begun)
	}
	if before == nil || before.origin != a.origin {
		f.say(fmt.Sprintf("Joined a run of %s, whose champion is generation %d.", a.origin.Game, a.SelfPlay.Champion.Generation))
	}
}

func (f *follower) fetch(ctx context.Context, conn *nats.Conn, mark shelfmark) (*nn.Network, error) {
	if network := f.networks[mark.SHA256]; network != nil {
		return network, nil
	}
	var content []byte
	var sequence uint64
	for range mark.Chunks {
		chunk, err := directGet(ctx, conn, getChunkSubject, map[string]any{"next_by_subj": "$O." + bucket + ".C." + mark.Object, "seq": sequence + 1})
		if err != nil {
			return nil, err
		}
		if sequence, err = strconv.ParseUint(chunk.Header.Get(jetstream.SequenceHeader), 10, 64); err != nil {
			return nil, fmt.Errorf("a network's chunk has no number: %w", err)
		}
		content = append(content, chunk.Data...)
	}
	if fingerprintOf(content) != mark.SHA256 {
		return nil, errors.New("a network arrived damaged")
	}
	network, err := nn.Decode(content)
	if err != nil {
		return nil, fatalf("the learner's network is %w", err)
	}
	f.networks[mark.SHA256] = network
	return network, nil
}

func directGet(ctx context.Context, conn *nats.Conn, subject string, query map[string]any) (*nats.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	text, _ := json.Marshal(query) // strings and ints cannot fail
	message, err := conn.RequestWithContext(ctx, subject, text)
	if errors.Is(err, nats.ErrNoResponders) || err == nil && message.Header.Get("Status") != "" {
		return nil, errAbsent
	}
	return message, err
}
