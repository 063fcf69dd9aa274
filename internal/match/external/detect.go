package external

import (
	"context"
	"fmt"
	"strings"
	"time"

	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// cecpDelay is the head start of UCI and UCCI, which are preferred.
const cecpDelay = time.Second

// detectDialect finds out whether an engine speaks UCI, UCCI or CECP. Each greeting has a
// process of its own, as many engines keep to the protocol of their first, or exit at another's.
func (e *Engine) detectDialect(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var cecp protocol.Dialect
	triedCECP := make(chan struct{})
	others, answered := context.WithCancel(ctx)
	defer answered()
	go func() {
		defer close(triedCECP)
		select {
		case <-others.Done():
		case <-time.After(cecpDelay):
		}
		if ctx.Err() == nil && e.config.Game.Name() == xiangqi.Name {
			if cecp, _ = e.greet(ctx, "xboard", "protover 2"); cecp != "" {
				answered()
			}
		}
	}()
	// Both at once, so that an engine which ignores one need not be waited for.
	dialect, err := e.greet(others, "uci", "ucci")
	if faultOf(err) == Crash {
		dialect, err = e.greet(others, "ucci")
	}
	if err == nil {
		cancel()
	}
	answered()
	if <-triedCECP; err != nil {
		dialect = cecp
	}
	if e.config.Dialect = dialect; dialect == "" {
		return fmt.Errorf("it speaks neither UCI, UCCI nor CECP (%w); if it is only slow to start, set timeout=", inOwnWords(err))
	}
	return nil
}

func (e *Engine) greet(ctx context.Context, greetings ...string) (dialect protocol.Dialect, err error) {
	p, err := e.startProcess()
	if err != nil {
		return "", err
	}
	defer p.kill()
	ctx, cancel := context.WithTimeout(ctx, e.timeout())
	defer cancel()
	err = p.ask(ctx, func(line string) bool {
		switch {
		case line == "uciok":
			dialect = protocol.UCI
		case line == "ucciok":
			dialect = protocol.UCCI
		case strings.HasPrefix(line, "feature "):
			dialect = protocol.CECP
		}
		return dialect != ""
	}, greetings...)
	return dialect, err
}
