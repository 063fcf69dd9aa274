package protocol

import (
	"slices"
	"strings"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// quitGrace lets a short search that is piped in just before "quit" run to its limit.
const quitGrace = 200 * time.Millisecond

// A wording is what differs between UCI and UCCI. They share the commands, as GUIs mix them.
type wording interface {
	// declare returns no line for an option that the protocol does not offer.
	declare(Option) []string
	message(text string) string
	info(Progress) []string
	score(int) string
	bestMove(moves []string, acceptDraw bool) string
	// idleStop answers a "stop" with no search to end, and farewell answers "quit".
	idleStop() []string
	farewell() []string
	searchesDepthZero() bool
}

// A uciFrontEnd speaks UCI or UCCI, whichever it was last greeted in.
type uciFrontEnd struct {
	voice
	engine   Engine
	options  []Option
	position Position
	// milliseconds and batch are UCCI's options about the conversation itself.
	milliseconds, batch bool
	// ranks and variant are the values of their options.
	ranks, variant string
}

func newUCIFrontEnd(e Engine, send func(...string)) *uciFrontEnd {
	f := &uciFrontEnd{voice: voice{uci{}, UCI, send}, engine: e, position: ReadPosition(e.Game(), "startpos")}
	f.options = slices.Concat(e.Options(), []Option{CheckOption("", "usemillisec", &f.milliseconds), CheckOption("", "batch", &f.batch)})
	if e.Game().Name() == xiangqi.Name {
		f.options = append(f.options, f.rankOptions()...)
	}
	return f
}

func (f *uciFrontEnd) obey(command, rest string) (quit bool) {
	switch command {
	case "uci":
		f.introduce(uci{}, "uciok")
	case "ucci":
		f.introduce(ucci{}, "ucciok")
	case "isready":
		f.engine.Ready(f.ready)
	case "setoption":
		f.setOption(readSetOption(rest))
	case "ucinewgame":
		f.engine.NewGame()
	case "position":
		f.setPosition(rest)
	case "fen":
		f.setPosition("fen " + rest)
	case "banmoves":
		f.position.banned = f.readMoves(command, strings.Fields(rest))
	case "go":
		f.start(rest)
	case "ponderhit":
		f.engine.PonderHit(rest == "draw")
	case "stop":
		if !f.engine.Stop(0) {
			f.send(f.idleStop()...)
		}
	case "probe":
		f.send("pophash")
	case "quit":
		f.engine.Stop(quitGrace)
		f.engine.Wait()
		f.send(f.farewell()...)
	}
	return command == "quit"
}

func (f *uciFrontEnd) introduce(w wording, last string) {
	f.wording = w
	f.chooseRanks()
	name, author := f.engine.Identity()
	lines := []string{oneLine("id name " + name), oneLine("id author " + author)}
	for _, o := range listed(f.options) {
		lines = append(lines, w.declare(o)...)
	}
	f.send(append(lines, last)...)
}

// readSetOption reads what follows "setoption", in the form of either protocol.
// The value keeps its inner spaces, as it may be a path.
func readSetOption(text string) (name, value string) {
	word, rest := splitCommand(text)
	if word != "name" {
		return word, rest
	}
	var words []string
	for word, rest = splitCommand(rest); word != "" && word != "value"; word, rest = splitCommand(rest) {
		words = append(words, word)
	}
	return strings.Join(words, " "), rest
}

// setOption takes either protocol's names in both.
func (f *uciFrontEnd) setOption(name, value string) {
	for _, o := range f.options {
		if o.IsCalled(name) {
			if err := o.Set(value); err != nil {
				f.tell(name + ": " + err.Error())
			}
			return
		}
	}
}

func (f *uciFrontEnd) setPosition(text string) {
	if f.position = f.readPosition(text); f.position.Err != nil {
		f.tell("position refused: " + f.position.Err.Error())
	}
}

// readMoves returns the legal moves of a list, and names the first that is not.
func (f *uciFrontEnd) readMoves(command string, texts []string) (moves []game.Move) {
	if f.position.Err != nil {
		return nil
	}
	told := false
	for _, text := range texts {
		m, err := f.dialect.ParseMove(f.position.State, text)
		if err == nil {
			moves = append(moves, m)
		} else if !told {
			f.tell(command + ": " + err.Error())
			told = true
		}
	}
	return moves
}

// start obeys "go". The answer is in the protocol that asked, whichever is spoken by then.
func (f *uciFrontEnd) start(text string) {
	unit := time.Second
	if f.milliseconds {
		unit = time.Millisecond
	}
	c, err := readGo(text, f.position.redToMove(), unit)
	if err != nil {
		f.tell("go: " + err.Error())
	}
	if c.Position = f.position.under(f.engine.Game()); c.Position.Err != nil {
		f.tell("no position to search: " + c.Position.Err.Error())
	}
	if c.perft > 0 {
		f.engine.Perft(c.Position, c.perft, f.counted)
	} else {
		c.Only = c.Position.allowed(f.readMoves("searchmoves", c.searchMoves))
		if c.depthZero && !f.searchesDepthZero() {
			c.Only = nil
		}
		f.engine.Search(c.Go, f.voice)
	}
	// Batch mode reads no "stop", so it cannot wait for a search that needs one.
	if f.batch && (c.perft > 0 || !c.NeedsStop()) {
		f.engine.Wait()
	}
}
