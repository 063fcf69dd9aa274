package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// A cecpSession plays xiangqi over XBoard's protocol. The engine is in force mode except while it thinks.
type cecpSession struct {
	*Engine
	process  *process
	features map[string]string
	options  []string
	// linesHeard counts the lines of features from this process.
	linesHeard int
	pings      int

	view game.State
	// unreported holds the moves that the engine has yet to hear. ownMove says that it knows the next.
	unreported []string
	ownMove    bool
	// paced says that this game's time control has been sent.
	paced bool
	// claimed says that it has called the game a draw, after which many refuse to move.
	claimed bool
}

func newCECPSession(e *Engine) protocolSession { return &cecpSession{Engine: e} }

func (s *cecpSession) probe(ctx context.Context) error {
	if name := s.config.Game.Name(); name != xiangqi.Name {
		return fmt.Errorf("CECP is for xiangqi, not %s", name)
	}
	if err := s.start(ctx); err != nil {
		return fmt.Errorf("it does not speak CECP (%w)", inOwnWords(err))
	}
	s.lacksDone, s.featureLines = !s.has("done"), s.linesHeard
	l := s.config.Limits
	switch variants, listed := s.features["variants"]; {
	case listed && !slices.Contains(strings.Split(variants, ","), xiangqi.Name):
		return errors.New("xiangqi is not among the variants that it plays")
	case l.Nodes > 0 && !s.has("nps"):
		return ErrNoNodes
	case l.Nodes > 0 && l.Timed(), l.MoveTime > 0 && l.Own.Running():
		return errors.New("CECP takes only one of nodes, movetime and clock")
	}
	s.Name, s.Warnings = s.features["myname"], s.warnings()
	x := examination{s.Engine, s, protocol.Limits{Depth: 2}}
	searches, err := x.canSearch(ctx)
	if !searches && err == nil && len(s.features) == 0 {
		return errors.New("it does not speak CECP: it answers neither the greeting nor go")
	} else if !searches {
		return err
	}
	x.findFENStyle(ctx, cecpStyles)
	if l.MoveTime > 0 && l.MoveTime < time.Second && l.Depth == 0 {
		// One that keeps a reserve of its clock moves without a search.
		if reply, err := x.ask(ctx, s.config.Game.Start().FEN(), protocol.Limits{MoveTime: l.MoveTime}); err != nil || !reply.Scored {
			return ErrWholeSeconds
		}
	}
	return x.checkNodes(ctx)
}

func (s *cecpSession) has(feature string) bool { return s.features[feature] == "1" }

func (s *cecpSession) warnings() []string {
	return s.config.unoffered(s.has("smp"), s.has("memory"), func(name string) bool { return slices.Contains(s.options, name) })
}

var featurePattern = regexp.MustCompile(`(\w+)=("[^"]*"|\S+)`)

// featureWait is how long XBoard listens for features, unless an engine sends done=0 or done=1.
const featureWait = 2 * time.Second

// awaitFeatures greets the engine and answers its features. The wait for more begins with the first, since an engine may be
// slow to start. One that sends none within its timeout is taken to speak version 1, which has no features.
func (s *cecpSession) awaitFeatures(ctx context.Context) error {
	s.features, s.options, s.linesHeard = map[string]string{}, nil, 0
	if s.lacksDone && s.featureLines == 0 {
		s.queue("xboard", "protover 2")
		return nil
	}
	var replies []string
	patience := time.NewTimer(s.timeout())
	defer patience.Stop()
	ctx, cancel := context.WithTimeout(ctx, s.timeout()+featureWait)
	defer cancel()
	err := s.process.askUntil(ctx, patience.C, func(line string) bool {
		if !strings.HasPrefix(line, "feature ") {
			return false
		}
		replies = append(replies, s.readFeatures(line)...)
		if s.linesHeard++; s.features["done"] == "0" {
			patience.Stop()
		} else if s.linesHeard == 1 {
			patience.Reset(featureWait)
		}
		return s.has("done") || s.lacksDone && s.linesHeard == s.featureLines
	}, "xboard", "protover 2")
	s.queue(slices.Compact(replies)...)
	return err
}

func (s *cecpSession) readFeatures(line string) (replies []string) {
	for _, match := range featurePattern.FindAllStringSubmatch(line, -1) {
		name, value, reply := match[1], strings.Trim(match[2], `"`), "accepted "
		if s.features[name] = value; name == "option" {
			option, _, _ := strings.Cut(value, " -")
			s.options = append(s.options, option)
		} else if name == "san" && value != "0" {
			reply = "rejected "
		}
		replies = append(replies, reply+name)
	}
	return replies
}

func (s *cecpSession) start(ctx context.Context) (err error) {
	if s.process, err = s.startProcess(); err != nil {
		return err
	}
	err = s.awaitFeatures(ctx)
	if s.has("smp") {
		s.queue(fmt.Sprint("cores ", max(s.config.Threads, 1)))
	}
	if s.has("memory") {
		// Some have no table at all until they are told.
		const defaultHashMB = 32
		s.queue(fmt.Sprint("memory ", cmp.Or(s.config.HashMB, defaultHashMB)))
	}
	for _, option := range s.config.Options {
		s.queue(strings.TrimSuffix("option "+option.Name+"="+option.Value, "="))
	}
	return err
}

func (s *cecpSession) queue(commands ...string) {
	s.process.unsent = append(s.process.unsent, commands...)
}

// sync waits until the engine has dealt with the commands so far, if it can say so.
func (s *cecpSession) sync(ctx context.Context) error {
	if !s.has("ping") {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout())
	defer cancel()
	s.pings++
	return s.process.sync(ctx, fmt.Sprint("pong ", s.pings), fmt.Sprint("ping ", s.pings))
}

