package engine

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"
)

// maxLine has room for a game of 200,000 plies.
const maxLine = 1 << 20

var errLongLine = errors.New("a line of more than a megabyte was passed over")

// A line is one line of input, or only its beginning if it is tooLong.
type line struct {
	text    string
	tooLong bool
	err     error
	arrived time.Time
}

// linesAhead is how many lines are read before they are obeyed, so that each is timed as it arrives.
const linesAhead = 64

// readLines sends the lines of in on a channel, which it closes at their end.
func readLines(ctx context.Context, in io.Reader) <-chan line {
	lines := make(chan line, linesAhead)
	go func() {
		defer close(lines)
		reader := bufio.NewReaderSize(in, maxLine)
		for {
			text, more, err := reader.ReadLine()
			if errors.Is(err, io.EOF) {
				return
			}
			l := line{text: string(text), tooLong: more, err: err, arrived: time.Now()}
			for more && err == nil {
				_, more, err = reader.ReadLine()
			}
			select {
			case lines <- l:
			case <-ctx.Done():
				return
			}
			if l.err != nil {
				return
			}
		}
	}()
	return lines
}

// An output writes whole lines for any number of goroutines.
type output struct {
	mutex  sync.Mutex
	writer io.Writer
	// failed is called at the first error, as there is then no one to play for.
	failed func()
	err    error
}

func (o *output) send(lines ...string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.err != nil || len(lines) == 0 {
		return
	}
	if _, o.err = io.WriteString(o.writer, strings.Join(lines, "\n")+"\n"); o.err != nil {
		o.failed()
	}
}
