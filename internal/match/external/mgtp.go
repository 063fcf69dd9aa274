package external

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/internal/play/protocol"
)

// An mgtpSession plays banqi over MGTP.
type mgtpSession struct {
	*Engine
	process *process

	view game.State
	// unreported holds the plies that the engine has yet to hear, its own too.
	unreported []string
}

func newMGTPSession(e *Engine) protocolSession { return &mgtpSession{Engine: e} }

func (s *mgtpSession) probe(ctx context.Context) (err error) {
	switch c, l := s.config, s.config.Limits; {
	case c.Game.Name() != banqi.Name && c.Game.Name() != banqi.SimpleName:
		return fmt.Errorf("MGTP is for banqi, not %s", c.Game.Name())
	case !l.Own.Running() || l.Nodes+l.Depth+c.HashMB+len(c.Options) > 0 || l.MoveTime > 0 || c.Threads > 1:
		return errors.New("MGTP has no options, and no limit but a clock: set one like clock=60s, or protocol=uci for an engine that speaks that")
	}
	if s.Name, err = s.start(ctx); err != nil {
		return fmt.Errorf("it does not speak MGTP (%w); if it speaks UCI, set protocol=uci", err)
	}
	return nil
}

// request waits for a command's result. A refusal is a forfeit.
func (s *mgtpSession) request(ctx context.Context, c protocol.MGTPCommand, args ...any) (result string, err error) {
	result, failure, err := s.exchange(ctx, c, args...)
	if err == nil && failure != nil {
		err = forfeitf(IllegalMove, "%v", failure)
	}
	return result, err
}

// optional sends a command that an engine may refuse.
func (s *mgtpSession) optional(ctx context.Context, c protocol.MGTPCommand, args ...any) error {
	_, _, err := s.exchange(ctx, c, args...)
	return err
}

func (s *mgtpSession) exchange(ctx context.Context, c protocol.MGTPCommand, args ...any) (result string, failure, err error) {
	if c != protocol.MGTPGenMove {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout())
		defer cancel()
	}
	err = s.process.ask(ctx, func(line string) (answers bool) {
		result, answers, failure = c.ReadReply(line)
		return answers
	}, c.Request(args...))
	if f, ok := errors.AsType[*Forfeit](err); ok && f.Fault == Hang {
		f.Detail = fmt.Sprintf("no answer to %q", protocol.MGTPCommands[c])
	}
	return result, failure, err
}

func (s *mgtpSession) start(ctx context.Context) (name string, err error) {
	if s.process, err = s.startProcess(); err != nil {
		return "", err
	}
	return s.request(ctx, protocol.MGTPName)
}

func (s *mgtpSession) Begin(ctx context.Context, view game.State, _ uint64) (err error) {
	s.view, s.unreported = view, s.unreported[:0]
	if s.process == nil {
		if _, err := s.start(ctx); err != nil {
			return err
		}
	}
	if _, err := s.request(ctx, protocol.MGTPResetBoard); err != nil {
		return err
	}
	rules := s.config.Game.Rules()
	if rules.RepetitionLimit > 0 {
		err = s.optional(ctx, protocol.MGTPNumRepetition, rules.RepetitionLimit)
	}
	if err == nil {
		err = s.optional(ctx, protocol.MGTPNumMovesToDraw, rules.NoCaptureLimit)
	}
	if err == nil {
		err = s.optional(ctx, protocol.MGTPTimeSettings, s.config.Limits.Own.Left.Milliseconds())
	}
	if fen := view.FEN(); err == nil && fen != s.config.Game.Start().FEN() {
		_, err = s.request(ctx, protocol.MGTPInitBoard, strings.Join(protocol.MGTPBoard(fen), " "))
	}
	if err == nil {
		err = s.optional(ctx, protocol.MGTPReady)
	}
	return err
}

func (s *mgtpSession) Observe(m game.Move) { s.unreported = game.AppendPlayed(s.unreported, s.view, m) }

func (s *mgtpSession) Prepare(ctx context.Context) error {
	for _, ply := range s.unreported {
		command, args := protocol.MGTPReport(ply)
		if _, err := s.request(ctx, command, args); err != nil {
			return err
		}
	}
	s.unreported = s.unreported[:0]
	return nil
}

func (s *mgtpSession) Choose(ctx context.Context, limits protocol.Limits) (c Choice, err error) {
	colour := map[string]string{"r": "red", "b": "black", "-": "unknown"}[strings.Fields(s.view.FEN())[1]]
	if colour != "unknown" {
		if err := s.optional(ctx, protocol.MGTPTimeLeft, colour, max(limits.Own.Left.Milliseconds(), 1)); err != nil {
			return c, err
		}
	}
	squares, err := s.request(ctx, protocol.MGTPGenMove, colour)
	if err != nil {
		return c, err
	}
	text, err := protocol.ReadMGTPPly(strings.Fields(squares))
	if err == nil {
		c.Move, err = s.view.ParseMove(text)
	}
	if err != nil {
		return c, forfeitf(IllegalMove, "genmove %.20q: %v", squares, err)
	}
	return c, nil
}

func (s *mgtpSession) Release(forfeited bool) {
	s.process.end(forfeited, protocol.MGTPQuit.Request())
	s.process = nil
}
