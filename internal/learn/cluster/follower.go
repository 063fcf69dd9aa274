package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

// An assignment is a plan with its networks at hand. It never changes.
type assignment struct {
	pipeline.Orders
	origin   origin
	trial    trialID
	config   configs.Config
	gameType game.Game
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
	starts   map[objectRef]*starts.List
	// partial outlasts a connection, so that a download goes on where it stopped.
	partial download
}

// A download is the first chunks of an object.
type download struct {
	objectRef
	content []byte
	chunks  uint32
	// sequence is the store's number for the last of them.
	sequence uint64
}

const chunkSubjectPrefix = "$O." + bucket + ".C."

// A chunkQuery asks for an object's first chunk from a number on.
type chunkQuery struct {
	Subject  string `json:"next_by_subj"`
	Sequence uint64 `json:"seq"`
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
		sleep(ctx, 2*planInterval, news)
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
	if a.gameType, err = config.NewGame(); err != nil {
		return fatalError{err}
	}
	a.origin = origin{p.Run, data.Label{Game: a.gameType.Name(), Rules: a.gameType.Rules()}}
	maps.DeleteFunc(f.networks, func(sum string, _ *nn.Network) bool {
		return sum != p.Champion.SHA256 && (p.Candidate == nil || sum != p.Candidate.SHA256)
	})
	if p.Starts != nil {
		if a.SelfPlay.Starts, err = f.fetchStarts(ctx, conn, *p.Starts, a.gameType); err != nil {
			return err
		}
	}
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
		p.Gate.Champion, p.Gate.Starts = a.SelfPlay.Champion, a.SelfPlay.Starts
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

func (f *follower) fetch(ctx context.Context, conn *nats.Conn, mark objectRef) (*nn.Network, error) {
	if network := f.networks[mark.SHA256]; network != nil {
		return network, nil
	}
	content, err := f.download(ctx, conn, mark)
	if err != nil {
		return nil, err
	}
	network, err := nn.Decode(content)
	if err != nil {
		return nil, fatalf("the learner's network is %w", err)
	}
	f.networks[mark.SHA256] = network
	return network, nil
}

func (f *follower) fetchStarts(ctx context.Context, conn *nats.Conn, mark objectRef, g game.Game) (*starts.List, error) {
	if list := f.starts[mark]; list != nil {
		return list, nil
	}
	content, err := f.download(ctx, conn, mark)
	if err != nil {
		return nil, err
	}
	list, err := starts.Decode(content, g)
	if err != nil {
		return nil, fatalf("the learner's list of starts is %w", err)
	}
	f.starts = map[objectRef]*starts.List{mark: list}
	return list, nil
}

func (f *follower) download(ctx context.Context, conn *nats.Conn, mark objectRef) ([]byte, error) {
	d := &f.partial
	if d.objectRef != mark {
		*d = download{objectRef: mark}
	}
	for d.chunks < mark.Chunks {
		chunk, err := directGet(ctx, conn, getChunkSubject, chunkQuery{chunkSubjectPrefix + mark.Object, d.sequence + 1})
		if err != nil {
			return nil, err
		}
		sequence, err := strconv.ParseUint(chunk.Header.Get(jetstream.SequenceHeader), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("a chunk has no number: %w", err)
		}
		d.content, d.chunks, d.sequence = append(d.content, chunk.Data...), d.chunks+1, sequence
	}
	content := d.content
	if *d = (download{}); fingerprintOf(content) != mark.SHA256 {
		return nil, errors.New("a download arrived damaged")
	}
	return content, nil
}

func directGet(ctx context.Context, conn *nats.Conn, subject string, query any) (*nats.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	text, _ := json.Marshal(query) // strings and ints cannot fail
	message, err := conn.RequestWithContext(ctx, subject, text)
	if errors.Is(err, nats.ErrNoResponders) || err == nil && message.Header.Get("Status") != "" {
		return nil, errAbsent
	}
	return message, err
}
