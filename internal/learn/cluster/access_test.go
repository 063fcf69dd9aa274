package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/internal/testing/errtest"
)

func TestJoiningTakesTheSecretAndTheRightLearner(t *testing.T) {
	owner := newRun(t)
	l, _ := serve(t, owner, newHub(t, owner))
	join := func(fingerprint, token string) error {
		address, err := ParseAddress(l.Invitation.Address, fingerprint)
		Check(t, err)
		return begin(t, newTestWorker(t, address, token, 1).Work).wait()
	}
	errtest.Want(t, join(l.Invitation.Fingerprint, "guess"), "refused the secret in CHUHE_TOKEN")
	errtest.Want(t, join(strings.Repeat("0", 64), testToken), "is not the learner that --fingerprint names")
	_, err := NewWorker(WorkerOptions{Address: l.address(t)})
	errtest.Want(t, err, "CHUHE_TOKEN is not set")
	_, err = dialer{Address: l.address(t), user: learnerUser, secret: testToken}.dial()
	errtest.Want(t, err, "refused the secret")
	// Only loopback may go without a fingerprint.
	Check(t, join("", testToken))
	elsewhere := l.address(t)
	elsewhere.loopback, elsewhere.fingerprint = false, ""
	errtest.Want(t, begin(t, newTestWorker(t, elsewhere, testToken, 1).Work).wait(), "takes --fingerprint")
	asURL, err := ParseAddress("tls://"+l.Invitation.Address, "")
	Check(t, err)
	errtest.Want(t, begin(t, newTestWorker(t, asURL, testToken, 1).Work).wait(), "cannot verify")
	wantStored(t, owner, 1)
}

func TestLearnerKeepsItsSecretsPrivateAndForGood(t *testing.T) {
	owner := newRun(t)
	first := listenAt(t, owner, "127.0.0.1:0", "")
	_, err := Listen(newRun(t), LearnerOptions{Address: first.address(t)})
	errtest.Want(t, err, "cannot listen at "+first.Invitation.Address)
	token, err := keepToken(first.Invitation.TokenPath)
	Check(t, err)
	first.Close()

	second := listenAt(t, owner, "127.0.0.1:0", "")
	conn, err := dialer{Address: second.address(t), user: workerUser, secret: token}.dial()
	Check(t, err)
	conn.Close()
	if second.Invitation.Fingerprint != first.Invitation.Fingerprint || len(token) < 26 {
		t.Errorf("went from %+v to %+v, with a secret of %d letters, want the same fingerprint and at least 26 letters", first.Invitation, second.Invitation, len(token))
	}
	for _, name := range []string{tokenFile, identityFile} {
		if info, err := os.Stat(filepath.Join(owner.ClusterPath(), name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: got %v, %v, want a file that only its owner can read", name, info, err)
		}
	}
}

func TestWorkerCannotWriteToTheStores(t *testing.T) {
	owner := newRun(t)
	l, _ := serve(t, owner, newHub(t, owner))
	denials := make(chan error, 16)
	conn := l.connect(t, nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { denials <- err }))
	f := newFollower(func(string) {})
	Await(t, "the plan", func() bool { return f.refresh(t.Context(), conn) == nil })

	home, err := l.dialer.dial()
	Check(t, err)
	defer home.Close()
	js, err := jetstream.New(home)
	Check(t, err)
	written := func() uint64 {
		stream, err := js.Stream(t.Context(), "OBJ_"+bucket)
		Check(t, err)
		return stream.CachedInfo().State.LastSeq
	}
	before := written()
	for _, subject := range []string{
		"$KV.chuhe.plan", "$O.chuhe.C.x", "$O.chuhe.M.x", "$JS.API.STREAM.DELETE.KV_chuhe", "$JS.API.STREAM.PURGE." + queue,
		"$JS.API.CONSUMER.CREATE.OBJ_chuhe", "$JS.API.CONSUMER.MSG.NEXT." + queue + "." + consumerName, receiptPrefix + "A", planNewsSubject,
	} {
		Check(t, conn.Publish(subject, []byte("{}")))
		if err := <-denials; !errors.Is(err, nats.ErrPermissionViolation) {
			t.Errorf("%s: got %v, want %v", subject, err, nats.ErrPermissionViolation)
		}
	}
	// Nor does an answer that is addressed to a store get there.
	_ = conn.PublishRequest(getPlanSubject, "$O.chuhe.C.x", []byte(`{"last_by_subj":"$KV.chuhe.plan"}`))
	Check(t, f.refresh(t.Context(), conn))
	if after := written(); after != before {
		t.Errorf("the object store went from %d messages to %d, want no change", before, after)
	}
}

func TestSecondLearnerOnOneAccountIsRefused(t *testing.T) {
	owner := newRun(t)
	l, _ := serve(t, owner, newHub(t, owner))
	conn := l.connect(t)
	Await(t, "the plan", func() bool { return newFollower(func(string) {}).refresh(t.Context(), conn) == nil })
	errtest.Want(t, l.dialer.once(t.Context(), l.claim), "has a learner already")
}
