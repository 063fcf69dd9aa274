package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"chuhe/game"
	"chuhe/game/banqi"
)

// unclockedTime is how long genmove thinks if the referee has given no clock.
const unclockedTime = time.Second

var mgtpColours = map[string]string{"red": "r", "black": "b", "unknown": "-"}

// An mgtpFrontEnd speaks MGTP, and keeps what the referee has said.
type mgtpFrontEnd struct {
	engine Engine
	send   func(lines ...string)
	// candidates are the games that fit it, each as text for [ReadPosition]. There
	// may be two, as init_board does not say who moves.
	candidates []string
	// timeLeft is by the letter of a colour, and fullTime is what a game starts with.
	timeLeft map[string]time.Duration
	fullTime time.Duration
}

func newMGTPFrontEnd(e Engine, send func(...string)) *mgtpFrontEnd {
	f := &mgtpFrontEnd{engine: e, send: send}
	f.reset()
	return f
}

func (f *mgtpFrontEnd) reset() {
	f.candidates, f.timeLeft = []string{"startpos moves"}, map[string]time.Duration{}
}

// obey answers a request in full, since a referee waits for each reply.
func (f *mgtpFrontEnd) obey(command, rest string) (taken, quit bool) {
	c, args, taken := parseMGTPRequest(command + " " + rest)
	if taken {
		f.engine.Wait()
		f.send(c.reply(f.serve(c, args)))
	}
	return taken, taken && c == MGTPQuit
}

func (f *mgtpFrontEnd) serve(c MGTPCommand, args []string) (result string, err error) {
	if name := f.engine.Game().Name(); name != banqi.Name && name != banqi.SimpleName {
		return "", fmt.Errorf("MGTP is for banqi, and the network plays %s", name)
	}
	switch c {
	case MGTPProtocolVersion, MGTPVersion:
		return "1.0.0", nil
	case MGTPName:
		name, _ := f.engine.Identity()
		return oneLine(name), nil
	case MGTPKnownCommand:
		return strconv.FormatBool(len(args) == 1 && slices.Contains(MGTPCommands, args[0])), nil
	case MGTPListCommands:
		return strings.Join(MGTPCommands, "\n"), nil
	case MGTPQuit, MGTPBoardSize, MGTPGameOver:
	case MGTPReady:
		f.engine.Ready(func(failure error) { err = failure })
	case MGTPResetBoard:
		f.engine.NewGame()
		f.reset()
	case MGTPNumRepetition, MGTPNumMovesToDraw, MGTPTimeSettings, MGTPTimeLeft:
		err = f.setNumber(c, args)
	case MGTPMove, MGTPFlip:
		err = f.playPly(args)
	case MGTPInitBoard:
		err = f.initBoard(args)
	case MGTPShowBoard:
		return ReadPosition(f.engine.Game(), f.candidates[0]).State.FEN(), nil
	case MGTPGenMove:
		return f.generateMove(args)
	default:
		err = errors.New("unknown command")
	}
	return "", err
}

func (f *mgtpFrontEnd) setNumber(c MGTPCommand, args []string) (err error) {
	var colour string
	if c == MGTPTimeLeft {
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
	case MGTPNumRepetition:
		return f.engine.ChangeRules(func(r *game.Rules) { r.RepetitionLimit = int(n) })
	case MGTPNumMovesToDraw:
		return f.engine.ChangeRules(func(r *game.Rules) { r.NoCaptureLimit = int(n) })
	case MGTPTimeSettings:
		f.fullTime = time.Duration(max(n, 0)) * time.Millisecond
		clear(f.timeLeft)
	default:
		f.timeLeft[colour] = time.Duration(n) * time.Millisecond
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

// keepLegal makes the legal ones of some games the candidates. If none is legal, it
// changes nothing and returns what is wrong with the first.
func (f *mgtpFrontEnd) keepLegal(games []string) error {
	problem := func(text string) error { return ReadPosition(f.engine.Game(), text).Err }
	legal := slices.DeleteFunc(slices.Clone(games), func(text string) bool { return problem(text) != nil })
	if len(legal) == 0 {
		return problem(games[0])
	}
	f.candidates = legal
	return nil
}

func (f *mgtpFrontEnd) playPly(args []string) error {
	ply, err := ReadMGTPPly(args)
	if err != nil {
		return err
	}
	games := slices.Clone(f.candidates)
	for i := range games {
		games[i] += " " + ply
	}
	return f.keepLegal(games)
}

func (f *mgtpFrontEnd) initBoard(args []string) error {
	board, pool, err := readMGTPBoard(args)
	if err != nil {
		return err
	}
	var games []string
	for _, colour := range []string{"r", "b", "-"} {
		games = append(games, fmt.Sprintf("fen %s %s %s moves", board, colour, pool))
	}
	return f.keepLegal(games)
}

// generateMove searches but does not play: the referee reports the ply back.
func (f *mgtpFrontEnd) generateMove(args []string) (squares string, err error) {
	colour, err := readColour(args)
	if err != nil {
		return "", err
	}
	var g Go
	for _, text := range f.candidates {
		p := ReadPosition(f.engine.Game(), text)
		// Before the first flip any colour may be asked for.
		if due := strings.Fields(p.State.FEN())[1]; due == colour || due == "-" && g.Only == nil {
			g.Position, g.Only = p, p.allowed(nil)
		}
	}
	if len(g.Only) == 0 {
		return "", fmt.Errorf("%s has no move here", args[0])
	}
	left, told := f.timeLeft[colour]
	if !told {
		left = f.fullTime
	}
	clocked, began := told || left > 0, time.Now()
	if g.MoveTime = unclockedTime; clocked {
		g.MoveTime, g.Own.Left = 0, max(left, 1)
	}
	var answer mgtpAnswer
	f.engine.Search(g, &answer)
	if f.engine.Wait(); answer.err != nil {
		return "", answer.err
	}
	if clocked {
		f.timeLeft[colour] = left - time.Since(began)
	}
	return mgtpSquares(answer.moves[0]), nil
}

// An mgtpAnswer listens only for the end of a search, as MGTP has no reports.
type mgtpAnswer struct {
	moves []string
	err   error
}

func (*mgtpAnswer) Progress(Progress)             {}
func (*mgtpAnswer) Mated()                        {}
func (a *mgtpAnswer) Failed(err error)            { a.err = err }
func (a *mgtpAnswer) Done(moves []string, _ bool) { a.moves = moves }
