package protocol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A cecpFrontEnd speaks XBoard's protocol, in which the engine keeps the game and knows whose turn is its own.
type cecpFrontEnd struct {
	engine Engine
	send   func(lines ...string)

	// mu guards the rest, since a search answers on another goroutine. It is never held while waiting for the engine.
	mu sync.Mutex
	// start is as [ReadPosition] takes it.
	start string
	moves []string
	// plays is the engine's seat, or game.Chance in force mode.
	plays           game.Seat
	analyzing, post bool
	drawOffered     bool
	control         timeControl
	// search is the one under way, if its answer is still wanted. pongs wait for its move.
	search *cecpSearch
	pongs  []string
}

func newCECPFrontEnd(e Engine, send func(...string)) *cecpFrontEnd {
	return &cecpFrontEnd{engine: e, send: send, start: "startpos", plays: game.Second, control: defaultTimeControl}
}

// cecpChanges are the commands that make a search under way useless.
var cecpChanges = []string{"new", "force", "result", "setboard", "undo", "remove", "analyze", "exit", "go", "playother", "usermove"}

// cecpSettings are the commands that an analysis starts again for.
var cecpSettings = []string{"option", "memory", "cores"}

// cecpPassed are the commands that need no action. It does not ponder under CECP.
var cecpPassed = []string{"", "xboard", "accepted", "rejected", "random", "hard", "easy", "computer", "name", "rating", "ics", "hint", "bk", ".", "white", "black"}

func (f *cecpFrontEnd) obey(command, rest string) (quit bool) {
	if ranksFrom0.MatchString(command) {
		command, rest = "usermove", command
	}
	switch {
	case command == "quit":
		f.engine.Stop(quitGrace)
		return true
	case command == "?":
		if !f.analyzing {
			f.engine.Stop(0)
		}
		return false
	case slices.Contains(cecpChanges, command), f.analyzing && slices.Contains(cecpSettings, command):
		f.abandonSearch()
	case command == "ping":
		// Pinging is the GUI's way of waiting off the clock.
		f.engine.Ready(func(error) {})
	}
	f.mu.Lock()
	err := f.apply(command, rest)
	g, search := f.searchDue()
	f.mu.Unlock()
	if err != nil {
		f.send(oneLine(fmt.Sprintf("Error (%v): %s %s", err, command, rest)))
	}
	if search != nil {
		f.engine.Search(g, search)
	}
	return false
}

func (f *cecpFrontEnd) abandonSearch() {
	f.mu.Lock()
	f.endSearch()
	f.mu.Unlock()
	f.engine.Stop(0)
	f.engine.Wait()
}

// The methods below are called with the lock held.

func (f *cecpFrontEnd) endSearch() {
	f.send(f.pongs...)
	f.search, f.pongs = nil, nil
}

func (f *cecpFrontEnd) position() Position {
	return ReadPosition(f.engine.Game(), f.start+" moves "+strings.Join(f.moves, " "))
}

func (f *cecpFrontEnd) apply(command, rest string) error {
	switch command {
	case "protover":
		f.send(f.features()...)
	case "new":
		f.engine.NewGame()
		f.start, f.moves, f.plays, f.drawOffered = "startpos", nil, game.Second, false
		f.control.reset()
	case "variant":
		if name := f.engine.Game().Name(); rest != xiangqi.Name || name != rest {
			return fmt.Errorf("the network plays %s, and only xiangqi works under XBoard", name)
		}
	case "force", "result":
		f.plays = game.Chance
	case "go", "playother":
		if p := f.position(); p.Err == nil {
			if f.plays = p.State.Mover(); command == "playother" {
				f.plays = f.plays.Other()
			}
		}
	case "setboard":
		if f.start, f.moves = "fen "+rest, nil; f.position().Err != nil {
			f.send(oneLine("tellusererror Illegal position: " + f.position().Err.Error()))
		}
	case "usermove":
		f.play(rest)
	case "undo":
		f.moves = f.moves[:max(len(f.moves)-1, 0)]
	case "remove":
		f.moves = f.moves[:max(len(f.moves)-2, 0)]
	case "analyze", "exit":
		f.analyzing, f.plays = command == "analyze", game.Chance
	case "post", "nopost":
		f.post = command == "post"
	case "draw":
		f.drawOffered = true
	case "ping":
		if f.pongs = append(f.pongs, "pong "+rest); f.search == nil || f.analyzing {
			f.send(f.pongs...)
			f.pongs = nil
		}
	case "memory":
		return f.setOption("Hash", rest)
	case "cores":
		return f.setOption("Threads", rest)
	case "option":
		name, value, _ := strings.Cut(rest, "=")
		return f.setOption(name, value)
	default:
		if !slices.Contains(cecpPassed, command) {
			return f.control.set(command, rest)
		}
	}
	return nil
}

