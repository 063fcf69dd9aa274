// Package cluster pools machines for self-play, over NATS JetStream.
//
// A [Learner] puts networks in an object store and the plan, which says what to
// play with them, in a key-value store. A [Worker] follows the plan and sends
// batches of games to a work queue, which holds at most one for each worker.
//
// The queue's own guarantees end at the server, and its memory for duplicates is
// a few minutes. So a worker keeps each batch, and offers it again, until the
// learner's receipt says that it is in the run folder; and the folder's ledger
// says which batches it holds already.
package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"chuhe/configs"
	"chuhe/internal/learn/selfplay"
)

// The variables that hold the secrets.
const (
	TokenVariable = "CHUHE_TOKEN"
	// LearnerTokenVariable is needed only on a server that is not embedded.
	LearnerTokenVariable = "CHUHE_LEARNER_TOKEN"
)

// These names must agree with accounts.conf.
const (
	learnerUser = "chuhe-learner"
	workerUser  = "chuhe-worker"

	// bucket names both the key-value store and the object store.
	bucket  = "chuhe"
	planKey = "plan"
	queue   = "chuhe_games"

	// A worker's ID follows these two.
	gamesPrefix   = "chuhe.games."
	receiptPrefix = "chuhe.news.receipt."

	planNewsSubject    = "chuhe.news.plan"
	getPlanSubject     = "chuhe.get.plan"
	getChunkSubject    = "chuhe.get.chunk"
	learnerPingSubject = "chuhe.learner"
	// chunkRequestSubject is getChunkSubject as the learner's account sees it.
	chunkRequestSubject = "$JS.API.DIRECT.GET.OBJ_" + bucket
)

// protocolVersion is that of plans and batches. Both ends must have the same.
const protocolVersion = 1

// A plan is the learner's orders as the key-value store holds them.
type plan struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	// Learner is new each time that the run is resumed.
	Learner string `json:"learner"`
	// Config is TOML.
	Config string `json:"config"`

	// The setups are sent without their networks. Gate and Candidate are nil between trials.
	SelfPlay  selfplay.Setup  `json:"selfplay"`
	Gate      *selfplay.Setup `json:"gate,omitempty"`
	Champion  objectRef       `json:"champion"`
	Candidate *objectRef      `json:"candidate,omitempty"`
	// Starts is nil unless the run has its own.
	Starts *objectRef `json:"starts,omitempty"`
}

// An objectRef finds a network or a list of starts in the object store.
type objectRef struct {
	SHA256 string `json:"sha256"`
	// Object is the ID under which the store keeps its chunks.
	Object string `json:"object"`
	Chunks uint32 `json:"chunks"`
}

// parsePlan refuses a plan with anything in it that this program does not understand.
func parsePlan(text []byte) (p plan, config configs.Config, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	switch err = decoder.Decode(&p); {
	case p.Version != protocolVersion:
		return p, config, fmt.Errorf("it is in format version %d, not %d", p.Version, protocolVersion)
	case err != nil:
		return p, config, err
	case (p.Gate == nil) != (p.Candidate == nil):
		return p, config, errors.New("it has a gate without a candidate, or a candidate without a gate")
	}
	if config, err = configs.ParseStored([]byte(p.Config)); errors.Is(err, configs.ErrIncomplete) {
		// A plan need not state every key.
		err = nil
	}
	return p, config, err
}