func (s *cecpSession) Begin(ctx context.Context, view game.State, _ uint64) error {
	// Without ping, what it wrote after its last game could be taken for this one's.
	if s.process != nil && (s.features["reuse"] == "0" || !s.has("ping")) {
		s.Release(false)
	}
	if s.process == nil {
		if err := s.start(ctx); err != nil {
			return err
		}
	}
	s.view, s.unreported, s.ownMove, s.paced = view, nil, false, false
	s.queue("new", "variant "+xiangqi.Name, "easy", "post", "force")
	switch fen := view.FEN(); {
	case fen == s.config.Game.Start().FEN():
	case s.takesNoFEN:
		return errors.New("it cannot set up a position, so give it openings of moves")
	case s.has("setboard"):
		s.queue("setboard " + s.fenStyle.write(fen))
	default:
		s.edit(view.Mover(), s.fenStyle.write(fen))
	}
	return s.sync(ctx)
}

// edit sets up a position in the old way, which keeps the side to move.
func (s *cecpSession) edit(mover game.Seat, fen string) {
	if mover == game.Second {
		s.queue(s.moveCommand("a0a1"))
	}
	var pieces [2][]string
	board, _, _ := strings.Cut(fen, " ")
	for row, text := range strings.Split(board, "/") {
		file := 'a'
		for _, c := range text {
			if unicode.IsDigit(c) {
				file += c - '0'
				continue
			}
			side := game.First
			if unicode.IsLower(c) {
				side = game.Second
			}
			pieces[side] = append(pieces[side], fmt.Sprintf("%c%c%d", unicode.ToUpper(c), file, xiangqi.Ranks-1-row))
			file++
		}
	}
	s.queue(slices.Concat([]string{"edit", "#"}, pieces[game.First], []string{"c"}, pieces[game.Second], []string{"."})...)
}

func (s *cecpSession) moveCommand(move string) string {
	if s.has("usermove") {
		return "usermove " + move
	}
	return move
}

func (s *cecpSession) Observe(m game.Move) {
	if !s.ownMove {
		s.unreported = append(s.unreported, s.moveCommand(s.view.MoveText(m)))
	}
	s.ownMove = false
	s.view.Play(m)
}

func (s *cecpSession) Prepare(ctx context.Context) error {
	s.queue(s.unreported...)
	s.unreported = nil
	err := s.sync(ctx)
	s.claimed = s.has("ping") && slices.ContainsFunc(s.process.said, func(line string) bool { return strings.HasPrefix(line, "1/2-1/2") })
	if !s.claimed {
		return err
	}
	// Some exit at a move after the end of their game.
	s.Release(true)
	if s.claimed = mayClaimDraw(s.view, true); s.claimed {
		return nil
	}
	if s.takesNoFEN {
		return forfeitf(IllegalMove, "it claimed a draw that no rule gives")
	}
	// The game goes on, so it must forget the history that it went by.
	return s.Begin(ctx, s.view, 0)
}

func (s *cecpSession) Choose(ctx context.Context, limits protocol.Limits) (Choice, error) {
	if s.claimed {
		return Choice{ClaimsDraw: true}, nil
	}
	return s.choose(ctx, s.view, limits, s.search)
}

func (s *cecpSession) search(ctx context.Context, limits protocol.Limits) (reply protocol.Search, err error) {
	control, clocks := cecpTimes(limits, s.config.Limits.Own.MovesToGo)
	if !s.paced {
		s.queue(control...)
	}
	if s.paced = true; s.features["time"] != "0" {
		s.queue(clocks...)
	}
	redToMove := s.view.Mover() == game.First
	err = s.process.ask(ctx, func(line string) bool { return reply.ReadCECP(line, redToMove) }, "go")
	s.queue("force")
	s.ownMove = true
	return reply, err
}

// cecpTimes returns the commands for a game's time control, and those for one move's clocks.
// Many engines read only whole seconds in the first, so a shorter time goes by the clock.
// A clock repeats after period moves, unless that is 0.
func cecpTimes(l protocol.Limits, period int) (control, clocks []string) {
	level := func(moves int, base, increment time.Duration) string {
		seconds := atLeastOne(base, time.Second)
		return fmt.Sprintf("level %d %d:%02d %s", moves, seconds/60, seconds%60, strconv.FormatFloat(increment.Seconds(), 'f', -1, 64))
	}
	own, opponent := l.Own.Left, opponentOrOwn(l).Left
	switch {
	case l.Own.Running():
		control = []string{level(period, own, l.Own.Increment)}
	case l.Nodes > 0:
		control, own = []string{"st 1", fmt.Sprint("nps ", l.Nodes)}, time.Second
	case l.MoveTime > 0 && l.MoveTime%time.Second == 0:
		control, own = []string{fmt.Sprint("st ", int(l.MoveTime.Seconds()))}, l.MoveTime
	case l.MoveTime > 0:
		control, own = []string{level(1, l.MoveTime, 0)}, l.MoveTime
	default:
		control, own = []string{level(1, time.Hour, 0)}, time.Hour
	}
	if l.Depth > 0 {
		control = append(control, fmt.Sprint("sd ", l.Depth))
	}
	const centisecond = 10 * time.Millisecond
	return control, []string{fmt.Sprint("time ", atLeastOne(own, centisecond)), fmt.Sprint("otim ", atLeastOne(cmp.Or(opponent, own), centisecond))}
}

func (s *cecpSession) Release(forfeited bool) {
	s.process.end(forfeited, "quit")
	s.process = nil
}
