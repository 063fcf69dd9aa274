package arena

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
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

// A process is a running engine, seen as lines in and lines out.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	lines         *bufio.Scanner
	stderr        tail
	killGroup     func()
	// exited closes once the engine has ended and its group has been killed.
	exited chan struct{}
}

func startProcess(argv []string) (*process, error) {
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
// the last. An error is a *forfeit, of kind hang if ctx ended, and the process is gone.
func (p *process) ask(ctx context.Context, read func(line string) (done bool), commands ...string) error {
	// Killing the engine is what ends a blocked read or write.
	cancelKill := context.AfterFunc(ctx, p.kill)
	err := p.exchange(read, commands)
	if !cancelKill() {
		last, _, _ := strings.Cut(commands[len(commands)-1], " ")
		err = &forfeit{Hang, fmt.Sprintf("no answer to %q", last)}
	}
	if err != nil {
		p.kill()
	}
	return err
}

func (p *process) exchange(read func(line string) bool, commands []string) error {
	if _, err := io.WriteString(p.stdin, strings.Join(commands, "\n")+"\n"); err != nil {
		return p.crashed()
	}
	for size := 0; p.lines.Scan(); {
		if read(strings.TrimSpace(p.lines.Text())) {
			return nil
		}
		if size += len(p.lines.Bytes()) + 1; size > maxAnswerBytes {
			return &forfeit{Flood, fmt.Sprintf("over %d MiB of output in one answer", maxAnswerBytes>>20)}
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return &forfeit{Flood, fmt.Sprintf("a line of over %d KiB", maxLineBytes>>10)}
	}
	return p.crashed()
}

// crashed describes the end of an engine whose pipe has closed.
func (p *process) crashed() error {
	if !p.endsSoon() {
		return &forfeit{Crash, "it closed its input or output"}
	}
	detail := p.cmd.ProcessState.String()
	if words := p.stderr.lastLine(); words != "" {
		detail += fmt.Sprintf(", after writing %.200q", words)
	}
	return &forfeit{Crash, detail}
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
		_, _ = io.WriteString(p.stdin, quit+"\n")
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
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 1 << 10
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