// cecpHidden are the options that CECP has commands for, or no use.
var cecpHidden = []string{"Hash", "Threads", "Ponder", "UCI_ShowWDL"}

func (f *cecpFrontEnd) features() []string {
	name, _ := f.engine.Identity()
	lines := []string{fmt.Sprintf(`feature myname=%s variants=%q setboard=1 usermove=1 ping=1 playother=1 analyze=1 nps=1 memory=1 smp=1 colors=0 sigint=0 sigterm=0`, cecpString(name), f.engine.Game().Name())}
	for _, o := range listed(f.engine.Options()) {
		declaration := "-" + o.Type + " " + o.Default
		switch o.Type {
		case Spin:
			declaration += fmt.Sprintf(" %d %d", o.Min, o.Max)
		case Check:
			declaration = map[string]string{"false": "-check 0", "true": "-check 1"}[o.Default]
		case Combo:
			declaration = "-combo " + strings.Replace(strings.Join(o.Choices, " /// "), o.Default, "*"+o.Default, 1)
		}
		if !slices.Contains(cecpHidden, o.Name) {
			lines = append(lines, "feature option="+cecpString(o.Name+" "+declaration))
		}
	}
	return append(lines, "feature done=1")
}

// cecpString puts text in quotes, for which CECP has no escape.
func cecpString(text string) string { return `"` + oneLine(strings.ReplaceAll(text, `"`, "'")) + `"` }

func (f *cecpFrontEnd) setOption(name, value string) error {
	for _, o := range f.engine.Options() {
		if o.IsCalled(name) {
			return o.Set(value)
		}
	}
	return fmt.Errorf("there is no option %.40q", name)
}

func (f *cecpFrontEnd) play(move string) {
	if p := f.position(); p.Err == nil {
		if _, err := p.State.ParseMove(move); err == nil {
			f.moves = append(f.moves, move)
			return
		}
	}
	f.send(oneLine("Illegal move: " + move))
}

// searchDue returns the search to begin, or nil if there is none.
func (f *cecpFrontEnd) searchDue() (Go, *cecpSearch) {
	if f.search != nil || f.plays == game.Chance && !f.analyzing {
		return Go{}, nil
	}
	p := f.position()
	if p.Err != nil || p.State.Mover() != f.plays && !f.analyzing {
		return Go{}, nil
	}
	g := Go{Position: p, Only: p.allowed(nil), Infinite: f.analyzing, DrawOffered: f.drawOffered}
	if !f.analyzing {
		g.Limits = f.control.limits(len(f.moves) / 2)
	}
	f.search, f.drawOffered = &cecpSearch{f, p.State.Mover()}, false
	return g, f.search
}

// A cecpSearch is the [Listener] of one search.
type cecpSearch struct {
	*cecpFrontEnd
	mover game.Seat
}

// ifWanted calls a function with the lock held, unless the search has been abandoned.
func (s *cecpSearch) ifWanted(answer func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.search == s {
		answer()
	}
}

func (s *cecpSearch) Progress(p Progress) {
	s.ifWanted(func() {
		if !s.post && !s.analyzing {
			return
		}
		// The GUI takes the last line for the best.
		for _, v := range slices.Backward(p.Variations) {
			s.send(fmt.Sprintf("%d %s %d %d %s", p.Depth, cecpScore(v.Score), p.Time.Milliseconds()/10, p.Nodes, strings.Join(v.Moves, " ")))
		}
	})
}

func cecpScore(score int) string {
	if moves, mate := MovesToMate(score); mate && moves > 0 {
		score = cecpMate + moves
	} else if mate {
		score = moves - cecpMate
	}
	return strconv.Itoa(score)
}

// Mated is the only result that it claims, since a GUI may have other rules of repetition, and punishes a false claim.
func (s *cecpSearch) Mated() {
	s.ifWanted(func() {
		if !s.analyzing {
			s.send([]string{"0-1 {Black mates}", "1-0 {White mates}"}[s.mover])
		}
	})
}

func (s *cecpSearch) Failed(err error) { s.send(oneLine("tellusererror " + err.Error())) }

func (s *cecpSearch) Done(moves []string, acceptDraw bool) {
	s.ifWanted(func() {
		switch {
		case s.analyzing:
			// It stays the search under way, or the next command would begin it again.
			return
		case len(moves) == 0:
			s.plays = game.Chance
		default:
			if s.moves = append(s.moves, moves[0]); acceptDraw {
				s.send("offer draw")
			}
			s.send("move " + moves[0])
		}
		s.endSearch()
	})
}
