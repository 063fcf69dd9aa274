package cluster

import (
	"cmp"
	"crypto/tls"
	_ "embed"
	"fmt"
	"regexp"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"chuhe/internal/store/rundir"
)

//go:embed accounts.conf
var accounts string

var accountsVariable = regexp.MustCompile(`\$CHUHE_\w+`)

// handshakeSeconds is generous, because training keeps every core busy.
const handshakeSeconds = 10

// startServer starts the embedded server, with its files in folder. passwords has one for each user.
func startServer(address Address, folder string, identity tls.Certificate, passwords map[string]string) (*server.Server, error) {
	options := &server.Options{}
	// The passwords are set afterwards, so that no parser sees them or can quote them.
	if err := options.ProcessConfigString(accountsVariable.ReplaceAllString(accounts, "unset")); err != nil {
		return nil, err
	}
	for _, user := range options.Users {
		user.Password = passwords[user.Username]
	}
	options.Host, options.Port = address.host, cmp.Or(address.port, server.RANDOM_PORT)
	options.JetStream, options.StoreDir, options.NoSigs = true, folder, true
	options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{identity}, MinVersion: tls.VersionTLS13}
	options.TLSTimeout, options.AuthTimeout = handshakeSeconds, handshakeSeconds
	options.MaxConn, options.WriteDeadline = rundir.MaxWorkers, transferTimeout
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	failure := make(failureLog, 1)
	s.SetLogger(failure, false, false)
	s.Start()
	for len(failure) == 0 {
		if s.ReadyForConnections(100 * time.Millisecond) {
			return s, nil
		}
	}
	s.Shutdown()
	return nil, <-failure
}

// A failureLog keeps the server's first fatal error, which it reports in no other way, and drops the rest of its log.
type failureLog chan error

func (l failureLog) Fatalf(format string, args ...any) {
	select {
	case l <- fmt.Errorf(format, args...):
	default:
	}
}

func (failureLog) Errorf(string, ...any)  {}
func (failureLog) Warnf(string, ...any)   {}
func (failureLog) Noticef(string, ...any) {}
func (failureLog) Debugf(string, ...any)  {}
func (failureLog) Tracef(string, ...any)  {}
