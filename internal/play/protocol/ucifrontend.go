package protocol

import (
	"fmt"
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
	// ranks is the option's value, and variantNamed says that the GUI has set UCI_Variant.
	ranks        string
	variantNamed bool
}

func newUCIFrontEnd(e Engine, send func(...string)) *uciFrontEnd {
	f := &uciFrontEnd{voice: voice{uci{}, UCI, send}, engine: e, ranks: autoRanks, position: ReadPosition(e.Game(), "startpos")}
	f.options = slices.Concat(e.Options(), []Option{CheckOption("", "usemillisec", &f.milliseconds), CheckOption("", "batch", &f.batch)})
	if e.Game().Name() == xiangqi.Name {
		f.options = append(f.options,
			Option{Name: VariantOption, Type: Combo, Default: xiangqi.Name, Choices: []string{xiangqi.Name}, Set: f.setVariant},
			Option{Name: RanksOption, Type: Combo, Default: autoRanks, Choices: rankChoices, Set: f.setRanks})
	}
	return f
}

// The options by which a GUI asks for Fairy-Stockfish's ranks, or declines them.
const (
	VariantOption = "UCI_Variant"
	RanksOption   = "Ranks"
	RanksFrom0    = "0-9"
	RanksFrom1    = "1-10"
	autoRanks     = "auto"
)

var rankChoices = []string{autoRanks, RanksFrom0, RanksFrom1}

func (f *uciFrontEnd) setVariant(value string) error {
	if !strings.EqualFold(value, xiangqi.Name) {
		return fmt.Errorf("%.20q is not %s, which the network plays", value, xiangqi.Name)
	}
	f.variantNamed = true
	f.chooseRanks()
	return nil
}

func (f *uciFrontEnd) setRanks(value string) error {
	if value = strings.ToLower(value); !slices.Contains(rankChoices, value) {
		return fmt.Errorf("%.20q is none of %s", value, strings.Join(rankChoices, ", "))
	}
	f.ranks = value
	f.chooseRanks()
	return nil
}

func (f *uciFrontEnd) chooseRanks() {
	if f.dialect = UCI; f.wording == (uci{}) && (f.ranks == RanksFrom1 || f.ranks == autoRanks && f.variantNamed) {
		f.dialect = UCI10
	}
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
	lines := []string{"id name " + engineName, "id author the Chuhe authors"}
	for _, o := range f.options {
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
		if name != "" && (strings.EqualFold(name, o.Name) || strings.EqualFold(name, o.UCCIName)) {
			if err := o.Set(value); err != nil {
				f.tell(name + ": " + err.Error())
			}
			return
		}
	}
}

func (f *uciFrontEnd) setPosition(text string) {
	if f.position = f.dialect.readPosition(f.engine.Game(), text); f.position.Err != nil {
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
