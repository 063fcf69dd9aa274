package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/internal/protocol"
)

// unclockedTime is how long genmove thinks if the referee has given no clock.
const unclockedTime = time.Second

var mgtpColours = map[string]string{"red": "r", "black": "b", "unknown": "-"}

// An mgtpGame is what an MGTP referee has said.
type mgtpGame struct {
	// readings are the games that fit it, each as the text after "position". There
	// may be two, as init_board does not say who moves.
	readings []string
	// timeLeft is by the letter of a colour, and fullTime is what a game starts with.
	timeLeft map[string]time.Duration
	fullTime time.Duration
}

func (m *mgtpGame) reset(readings ...string) {
	m.readings, m.timeLeft = readings, map[string]time.Duration{}
}

// obeyMGTP answers one request in full, since a referee waits for each reply.
func (e *engine) obeyMGTP(ctx context.Context, c protocol.MGTPCommand, args []string) (quit bool) {
	e.jobs.finish()
	result, err := e.serveMGTP(ctx, c, args)
	e.out.send(c.Reply(result, err))
	return c == protocol.MGTPQuit
}

func (e *engine) serveMGTP(ctx context.Context, c protocol.MGTPCommand, args []string) (result string, err error) {
	if name := e.settings.game.Name(); name != banqi.Name && name != banqi.SimpleName {
		return "", fmt.Errorf("MGTP is for banqi, and the network plays %s", name)
	}
	switch c {
	case protocol.MGTPProtocolVersion, protocol.MGTPVersion:
		return "1.0.0", nil
	case protocol.MGTPName:
		return "Chuhe", nil
	case protocol.MGTPKnownCommand:
		return strconv.FormatBool(len(args) == 1 && slices.Contains(protocol.MGTPCommands, args[0])), nil
	case protocol.MGTPListCommands:
		return strings.Join(protocol.MGTPCommands, "\n"), nil
	case protocol.MGTPQuit, protocol.MGTPBoardSize, protocol.MGTPGameOver:
	case protocol.MGTPReady:
		err = e.searcher.equip(e.settings)
	case protocol.MGTPResetBoard:
		e.settings.clearings++
		e.mgtp.reset("startpos moves")
	case protocol.MGTPNumRepetition, protocol.MGTPNumMovesToDraw, protocol.MGTPTimeSettings, protocol.MGTPTimeLeft:
		err = e.setNumber(c, args)
	case protocol.MGTPMove, protocol.MGTPFlip:
		err = e.hearPly(args)
	case protocol.MGTPInitBoard:
		err = e.initBoard(args)
	case protocol.MGTPShowBoard:
		return readPosition(e.settings.game, e.mgtp.readings[0]).state.FEN(), nil
	case protocol.MGTPGenMove:
		return e.generateMove(ctx, args)
	default:
		err = errors.New("unknown command")
	}
	return "", err
}

func (e *engine) setNumber(c protocol.MGTPCommand, args []string) (err error) {
	var colour string
	if c == protocol.MGTPTimeLeft {
		if colour, err = readColour(args); err != nil {
			return err
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return errors.New("its number is missing")
	}
	n, err := strconv.ParseInt(args[0], 10, 32)
	if err != nil {
		return fmt.Errorf("%.20q is not a whole number", args[0])
	}
	switch c {
	case protocol.MGTPNumRepetition:
		return e.changeRules(func(r *game.Rules) { r.RepetitionLimit = int(n) })
	case protocol.MGTPNumMovesToDraw:
		return e.changeRules(func(r *game.Rules) { r.NoCaptureLimit = int(n) })
	case protocol.MGTPTimeSettings:
		e.mgtp.fullTime = time.Duration(max(n, 0)) * time.Millisecond
		clear(e.mgtp.timeLeft)
	default:
		e.mgtp.timeLeft[colour] = time.Duration(n) * time.Millisecond
	}
	return nil
}

func readColour(args []string) (letter string, err error) {
	if len(args) > 0 {
		letter = mgtpColours[strings.ToLower(args[0])]
	}
	if letter == "" {
		return "", errors.New("it needs red, black or unknown")
	}
	return letter, nil
}

// sound returns those of the readings that are legal, or why the first is not if none is.
func (e *engine) sound(readings []string) (legal []string, err error) {
	for _, text := range slices.Backward(readings) {
		if p := readPosition(e.settings.game, text); p.err == nil {
			legal = slices.Insert(legal, 0, text)
		} else {
			err = p.err
		}
	}
	if len(legal) > 0 {
		return legal, nil
	}
	return nil, err
}

func (e *engine) hearPly(args []string) error {
	ply, err := protocol.ReadMGTPPly(args)
	if err != nil {
		return err
	}
	readings := slices.Clone(e.mgtp.readings)
	for i := range readings {
		readings[i] += " " + ply
	}
	if readings, err = e.sound(readings); err == nil {
		e.mgtp.readings = readings
	}
	return err
}

func (e *engine) initBoard(args []string) error {
	board, pool, err := protocol.ReadMGTPBoard(args)
	if err != nil {
		return err
	}
	var readings []string
	for _, colour := range []string{"r", "b", "-"} {
		readings = append(readings, fmt.Sprintf("fen %s %s %s moves", board, colour, pool))
	}
	if readings, err = e.sound(readings); err == nil {
		e.mgtp.readings = readings
	}
	return err
}

// generateMove searches but does not play: the referee reports the ply back.
func (e *engine) generateMove(ctx context.Context, args []string) (squares string, err error) {
	colour, err := readColour(args)
	if err != nil {
		return "", err
	}
	j := &job{settings: e.settings}
	for _, text := range e.mgtp.readings {
		p := readPosition(e.settings.game, text)
		// Before the first flip any colour may be asked for.
		if due := strings.Fields(p.state.FEN())[1]; due == colour || due == "-" && j.only == nil {
			j.position, j.only = p, p.allowed(nil)
		}
	}
	if len(j.only) == 0 {
		return "", fmt.Errorf("%s has no move here", args[0])
	}
	left, told := e.mgtp.timeLeft[colour]
	if !told {
		left = e.mgtp.fullTime
	}
	clocked, began := told || left > 0, time.Now()
	if j.MoveTime = unclockedTime; clocked {
		j.MoveTime, j.Own.Left = 0, max(left, 1)
	}
	var found choice
	e.jobs.add(ctx, j, func(ctx context.Context) []string {
		found, err = e.searcher.choose(ctx, j, func(protocol.Progress) {})
		return nil
	})
	if e.jobs.finish(); err != nil {
		return "", err
	}
	if clocked {
		e.mgtp.timeLeft[colour] = left - time.Since(began)
	}
	return protocol.MGTPSquares(found.Variations[0].Moves[0]), nil
}
