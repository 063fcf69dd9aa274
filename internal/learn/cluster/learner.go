package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/rundir"
)

// learnerPingTimeout is the wait for a learner that the server still lists, but that may be dead.
const learnerPingTimeout = 2 * time.Second

// LearnerOptions say where a learner meets its workers.
type LearnerOptions struct {
	Address Address
	// Token is the workers' secret for the embedded server. If it is "", the run folder keeps one.
	Token string
	// LearnerToken is the learner's own secret for any other server.
	LearnerToken string
	// Say shows a line to the user. Any thread may call it.
	Say func(string)
}

// An Invitation is what a worker needs in order to join.
type Invitation struct {
	Address, Fingerprint string
	// TokenPath is the file that holds the secret, or "" if the user chose it.
	TokenPath string
}

// A Learner is a run's end of a cluster. It is a [pipeline.Pool].
type Learner struct {
	Invitation Invitation

	dialer       dialer
	server       *server.Server // nil unless embedded
	say          func(string)
	id           string
	origin       origin
	config       configs.Config
	gameType     game.Game
	ledger       *rundir.Ledger
	backpressure backpressure
}

// Listen opens a run to workers. They get no orders before Serve.
func Listen(owner *rundir.Owner, options LearnerOptions) (_ *Learner, err error) {
	l := &Learner{say: options.Say, id: rand.Text(), config: owner.Config}
	l.dialer = dialer{Address: options.Address, user: learnerUser, secret: options.LearnerToken, variable: LearnerTokenVariable}
	if l.gameType, err = l.config.NewGame(); err != nil {
		return nil, err
	}
	if l.ledger, err = owner.Ledger(); err != nil {
		return nil, err
	}
	l.ledger.HeldBack = false
	if err := l.ledger.Save(); err != nil {
		return nil, err
	}
	l.origin = origin{l.ledger.Run, data.Label{Game: l.gameType.Name(), Rules: l.gameType.Rules()}}
	if options.Address.embedded {
		err = l.embed(owner.ClusterPath(), options.Token)
	} else {
		err = l.tryServer()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen at %s: %w", options.Address, err)
	}
	return l, nil
}

func (l *Learner) embed(folder, token string) (err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if token == "" {
		l.Invitation.TokenPath = filepath.Join(folder, tokenFile)
		if token, err = keepToken(l.Invitation.TokenPath); err != nil {
			return err
		}
	}
	identity, err := keepIdentity(filepath.Join(folder, identityFile))
	if err != nil {
		return err
	}
	// This secret never leaves the process.
	l.dialer.secret = rand.Text()
	if l.server, err = startServer(l.dialer.Address, folder, identity, map[string]string{workerUser: token, learnerUser: l.dialer.secret}); err != nil {
		return err
	}
	l.dialer.inProcess = l.server
	l.Invitation.Address = net.JoinHostPort(reachableHost(l.dialer.host), strconv.Itoa(l.server.Addr().(*net.TCPAddr).Port))
	l.Invitation.Fingerprint = fingerprintOf(identity.Certificate[0])
	return nil
}

// tryServer makes a wrong address or setup fail now. Later outages are waited out.
func (l *Learner) tryServer() error {
	if l.dialer.secret == "" {
		return fmt.Errorf("%s is not set: it must hold the password of the server's user %s", LearnerTokenVariable, learnerUser)
	}
	l.Invitation = Invitation{Address: l.dialer.text, Fingerprint: l.dialer.fingerprint}
	return l.dialer.once(context.Background(), func(ctx context.Context, conn *nats.Conn) error {
		js, err := jetstream.New(conn)
		if err == nil {
			_, err = js.AccountInfo(ctx)
		}
		return err
	})
}

// Close stops the embedded server.
func (l *Learner) Close() {
	if l.server != nil {
		l.server.Shutdown()
		l.server.WaitForShutdown()
	}
}

// Serve sends out the hub's orders and takes in games, until ctx ends.
func (l *Learner) Serve(ctx context.Context, hub pipeline.Hub) error {
	return l.dialer.stayConnected(ctx, l.say, func(ctx context.Context, conn *nats.Conn) error {
		if err := l.claim(ctx, conn); err != nil {
			return err
		}
		js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(transferTimeout))
		if err != nil {
			return err
		}
		intake, err := l.openIntake(ctx, js, hub)
		if err != nil {
			return err
		}
		publisher, err := l.openPublisher(ctx, js, hub)
		if err != nil {
			return err
		}
		return together(ctx, publisher.run, intake.run)
	})
}

// claim makes sure that no other learner uses the account, since each would take the other's games.
func (l *Learner) claim(ctx context.Context, conn *nats.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, learnerPingTimeout)
	defer cancel()
	if answer, err := conn.RequestWithContext(ctx, learnerPingSubject, nil); err == nil {
		return fatalf("%s has a learner already, on %s: each run needs accounts of its own", l.dialer.Address, printable(string(answer.Data), maxNameBytes))
	}
	_, err := conn.Subscribe(learnerPingSubject, func(m *nats.Msg) { _ = m.Respond([]byte(machineName())) })
	return err
}

func machineName() string {
	name, err := os.Hostname()
	if err != nil {
		return "localhost"
	}
	return name
}
