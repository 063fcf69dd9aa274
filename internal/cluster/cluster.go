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

	planNewsSubject = "chuhe.news.plan"
	getPlanSubject  = "chuhe.get.plan"
	getChunkSubject = "chuhe.get.chunk"
	rollCallSubject = "chuhe.learner"
)

// protocolVersion is that of plans and batches. Both ends must have the same.
const protocolVersion = 1
