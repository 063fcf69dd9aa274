package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"chuhe/internal/store/atomicfile"
)

// The files that a learner keeps in its run's cluster folder, so that workers know it again after a restart.
const (
	tokenFile    = "token"
	identityFile = "identity.pem"
)

// keepSecret returns a private file's contents, after making them if it is missing.
func keepSecret(path string, create func() ([]byte, error)) ([]byte, error) {
	secret, err := atomicfile.Read(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	if secret, err = create(); err != nil {
		return nil, err
	}
	return secret, atomicfile.WritePrivate(path, secret)
}

func keepToken(path string) (string, error) {
	text, err := keepSecret(path, func() ([]byte, error) { return []byte(rand.Text() + "\n"), nil })
	token := strings.TrimSpace(string(text))
	if err == nil && token == "" {
		err = fmt.Errorf("%s is empty: delete it to get a new secret", path)
	}
	return token, err
}

func keepIdentity(path string) (tls.Certificate, error) {
	text, err := keepSecret(path, newIdentity)
	if err != nil {
		return tls.Certificate{}, err
	}
	identity, err := tls.X509KeyPair(text, text)
	if err != nil {
		err = fmt.Errorf("%s is damaged (%w): delete it to get a new fingerprint", path, err)
	}
	return identity, err
}

// newIdentity returns a certificate and its key as PEM. Workers check its fingerprint alone, not its name or dates.
func newIdentity() ([]byte, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: learnerUser}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(100, 0, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return nil, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(private)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), err
}

func fingerprintOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
