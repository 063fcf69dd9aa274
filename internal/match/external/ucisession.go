package external

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// A wording is what differs between UCI and UCCI, whose conversations run alike.
type wording interface {
	// greeting opens the conversation. The answer ends with the same word and "ok".
	greeting() string
	newGame() string
	setOption(name, value string) string
	// search and checkLimits are told whether the engine is known to count milliseconds.
	search(l protocol.Limits, redToMove, milliseconds bool) string
	checkLimits(l protocol.Limits, milliseconds bool) error
}

// A uciSession plays over UCI or UCCI.
type uciSession struct {
	*Engine
	wording  wording
	process  *process
	identity identity

	view game.State
	// fen is a position of the game, "" for the usual start, and moves are those since, in the dialect.
	fen   string
	moves []string
}

func (s *uciSession) probe(ctx context.Context) error {
	if name := s.config.Game.Name(); s.config.Dialect == protocol.UCI10 && name != xiangqi.Name {
		return fmt.Errorf("uci10 is for xiangqi, not %s", name)
	}
	if err := s.firstStart(ctx); err != nil {
		return inOwnWords(err)
	}
	s.Name, s.Warnings = s.identity.name, s.warnings()
	_, offered := s.identity.option(evalFile)
	if err := s.checkEvalFile(offered); err != nil {
		return err
	}
	for _, option := range s.identity.options {
		s.defaults = append(s.defaults, Option{option.name, option.text})
	}
	if err := s.wording.checkLimits(s.config.Limits, s.countsMilliseconds()); err != nil {
		return err
	}
	x := examination{s.Engine, s, protocol.Limits{Depth: 1}}
	if s.config.Dialect != protocol.UCCI {
		x.quick.Nodes = 100
	}
	searches, err := x.canSearch(ctx)
	if s.ranksUnknown && s.config.Dialect == protocol.UCI && s.config.Game.Name() == xiangqi.Name {
		if searches = searches && x.findRanks(ctx); !searches {
			// Only Fairy-Stockfish's family offers xiangqi as a variant.
			if s.config.Dialect = protocol.UCI; s.offersVariant() {
				s.config.Dialect = protocol.UCI10
			}
		}
	}
	if !searches {
		return err
	}
	x.findFENStyle(ctx, uciStyles)
	return x.checkNodes(ctx)
}

// firstStart also finds out whether a UCCI engine knows isready.
func (s *uciSession) firstStart(ctx context.Context) error {
	if s.lacksIsReady = s.config.Dialect == protocol.UCCI; !s.lacksIsReady {
		return s.start(ctx)
	}
	if err := s.start(ctx); err != nil {
		return err
	}
	brief, cancel := context.WithTimeout(ctx, questionTimeout)
	defer cancel()
	s.lacksIsReady = false
	if s.lacksIsReady = s.sync(brief) != nil; s.lacksIsReady {
		s.Release(true)
	}
	return nil
}

func (s *uciSession) countsMilliseconds() bool {
	return s.config.Milliseconds || s.offers(millisecondOption)
}

// sync sends commands, and waits until the engine has dealt with them.
func (s *uciSession) sync(ctx context.Context, commands ...string) error {
	if s.lacksIsReady {
		s.process.unsent = append(s.process.unsent, commands...)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout())
	defer cancel()
	return s.process.sync(ctx, "readyok", append(commands, "isready")...)
}

// start runs the engine and sets its options.
func (s *uciSession) start(ctx context.Context) (err error) {
	if s.process, err = s.startProcess(); err != nil {
		return err
	}
	greeting, cancel := context.WithTimeout(ctx, s.timeout())
	defer cancel()
	s.identity = identity{}
	err = s.process.ask(greeting, func(line string) bool {
		s.identity.read(line)
		return line == s.wording.greeting()+"ok"
	}, s.wording.greeting())
	if err != nil {
		return err
	}
	return s.sync(ctx, s.optionCommands()...)
}

