package cli

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"runtime/pprof"

	"chuhe/internal/store/output"
)

// maxProfileBytes is far above the size of any run's profile, which grows with the code and not with the time.
const maxProfileBytes = 64 << 20

// profileKind looks for the units in a profile's table of strings, where each follows its field's tag and its length.
var profileKind = output.Kind{Name: "a CPU profile", Recognise: func(file *bufio.Reader) bool {
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	content, _ := io.ReadAll(io.LimitReader(unpacked, maxProfileBytes))
	return bytes.Contains(content, []byte("\x32\x03cpu\x32\x0bnanoseconds"))
}}

// A profileFile is where a CPU profile goes. With no path, none is taken.
type profileFile struct {
	path  string
	guard output.Guard
}

func (p profileFile) check() error {
	if p.path == "" {
		return nil
	}
	return p.guard.Check(p.path, profileKind)
}

// start begins the profile, which stop writes.
func (p profileFile) start() (stop func() error, err error) {
	if err := p.check(); err != nil || p.path == "" {
		return func() error { return nil }, err
	}
	var profile bytes.Buffer
	return func() error {
		pprof.StopCPUProfile()
		return p.guard.Replace(p.path, profileKind, output.Bytes(profile.Bytes()))
	}, pprof.StartCPUProfile(&profile)
}
