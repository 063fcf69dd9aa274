package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"chuhe/internal/match/arena"
	"chuhe/internal/match/tournament"
)

const (
	maxTournamentPlayers = 100
	maxTournamentGames   = 10_000_000
)

type tournamentCommand struct {
	Players  []string `arg:"" sep:"none" name:"player" help:"Two or more players, as in arena."`
	Games    int      `default:"100" placeholder:"N" help:"Games for each pairing (default: 100)."`
	Gauntlet bool     `help:"The first player meets each of the others, who do not meet one another."`
	matchFlags
	adjudicationFlags
}

func (*tournamentCommand) Help() string {
	return `It prints a cross-table, and ratings from one fit of all the games. Players are written as for arena: see chuhe arena --help.

Examples:

    chuhe tournament runs/a runs/b builtin --games 200
    chuhe tournament builtin,clock=10s engine=hoixiangqi,clock=10s engine=fairy-stockfish,clock=10s --gauntlet --pgn games.pgn --resume games.jsonl`
}

func (c *tournamentCommand) Run(env *environment) error {
	if n := len(c.Players); n < 2 || n > maxTournamentPlayers {
		return usagef("a tournament needs 2 to %d players, not %d", maxTournamentPlayers, n)
	}
	pairings := tournament.RoundRobin(len(c.Players))
	if c.Gauntlet {
		pairings = tournament.Gauntlet(len(c.Players))
	}
	if err := c.check(c.Games, maxTournamentGames/len(pairings)); err != nil {
		return err
	}
	l, err := c.lineUp(env, c.Players, c.adjudication())
	defer l.release()
	games := c.Games * len(pairings)
	if err != nil {
		return c.cannotStart(env, err, games, true)
	}
	c.warnOfRepeats(env, l.conditions.Book, c.Games)
	t := tournament.New(l.conditions, l.players, pairings)
	progress := newMeter(env, games)
	err = t.Play(env.ctx, tournament.Options{Games: c.Games, Journal: c.Resume, PGN: c.PGN, Guard: l.files.Guard, Finished: func(m *arena.Match, p *arena.Played, total int) {
		if progress.noteForfeit(m, p); progress.due() {
			line := fmt.Sprintf("%d of %d games", total, games)
			progress.show(total, line, line)
		}
	}})
	progress.clear()
	if errors.As(err, new(arena.StaleError)) {
		return c.cannotStart(env, cmp.Or(l.closeLog(), err), games, true)
	}
	interrupted := errors.Is(err, context.Canceled)
	if interrupted {
		c.adviseOnInterruption(env)
		err = nil
	}
	report, fitErr := t.Report()
	if err := cmp.Or(err, l.closeLog(), fitErr); err != nil {
		return err
	}
	for _, p := range report.Players {
		warnOfChases(env, p.Name, p.ChaseLosses)
	}
	if report.Interrupted = interrupted; c.JSON {
		return env.printJSON(report)
	}
	env.printf("%v", report)
	return nil
}
