package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/internal/protocol"
)

// An mgtpAgent is an outside engine that plays banqi over MGTP. Its process lasts from game to game.
type mgtpAgent struct {
	spec    Spec
	argv    []string
	game    game.Game
	process *process

	view game.State
	// unreported holds the plies that the engine has yet to hear, its own too.
	unreported []string
}

func (p *Player) loadMGTP(ctx context.Context, g game.Game, argv []string) error {
	s := p.Spec
	switch {
	case g.Name() != banqi.Name && g.Name() != banqi.SimpleName:
		return fmt.Errorf("MGTP is for banqi, not %s", g.Name())
	case s.Clock == 0 || s.Nodes+s.Depth+s.HashMB+len(s.Options) > 0 || s.MoveTime > 0 || s.Threads > 1:
		return errors.New("MGTP has no options, and no limit but a clock: set one like clock=60s, or protocol=uci for an engine that speaks that")
	}
	a := &mgtpAgent{spec: s, argv: argv, game: g}
	defer a.release(false)
	name, err := a.start(ctx)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("it does not speak MGTP (%w); if it speaks UCI, set protocol=uci", err))
	}
	p.About, p.fingerprint = fmt.Sprintf("%s, protocol=%s", cmp.Or(name, argv[0]), protocol.MGTP), name
	p.newAgent = func() (agent, error) { return &mgtpAgent{spec: s, argv: argv, game: g}, nil }
	return nil
}

// request waits for a command's result. A refusal is a forfeit.
func (a *mgtpAgent) request(ctx context.Context, c protocol.MGTPCommand, args ...any) (result string, err error) {
	result, failure, err := a.exchange(ctx, c, args...)
	if err == nil && failure != nil {
		err = &forfeit{IllegalMove, failure.Error()}
	}
	return result, err
}

// offer sends a command that an engine need not know.
func (a *mgtpAgent) offer(ctx context.Context, c protocol.MGTPCommand, args ...any) error {
	_, _, err := a.exchange(ctx, c, args...)
	return err
}

func (a *mgtpAgent) exchange(ctx context.Context, c protocol.MGTPCommand, args ...any) (result string, failure, err error) {
	if c != protocol.MGTPGenMove {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cmp.Or(a.spec.Timeout, defaultTimeout))
		defer cancel()
	}
	err = a.process.ask(ctx, func(line string) (answers bool) {
		result, answers, failure = c.ReadReply(line)
		return answers
	}, c.Request(args...))
	if f, ok := errors.AsType[*forfeit](err); ok && f.fault == Hang {
		f.detail = fmt.Sprintf("no answer to %q", protocol.MGTPCommands[c])
	}
	return result, failure, err
}

func (a *mgtpAgent) start(ctx context.Context) (name string, err error) {
	if a.process, err = startProcess(a.argv); err != nil {
		return "", &forfeit{Crash, err.Error()}
	}
	return a.request(ctx, protocol.MGTPName)
}

func (a *mgtpAgent) begin(ctx context.Context, view game.State, _ uint64) (err error) {
	a.view, a.unreported = view, a.unreported[:0]
	if a.process == nil {
		if _, err := a.start(ctx); err != nil {
			return err
		}
	}
	if _, err := a.request(ctx, protocol.MGTPResetBoard); err != nil {
		return err
	}
	rules := a.game.Rules()
	if rules.RepetitionLimit > 0 {
		err = a.offer(ctx, protocol.MGTPNumRepetition, rules.RepetitionLimit)
	}
	if err == nil {
		err = a.offer(ctx, protocol.MGTPNumMovesToDraw, rules.NoCaptureLimit)
	}
	if err == nil {
		err = a.offer(ctx, protocol.MGTPTimeSettings, a.spec.Clock.Milliseconds())
	}
	if fen := view.FEN(); err == nil && fen != a.game.Start().FEN() {
		_, err = a.request(ctx, protocol.MGTPInitBoard, strings.Join(protocol.MGTPBoard(fen), " "))
	}
	if err == nil {
		err = a.offer(ctx, protocol.MGTPReady)
	}
	return err
}

func (a *mgtpAgent) observe(m game.Move) { a.unreported = game.AppendPlayed(a.unreported, a.view, m) }

func (a *mgtpAgent) prepare(ctx context.Context) error {
	for _, ply := range a.unreported {
		command, args := protocol.MGTPReport(ply)
		if _, err := a.request(ctx, command, args); err != nil {
			return err
		}
	}
	a.unreported = a.unreported[:0]
	return nil
}

func (a *mgtpAgent) choose(ctx context.Context, limits protocol.Limits) (c choice, err error) {
	colour := map[string]string{"r": "red", "b": "black", "-": "unknown"}[strings.Fields(a.view.FEN())[1]]
	if colour != "unknown" {
		if err := a.offer(ctx, protocol.MGTPTimeLeft, colour, max(limits.Own.Left.Milliseconds(), 1)); err != nil {
			return c, err
		}
	}
	squares, err := a.request(ctx, protocol.MGTPGenMove, colour)
	if err != nil {
		return c, err
	}
	text, err := protocol.ReadMGTPPly(strings.Fields(squares))
	if err == nil {
		c.move, err = a.view.ParseMove(text)
	}
	if err != nil {
		return c, &forfeit{IllegalMove, fmt.Sprintf("genmove %.20q: %v", squares, err)}
	}
	return c, nil
}

func (a *mgtpAgent) release(forfeited bool) {
	a.process.end(forfeited, protocol.MGTPQuit.Request())
	a.process = nil
}
