package cluster

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// An Address is where a learner and its workers meet: the learner's embedded
// server as HOST:PORT, or the user's own servers as URLs.
type Address struct {
	text string
	// embedded is false for URLs, which leave host and port unused.
	embedded bool
	host     string
	port     int
	// loopback means that nothing leaves this machine, and plain that nothing asks for TLS.
	loopback, plain bool
	// fingerprint is the SHA-256 of the server's certificate in hex, or "".
	fingerprint string
}

// ParseAddress reads HOST:PORT, or nats:// and tls:// URLs with commas between them. The fingerprint may be "".
func ParseAddress(text, fingerprint string) (Address, error) {
	if strings.Contains(text, "@") {
		// The text is not quoted, since it may hold a password.
		return Address{}, fmt.Errorf("an address takes no user or password: the secret goes in %s", TokenVariable)
	}
	a := Address{text: text, embedded: !strings.Contains(text, "://"), loopback: true}
	a.fingerprint = strings.ToLower(strings.ReplaceAll(fingerprint, ":", ""))
	if sum, err := hex.DecodeString(a.fingerprint); fingerprint != "" && (err != nil || len(sum) != sha256.Size) {
		return Address{}, errors.New("the fingerprint is not 64 hexadecimal digits: paste the whole line that the learner printed")
	}
	if a.embedded {
		return a, a.readHost(text)
	}
	a.plain = fingerprint == ""
	for url := range strings.SplitSeq(text, ",") {
		scheme, hostPort, _ := strings.Cut(url, "://")
		if scheme != "nats" && scheme != "tls" {
			return Address{}, fmt.Errorf("%.80q does not begin with nats:// or tls://", url)
		}
		if err := a.readHost(strings.TrimSuffix(hostPort, "/")); err != nil {
			return Address{}, err
		}
		a.plain = a.plain && a.loopback && scheme == "nats"
	}
	return a, nil
}

func (a *Address) readHost(hostPort string) error {
	host, portText, err := net.SplitHostPort(hostPort)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil || strings.ContainsAny(host, " ,/?#") {
		return fmt.Errorf("%.80q is not HOST:PORT, such as 192.168.1.10:4222", hostPort)
	}
	ip, _ := netip.ParseAddr(host)
	a.host, a.port, a.loopback = host, int(port), a.loopback && (ip.IsLoopback() || host == "localhost")
	return nil
}

func (a Address) String() string { return a.text }

// reachableHost returns a name by which others can reach a server that listens on host.
func reachableHost(host string) string {
	if ip, _ := netip.ParseAddr(host); host != "" && !ip.IsUnspecified() {
		return host
	}
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() && network.IP.To4() != nil {
			return network.IP.String()
		}
	}
	return machineName()
}
