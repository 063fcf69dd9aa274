package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/game/xiangqi"
	"chuhe/internal/protocol"
)

// patience is how long an engine has for the questions about its ranks.
const patience = 3 * time.Second

// rankQuestions are positions in which all the mover's pieces stand on its back
// rank, so that no legal move in one numbering of ranks is legal in the other.
var rankQuestions = []string{
	"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1",
	"r3k4/9/9/9/9/9/9/9/9/3K5 b - - 0 1",
}

func (p *Player) loadEngine(ctx context.Context, g game.Game) error {
	argv, err := resolveCommand(p.Spec.Engine)
	if err != nil {
		return err
	}
	switch dialect := p.Spec.Dialect; {
	case dialect == protocol.MGTP, dialect == "" && g.Name() == banqi.Name:
		return p.loadMGTP(ctx, g, argv)
	case dialect == protocol.UCI10 && g.Name() != xiangqi.Name:
		return fmt.Errorf("uci10 is for xiangqi, not %s", g.Name())
	}
	a := &engineAgent{spec: p.Spec, argv: argv, dialect: p.Spec.Dialect, game: g}
	defer a.release(false)
	if a.dialect != "" {
		err = a.start(ctx)
	} else {
		err = a.findDialect(ctx)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if err := a.checkSpec(); err != nil {
		return err
	}
	p.About = fmt.Sprintf("%s, protocol=%s", cmp.Or(a.identity.Name, argv[0]), a.dialect)
	p.Warnings = a.warnings()
	p.fingerprint = a.identity.Name
	dialect := a.dialect
	p.newAgent = func() (agent, error) {
		return &engineAgent{spec: p.Spec, argv: argv, dialect: dialect, game: g}, nil
	}
	return nil
}

// findDialect sets the dialect, and reads what the engine says of itself.
func (a *engineAgent) findDialect(ctx context.Context) error {
	if a.dialect = protocol.UCCI; a.prefersUCI(ctx) {
		a.dialect = protocol.UCI
	}
	if err := a.start(ctx); err != nil {
		return fmt.Errorf("it speaks neither UCI nor UCCI (%w); if it is only slow to start, set timeout=", err)
	}
	if a.dialect == protocol.UCI {
		a.dialect = a.findRanks(ctx)
	}
	return nil
}

// prefersUCI greets the engine in both protocols, UCI first, so that one which
// ignores a greeting need not be waited for. The process is not used again, as
// many engines keep to the protocol of one greeting, or exit at the other.
func (a *engineAgent) prefersUCI(ctx context.Context) (uci bool) {
	p, err := startProcess(a.argv)
	if err != nil {
		return false
	}
	defer p.kill()
	ctx, cancel := context.WithTimeout(ctx, a.timeout())
	defer cancel()
	err = p.ask(ctx, func(line string) bool {
		uci = line == protocol.UCI.HelloDone()
		return uci || line == protocol.UCCI.HelloDone()
	}, protocol.UCI.Hello(), protocol.UCCI.Hello())
	return uci && err == nil
}

// findRanks asks a UCI engine how it numbers ranks. If its answers do not agree,
// its options decide: only Fairy-Stockfish's family offers xiangqi as a variant.
func (a *engineAgent) findRanks(ctx context.Context) protocol.Dialect {
	if a.game.Name() != xiangqi.Name {
		return protocol.UCI
	}
	ctx, cancel := context.WithTimeout(ctx, min(patience, a.timeout()))
	defer cancel()
	if first := a.ranksUsedIn(ctx, rankQuestions[0]); first != "" && first == a.ranksUsedIn(ctx, rankQuestions[1]) {
		return first
	}
	if a.offersVariant() {
		return protocol.UCI10
	}
	return protocol.UCI
}

// ranksUsedIn returns the dialect in which the engine's move is legal, or "".
func (a *engineAgent) ranksUsedIn(ctx context.Context, fen string) protocol.Dialect {
	state, err := a.game.Parse(fen)
	if err != nil || a.begin(ctx, state, 0) != nil || a.prepare(ctx) != nil {
		return ""
	}
	search, err := a.search(ctx, protocol.Limits{Depth: 1, Nodes: 100})
	if err != nil {
		return ""
	}
	for _, dialect := range []protocol.Dialect{protocol.UCI, protocol.UCI10} {
		if _, err := readMove(state, dialect, search.Move); err == nil {
			return dialect
		}
	}
	return ""
}

// checkSpec refuses limits that the engine's protocol cannot express.
func (a *engineAgent) checkSpec() error {
	if a.dialect != protocol.UCCI {
		return nil
	}
	s, limits := a.spec, 0
	for _, set := range []bool{s.Nodes > 0, s.Depth > 0, s.MoveTime > 0, s.Clock > 0} {
		if set {
			limits++
		}
	}
	if limits > 1 {
		return errors.New("UCCI takes only one of nodes, depth, movetime and clock")
	}
	if unit := a.ucciUnit(); unit == time.Second && (s.MoveTime%unit != 0 || s.Clock%unit != 0 || s.Increment%unit != 0) {
		return errors.New("it does not offer usemillisec, so its times are whole seconds; if it counts milliseconds anyway, set milliseconds=true")
	}
	return nil
}

func (a *engineAgent) warnings() []string {
	var warnings []string
	if a.spec.Threads > 1 && !a.offers("Threads") {
		warnings = append(warnings, "it offers no option for threads")
	}
	if a.spec.HashMB > 0 && !a.offers("Hash") && !a.offers("hashsize") {
		warnings = append(warnings, "it offers no option for hash")
	}
	for _, option := range a.spec.Options {
		if !a.offers(option.Name) {
			warnings = append(warnings, fmt.Sprintf("it offers no option %q, which is sent anyway", option.Name))
		}
	}
	return warnings
}
