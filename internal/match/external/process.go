package external

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// An engine floods if one line, or one whole answer, is longer than these.
	maxLineBytes   = 256 << 10
	maxAnswerBytes = 16 << 20
	// quitGrace is how long an engine is given to end by itself.
	quitGrace = 500 * time.Millisecond
	// drainGrace is how long an ended engine's pipes may be held open by its children.
	drainGrace = 50 * time.Millisecond
)

// processCount numbers the processes in a log.
var processCount atomic.Int64

// A process is a running engine, seen as lines in and lines out.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	lines         *bufio.Scanner
	stderr        tail
	killGroup     func()
	// exited closes once the engine has ended and its group has been killed.
	exited chan struct{}
	// scanning yields the result of a read that is still under way, and is otherwise nil.
	scanning <-chan bool
	// said holds the last lines of the answer under way.
	said []string
	// unsent commands go out ahead of the next.
	unsent []string
	record func(way byte, text string)
}

// keptLines is enough for an engine's last complaint.
const keptLines = 6

// startProcess returns a crash as its error.
func (e *Engine) startProcess() (*process, error) {
	p, err := spawn(e.argv, e.config.Dir, e.config.Log)
	if err != nil {
		return nil, &Forfeit{Fault: Crash, Detail: err.Error()}
	}
	return p, nil
}

func spawn(argv []string, dir string, log *Log) (*process, error) {
	engineIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer engineIn.Close()
	stdout, engineOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer engineOut.Close()

	p := &process{cmd: exec.Command(argv[0], argv[1:]...), stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	name := fmt.Sprintf("%s#%d", filepath.Base(argv[0]), processCount.Add(1))
	p.record = func(way byte, text string) { log.record(name, way, text) }
	p.cmd.Dir, p.stderr.record = dir, p.record
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = engineIn, engineOut, &p.stderr, drainGrace
	g, err := startInGroup(p.cmd)
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	p.killGroup = sync.OnceFunc(g.kill)
	p.lines = bufio.NewScanner(stdout)
	p.lines.Buffer(make([]byte, 16<<10), maxLineBytes)
	go func() {
		_ = p.cmd.Wait()
		p.killGroup()
		close(p.exited)
	}()
	return p, nil
}

// ask sends commands and hands each line of the answer to read until it reports
// the last. An error is a *Forfeit, of kind hang if ctx ended, and the process is gone.
func (p *process) ask(ctx context.Context, read func(line string) (done bool), commands ...string) error {
	return p.askUntil(ctx, nil, read, commands...)
}

// askUntil is ask for an answer that may have no last line. It also ends, with no error, when enough yields.
func (p *process) askUntil(ctx context.Context, enough <-chan time.Time, read func(line string) (done bool), commands ...string) error {
	// Killing the engine is what ends a blocked read or write.
	cancelKill := context.AfterFunc(ctx, p.kill)
	err := p.exchange(enough, read, commands)
	if !cancelKill() {
		last, _, _ := strings.Cut(commands[len(commands)-1], " ")
		err = forfeitf(Hang, "no answer to %q", last)
	}
	if err != nil {
		p.kill()
	}
	return err
}

// sync is ask for an answer that ends with a certain line. An engine that complains of a position or a move on the way forfeits.
func (p *process) sync(ctx context.Context, last string, commands ...string) error {
	var complaint string
	err := p.ask(ctx, func(line string) bool {
		if complains(line) {
			complaint = line
		}
		return line == last || complaint != ""
	}, commands...)
	if err == nil && complaint != "" {
		return forfeitf(IllegalMove, "it did not take the game: %.200q", complaint)
	}
	return err
}

func (p *process) exchange(enough <-chan time.Time, read func(line string) bool, commands []string) error {
	p.said = p.said[:0]
	if p.write(commands...) != nil {
		// What it wrote before it went may say why.
		read = func(string) bool { return false }
		_ = p.stdout.SetReadDeadline(time.Now().Add(quitGrace))
	}
	for size := 0; ; {
		if scanned, gaveUp := p.scan(enough); gaveUp {
			return nil
		} else if !scanned {
			break
		}
		line := strings.TrimSpace(p.lines.Text())
		p.record(fromEngine, p.lines.Text()+"\n")
		if line != "" {
			p.said = append(slices.Delete(p.said, 0, len(p.said)/keptLines), line)
		}
		if read(line) {
			return nil
		}
		if size += len(p.lines.Bytes()) + 1; size > maxAnswerBytes {
			return forfeitf(Flood, "over %d MiB of output in one answer", maxAnswerBytes>>20)
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return forfeitf(Flood, "a line of over %d KiB", maxLineBytes>>10)
	}
	return p.crashed()
}

// scan waits for the next line, or until enough yields. A wait that was given up goes on in the next call,
// since a pipe has no deadline on Windows.
func (p *process) scan(enough <-chan time.Time) (scanned, gaveUp bool) {
	if p.scanning == nil {
		if enough == nil {
			return p.lines.Scan(), false
		}
		result := make(chan bool, 1)
		go func() { result <- p.lines.Scan() }()
		p.scanning = result
	}
	select {
	case scanned = <-p.scanning:
		p.scanning = nil
		return scanned, false
	case <-enough:
		return false, true
	}
}

func (p *process) write(commands ...string) error {
	text := strings.Join(append(p.unsent, commands...), "\n") + "\n"
	p.unsent = nil
	p.record(toEngine, text)
	_, err := io.WriteString(p.stdin, text)
	return err
}

// crashed describes the end of an engine whose pipe has closed.
func (p *process) crashed() error {
	if !p.endsSoon() {
		return forfeitf(Crash, "it closed its input or output")
	}
	detail := p.cmd.ProcessState.String()
	if words := p.stderr.lastLine(); words != "" {
		p.said = append(p.said, words)
	}
	if len(p.said) > 0 {
		detail += fmt.Sprintf(", after writing %.200q", p.said[len(p.said)-1])
	}
	return &Forfeit{Fault: Crash, Detail: detail, said: p.said}
}

func (p *process) endsSoon() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(quitGrace):
		return false
	}
}

// end kills the engine, if there is one. Unless that is to be at once, it first
// sends the command to quit and lets the engine end by itself.
func (p *process) end(atOnce bool, quit string) {
	if p == nil {
		return
	}
	if !atOnce {
		_ = p.stdin.SetWriteDeadline(time.Now().Add(quitGrace))
		_ = p.write(quit)
		_ = p.stdin.Close()
		p.endsSoon()
	}
	p.kill()
}

// kill ends the engine and its children. It may be called again, and from any goroutine.
func (p *process) kill() {
	p.killGroup()
	_ = p.cmd.Process.Kill() // in case it has left its group
	<-p.exited
	_ = p.stdin.Close()
	_ = p.stdout.Close()
}

// A tail keeps the end of what is written to it.
type tail struct {
	text   []byte
	record func(way byte, text string)
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 1 << 10
	t.record(fromStderr, string(data))
	t.text = append(t.text, data...)
	if extra := len(t.text) - kept; extra > 0 {
		t.text = append(t.text[:0], t.text[extra:]...)
	}
	return len(data), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(t.text))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