func (s *uciSession) optionCommands() []string {
	var commands []string
	setIfOffered := func(value string, names ...string) {
		for _, name := range names {
			if option, ok := s.identity.option(name); ok {
				commands = append(commands, s.wording.setOption(option.name, value))
			}
		}
	}
	if s.offersVariant() {
		setIfOffered(s.config.Game.Name(), protocol.VariantOption)
	}
	if ranks, _ := s.identity.option(protocol.RanksOption); slices.Contains(ranks.choices, protocol.RanksFrom1) {
		// Naming the variant would otherwise decide Chuhe's own.
		if s.config.Dialect == protocol.UCI10 {
			setIfOffered(protocol.RanksFrom1, ranks.name)
		} else {
			setIfOffered(protocol.RanksFrom0, ranks.name)
		}
	}
	setIfOffered("true", millisecondOption)
	// Some engines take every core unless told.
	setIfOffered(strconv.Itoa(max(s.config.Threads, 1)), "Threads")
	if s.config.HashMB > 0 {
		setIfOffered(strconv.Itoa(s.config.HashMB), "Hash", "hashsize")
	}
	for _, option := range s.config.Options {
		commands = append(commands, s.wording.setOption(option.Name, option.Value))
	}
	return commands
}

func (s *uciSession) offers(name string) bool {
	_, ok := s.identity.option(name)
	return ok
}

func (s *uciSession) offersVariant() bool {
	option, _ := s.identity.option(protocol.VariantOption)
	return slices.Contains(option.choices, s.config.Game.Name())
}

func (s *uciSession) Begin(ctx context.Context, view game.State, _ uint64) error {
	s.view, s.fen, s.moves = view, view.FEN(), s.moves[:0]
	if _, isBanqi := view.(*banqi.Position); !isBanqi && s.fen == s.config.Game.Start().FEN() {
		s.fen = ""
	}
	if s.process == nil {
		if err := s.start(ctx); err != nil {
			return err
		}
	}
	return s.sync(ctx, s.wording.newGame())
}

// Observe restarts the move list from a FEN at each capture: no rule depends on
// earlier moves, and Fairy-Stockfish takes milliseconds to replay a whole game.
// Banqi restarts at a flip too, as MistyBanqi cannot read a reveal in a move list.
func (s *uciSession) Observe(m game.Move) {
	var afresh bool
	switch position := s.view.(type) {
	case *xiangqi.Position:
		_, afresh = position.PieceAt(xiangqi.To(m))
	case *banqi.Position:
		if afresh = position.Mover() == game.Chance; !afresh {
			_, _, afresh = position.Capture(m)
		}
	}
	s.moves = game.AppendPlayed(s.moves, s.view, m)
	last := &s.moves[len(s.moves)-1]
	if *last = s.config.Dialect.WriteMove(*last); afresh && !s.takesNoFEN {
		s.fen, s.moves = s.view.FEN(), s.moves[:0]
	}
}

// Prepare waits until the engine has the position. That also discards whatever
// it wrote after its last move.
func (s *uciSession) Prepare(ctx context.Context) error {
	fen := s.fen
	if fen != "" {
		fen = s.fenStyle.write(fen)
	}
	return s.sync(ctx, positionCommand(fen, s.moves))
}

func (s *uciSession) Choose(ctx context.Context, limits protocol.Limits) (Choice, error) {
	return s.choose(ctx, s.view, limits, s.search)
}

func (s *uciSession) search(ctx context.Context, limits protocol.Limits) (reply protocol.Search, err error) {
	redToMove := s.view.Mover() == game.RedSeat(s.view)
	err = s.process.ask(ctx, reply.Read, s.wording.search(limits, redToMove, s.countsMilliseconds()))
	return reply, err
}

func (s *uciSession) Release(forfeited bool) {
	s.process.end(forfeited, "quit")
	s.process = nil
}

func (s *uciSession) warnings() []string {
	return s.config.unoffered(s.offers("Threads"), s.offers("Hash") || s.offers("hashsize"), s.offers)
}

// positionCommand returns the command that sets up a position, the usual start for an
// empty FEN, and plays moves from it. The moves are in the engine's dialect.
func positionCommand(fen string, moves []string) string {
	command := "position startpos"
	if fen != "" {
		command = "position fen " + fen
	}
	if len(moves) == 0 {
		return command
	}
	return command + " moves " + strings.Join(moves, " ")
}
