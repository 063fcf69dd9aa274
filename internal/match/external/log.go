package external

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"chuhe/internal/store/output"
)

// A Log records every line to and from engines. It is safe for concurrent use, and a nil one records nothing.
type Log struct {
	mu     sync.Mutex
	writer io.Writer
	err    error
}

// LogKind knows a log by its first line.
var LogKind = output.Matching("a log of engines' lines", `^\d\d:\d\d:\d\d\.\d{3} .* [<>!] `)

// The ways that a line goes.
const (
	toEngine   = '>'
	fromEngine = '<'
	fromStderr = '!'
)

// NewLog returns a log that writes each line as it passes.
func NewLog(w io.Writer) *Log { return &Log{writer: w} }

// Err returns the first failure to write.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

func (l *Log) record(process string, way byte, text string) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for line := range strings.Lines(text) {
		if l.err == nil {
			_, l.err = fmt.Fprintf(l.writer, "%s %s %c %s\n", time.Now().Format("15:04:05.000"), process, way, strings.TrimRight(line, "\r\n"))
		}
	}
}
