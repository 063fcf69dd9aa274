package external

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// questionTimeout is how long an engine has for each question before a match.
const questionTimeout = 3 * time.Second

// The errors of an engine that cannot be limited as asked.
var (
	ErrNoNodes      = errors.New("it does not keep to a limit of nodes: give it depth, movetime or clock")
	ErrWholeSeconds = errors.New("it takes movetime only in whole seconds: give it those, or depth or clock")
)

// habits are what an engine's protocol leaves open. They are found before a match, so that no game is lost to them.
type habits struct {
	ranksUnknown bool
	// lacksIsReady is for UCCI, whose minimum leaves that command out.
	lacksIsReady bool
	// lacksDone is for a CECP engine that never sends done=1. It sends featureLines lines of features, and is not waited for again.
	lacksDone    bool
	featureLines int
	fenStyle     fenStyle
	// takesNoFEN means that no style worked, so it gets each game's moves from the first.
	takesNoFEN bool
}

// A fenStyle is a way of writing a position of xiangqi.
type fenStyle struct {
	// horses writes H and E for N and B, and short leaves out the two dashes.
	horses, short bool
}

var (
	uciStyles  = []fenStyle{{}, {horses: true}}
	cecpStyles = []fenStyle{{true, true}, {true, false}, {false, true}, {}}
)

var horseLetters = strings.NewReplacer("N", "H", "n", "h", "B", "E", "b", "e")

func (s fenStyle) write(fen string) string {
	board, rest, _ := strings.Cut(fen, " ")
	if s.horses {
		board = horseLetters.Replace(board)
	}
	if s.short {
		rest = strings.Replace(rest, " - -", "", 1)
	}
	return board + " " + rest
}

// rankQuestions are positions in which all the mover's pieces stand on its back
// rank, so that no legal move in one numbering of ranks is legal in the other.
var rankQuestions = []string{
	"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1",
	"r3k4/9/9/9/9/9/9/9/9/3K5 b - - 0 1",
}

// setupQuestions are positions whose only legal move is by an elephant, and by a horse;
// and one that tempts an engine which has left the corners' rooks on its board.
var setupQuestions = []string{
	"3k1r3/9/9/9/RR7/9/9/4r4/9/2B1K4 w - - 0 1",
	"3k1r3/9/9/9/RR7/9/9/4r4/6N2/4K4 w - - 0 1",
	"3k5/9/9/9/9/9/9/c7c/9/4K4 w - - 0 1",
}

// A searchingSession can be asked about any position.
type searchingSession interface {
	Session
	search(ctx context.Context, limits protocol.Limits) (protocol.Search, error)
}

// An examination asks an engine questions. After any that it fails, it gets a new process.
type examination struct {
	*Engine
	session searchingSession
	// quick are limits under which it answers at once.
	quick protocol.Limits
}

func (x examination) ask(ctx context.Context, fen string, limits protocol.Limits) (reply protocol.Search, err error) {
	state, err := x.config.Game.Parse(fen)
	if err == nil {
		err = x.session.Begin(ctx, state, 0)
	}
	ctx, cancel := context.WithTimeout(ctx, min(questionTimeout, x.timeout()))
	defer cancel()
	if err == nil {
		err = x.session.Prepare(ctx)
	}
	if err == nil {
		reply, err = x.session.search(ctx, limits)
	}
	if err != nil {
		x.session.Release(true)
	}
	return reply, err
}

// canSearch refuses an engine that dies whenever it is asked for a move. It reports false
// for one that fails in another way, which will show in its games.
func (x examination) canSearch(ctx context.Context) (bool, error) {
	_, err := x.ask(ctx, x.config.Game.Start().FEN(), x.quick)
	if faultOf(err) == Crash {
		if _, err = x.ask(ctx, x.config.Game.Start().FEN(), x.quick); faultOf(err) == Crash {
			return false, fmt.Errorf("it cannot search (%w)", inOwnWords(err))
		}
	}
	return err == nil, nil
}

// inOwnWords adds all that an engine last wrote to its crash.
func inOwnWords(err error) error {
	f, ok := errors.AsType[*Forfeit](err)
	if !ok || len(f.said) < 2 {
		return err
	}
	status, _, _ := strings.Cut(f.Detail, ", after writing")
	var words strings.Builder
	for _, line := range f.said {
		fmt.Fprintf(&words, "\n    %.300q", line)
	}
	return fmt.Errorf("%s: %s, after writing:%s", f.Fault, status, words.String())
}

// answers reports whether the engine's move is legal in each of the positions.
func (x examination) answers(ctx context.Context, questions []string) bool {
	for _, fen := range questions {
		reply, err := x.ask(ctx, fen, x.quick)
		if err == nil {
			state, _ := x.config.Game.Parse(fen)
			_, err = x.parseMove(state, reply.Move)
		}
		if err != nil {
			x.session.Release(true)
			return false
		}
	}
	return true
}

// findRanks reports false if the answers fit neither numbering.
func (x examination) findRanks(ctx context.Context) bool {
	for _, x.config.Dialect = range []protocol.Dialect{protocol.UCI, protocol.UCI10} {
		if x.answers(ctx, rankQuestions) {
			return true
		}
	}
	return false
}

func (x examination) findFENStyle(ctx context.Context, styles []fenStyle) {
	if x.config.Game.Name() != xiangqi.Name {
		return
	}
	for _, x.fenStyle = range styles {
		if x.answers(ctx, setupQuestions) {
			return
		}
	}
	x.fenStyle, x.takesNoFEN = styles[0], true
	x.Warnings = append(x.Warnings, "it did not play legal moves from a FEN, so it gets the moves of each game from its start")
}

// checkNodes refuses a limit of nodes alone, if the engine searches on far past one.
func (x examination) checkNodes(ctx context.Context) error {
	const asked, farPast = 100, 20_000
	if l := x.config.Limits; l.Nodes == 0 || l.Depth > 0 || l.Timed() {
		return nil
	}
	if reply, err := x.ask(ctx, x.config.Game.Start().FEN(), protocol.Limits{Nodes: asked}); faultOf(err) == Hang && reply.Nodes > farPast {
		return ErrNoNodes
	}
	return nil
}

// complains reports whether a line says that a position or a move was not taken.
func complains(line string) bool {
	line = strings.ToLower(line)
	return strings.HasPrefix(line, "illegal move") || strings.Contains(line, "illegal position") || strings.Contains(line, "bad fen")
}
