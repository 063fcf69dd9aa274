package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"
)

const (
	connectTimeout = 5 * time.Second
	retryInterval  = 200 * time.Millisecond
	// A link is given up after three pings go unanswered.
	pingInterval = 3 * time.Second
	// transferTimeout is far longer than a chunk or a batch takes on any link that answers its pings.
	transferTimeout = 30 * time.Second
)

// A fatalError is one that connecting again would not mend.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

func fatalf(format string, args ...any) error { return fatalError{fmt.Errorf(format, args...)} }

func isFatal(err error) bool { return errors.As(err, new(fatalError)) }

// A dialer connects to a server as one user.
type dialer struct {
	Address
	user, secret string
	// variable names the secret in messages.
	variable string
	// inProcess is the embedded server, for its own learner.
	inProcess nats.InProcessConnProvider
}

// A session is the use of one connection. Its context ends when that is lost.
type session func(context.Context, *nats.Conn) error

// stayConnected runs one session after another, until ctx ends or an error is fatal. It reports each outage once.
//
// The client's own reconnection is off, so that a session begins the same way
// whatever went before, even a server that has lost its stores.
func (d dialer) stayConnected(ctx context.Context, say func(string), use session) error {
	for down := false; ; sleep(ctx, retryInterval, nil) {
		err := d.once(ctx, func(ctx context.Context, conn *nats.Conn) error {
			if down {
				say(fmt.Sprintf("Connected to %s.", d.Address))
			}
			down = false
			return use(ctx, conn)
		})
		if fatal, ok := errors.AsType[fatalError](err); ok {
			return fatal
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // The error only reflects the cancellation.
		}
		if !down {
			say(fmt.Sprintf("No link to %s (%v). Trying until there is one.", d.Address, err))
		}
		down = true
	}
}

func (d dialer) once(ctx context.Context, use session) error {
	ctx, lose := context.WithCancelCause(ctx)
	defer lose(nil)
	conn, err := d.dial(
		nats.ClosedHandler(func(c *nats.Conn) { lose(cmp.Or(c.LastError(), nats.ErrConnectionClosed)) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				err = fatalf("%s does not give %s the rights in accounts.conf: %w", d.Address, d.user, err)
			}
			lose(err)
		}))
	if err != nil {
		return err
	}
	defer conn.Close()
	err = use(ctx, conn)
	if isFatal(err) {
		return err
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (d dialer) dial(options ...nats.Option) (*nats.Conn, error) {
	options = append(options, nats.UserInfo(d.user, d.secret), nats.NoReconnect(),
		nats.Timeout(connectTimeout), nats.PingInterval(pingInterval), nats.MaxPingsOutstanding(3))
	url := d.text
	if d.inProcess != nil {
		url, options = "", append(options, nats.InProcessServer(d.inProcess))
	} else if !d.plain {
		config, err := d.tlsConfig()
		if err != nil {
			return nil, err
		}
		options = append(options, nats.Secure(config))
	}
	conn, err := nats.Connect(url, options...)
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return nil, fatalf("%s refused the secret in %s", d.Address, d.variable)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return nil, fatalf("%s offers no encryption, so the secret was not sent; only a nats:// URL on loopback may go without", d.Address)
	case unverified:
		return nil, fatalf("cannot verify %s, so the secret was not sent; --fingerprint can name its certificate: %w", d.Address, err)
	}
	return conn, err
}

// tlsConfig says how the server is verified, which is before it gets the secret.
func (d dialer) tlsConfig() (*tls.Config, error) {
	switch {
	case d.fingerprint != "":
		return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(s tls.ConnectionState) error {
			if found := fingerprintOf(s.PeerCertificates[0].Raw); found != d.fingerprint {
				return fatalf("%s is not the learner that --fingerprint names, so the secret was not sent: its certificate is %s", d.Address, found)
			}
			return nil
		}}, nil
	case !d.embedded:
		return &tls.Config{}, nil
	case d.loopback:
		return &tls.Config{InsecureSkipVerify: true}, nil
	}
	return nil, fatalf("%s is not on loopback, so it takes --fingerprint: paste the whole line that the learner printed", d.Address)
}

// together runs the tasks of one connection until one fails. A fatal error never hides behind an earlier one.
func together(ctx context.Context, parts ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	errs := make([]error, len(parts))
	for i, part := range parts {
		group.Go(func() error {
			errs[i] = part(ctx)
			return errs[i]
		})
	}
	first := group.Wait()
	if i := slices.IndexFunc(errs, isFatal); i >= 0 {
		return errs[i]
	}
	return first
}

// sleep ends early if ctx ends or wake yields.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
}
