package arena

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"chuhe/internal/match/external"
	"chuhe/internal/match/rating"
)

// A Report is a match's outcome, from its first player's view. Every number is finite.
type Report struct {
	Game          string `json:"game"`
	Rules         string `json:"rules"`
	Seed          uint64 `json:"seed"`
	Games         int    `json:"games"`
	DistinctGames int    `json:"distinct_games"`
	Wins          int    `json:"wins"`
	Draws         int    `json:"draws"`
	Losses        int    `json:"losses"`
	// Interrupted says that the match was stopped before its end.
	Interrupted bool `json:"interrupted"`

	Score              float64            `json:"score"`
	Pentanomial        rating.Pentanomial `json:"pentanomial"`
	Elo                float64            `json:"elo"`
	EloError           float64            `json:"elo_error"`
	EloLow             float64            `json:"elo_low"`
	EloHigh            float64            `json:"elo_high"`
	EloBound           rating.Bound       `json:"elo_bound,omitempty"`
	NormalisedElo      float64            `json:"nelo"`
	NormalisedEloError float64            `json:"nelo_error"`
	LOS                float64            `json:"los"`
	SPRT               *SPRTReport        `json:"sprt,omitempty"`

	// Forfeits counts the games that a fault decided. WithoutForfeits is nil if there are none.
	Forfeits        int     `json:"forfeits"`
	WithoutForfeits *Rating `json:"without_forfeits,omitempty"`

	Endings      map[string]int  `json:"endings"`
	Players      [2]PlayerReport `json:"players"`
	RefereeShare float64         `json:"referee_share"`
	SetupShare   float64         `json:"setup_share"`
}

// A Rating is the first player's lead in some of the games.
type Rating struct {
	Games    int          `json:"games"`
	Elo      float64      `json:"elo"`
	EloError float64      `json:"elo_error"`
	EloBound rating.Bound `json:"elo_bound,omitempty"`

	interval rating.Interval
}

// ManyForfeits reports whether so many of the games were forfeited that their result misleads.
func ManyForfeits(forfeits, games int) bool { return 25*forfeits > games }

// An SPRTReport is the state of a match's sequential test.
type SPRTReport struct {
	Elo0       float64 `json:"elo0"`
	Elo1       float64 `json:"elo1"`
	Normalised bool    `json:"normalised"`
	LLR        float64 `json:"llr"`
	Lower      float64 `json:"lower"`
	Upper      float64 `json:"upper"`
	Decision   string  `json:"decision"`
}

// A PlayerReport is how a player behaved.
type PlayerReport struct {
	Name                string  `json:"name"`
	About               string  `json:"about"`
	Moves               int     `json:"moves"`
	MillisecondsPerMove float64 `json:"ms_per_move"`
	LongestMilliseconds float64 `json:"longest_move_ms"`
	NodesPerMove        float64 `json:"nodes_per_move"`
	TimeLosses          int     `json:"time_losses"`
	Crashes             int     `json:"crashes"`
	Hangs               int     `json:"hangs"`
	Floods              int     `json:"floods"`
	IllegalMoves        int     `json:"illegal_moves"`
	ChaseLosses         int     `json:"chase_losses"`
}

// Report describes the games in a tally of this match.
func (m *Match) Report(t *Tally) Report {
	e := t.Estimate()
	r := Report{
		Game: m.Game.Name(), Rules: m.Game.Rules().Repetition, Seed: m.Seed,
		Games: t.Games.Games(), DistinctGames: t.Distinct(),
		Losses: t.Games[0], Draws: t.Games[1], Wins: t.Games[2],
		Score: t.Games.Score(), Pentanomial: t.Pairs,
		Elo: e.Elo, EloError: e.Margin(), EloLow: e.Low, EloHigh: e.High, EloBound: e.Bound,
		NormalisedElo: e.NormalisedElo, NormalisedEloError: e.NormalisedMargin, LOS: e.LOS,
		Endings: map[string]int{},
	}
	if r.Forfeits = t.Forfeits(); r.Forfeits > 0 {
		fair := t.Unforfeited.Estimate()
		r.WithoutForfeits = &Rating{t.Unforfeited.Games(), fair.Elo, fair.Margin(), fair.Bound, fair.Interval}
	}
	r.RefereeShare, r.SetupShare = t.Overheads()
	maps.Copy(r.Endings, t.Endings)
	if test := m.SPRT; test != nil {
		lower, upper := test.Limits()
		r.SPRT = &SPRTReport{test.Elo0, test.Elo1, test.Normalised, test.LLR(t.DistinctPairs), lower, upper, test.Decide(t.DistinctPairs).String()}
	}
	for i, player := range m.Players {
		usage, faults := t.Usage[i], t.Faults[i]
		moves := float64(max(usage.Moves, 1))
		r.Players[i] = PlayerReport{
			Name: player.Spec.Name, About: player.About, Moves: usage.Moves,
			MillisecondsPerMove: milliseconds(usage.Time) / moves, LongestMilliseconds: milliseconds(usage.Longest),
			NodesPerMove: float64(usage.Nodes) / moves,
			TimeLosses:   faults[external.TimeLoss], Crashes: faults[external.Crash],
			Hangs: faults[external.Hang], Floods: faults[external.Flood], IllegalMoves: faults[external.IllegalMove],
			ChaseLosses: m.ChaseLosses(t, i),
		}
	}
	return r
}

// Warnings lists what a user should know about the result.
func (r Report) Warnings() (warnings []error) {
	if r.DistinctGames < r.Games-r.Games/10 {
		warnings = append(warnings, fmt.Errorf("only %d of the %d games are distinct, and a repeated pair counts once in the Elo: more openings would narrow its margin", r.DistinctGames, r.Games))
	}
	for _, p := range r.Players {
		if warning := ChaseWarning(p.Name, p.ChaseLosses); warning != nil {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// String lays the report out for people, in whole lines.
func (r Report) String() string {
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-9s%s\n", label, fmt.Sprintf(format, args...))
	}
	fmt.Fprintf(&text, "%s against %s\n", r.Players[0].Name, r.Players[1].Name)
	row("Games", "%d, %d distinct", r.Games, r.DistinctGames)
	if r.Games == 0 {
		return text.String()
	}
	if ManyForfeits(r.Forfeits, r.Games) {
		row("WARNING", "%d of the %d games were forfeited, so this result is not a measure of strength", r.Forfeits, r.Games)
	}
	row("Result", "%d won, %d drawn, %d lost: %.1f%%", r.Wins, r.Draws, r.Losses, 100*r.Score)
	row("Pairs", "%v with 0, 0.5, 1, 1.5 and 2 points", r.Pentanomial)
	row("Elo", "%v (95%%)", rating.Interval{Elo: r.Elo, Low: r.EloLow, High: r.EloHigh, Bound: r.EloBound}.AsLead())
	if fair := r.WithoutForfeits; fair != nil {
		row("", "%v without forfeits, in %d games", fair.interval.AsLead(), fair.Games)
	}
	if r.EloBound == "" {
		row("nElo", "%+.1f ± %.1f", r.NormalisedElo, r.NormalisedEloError)
	}
	row("LOS", "%.1f%%", 100*r.LOS)
	if s := r.SPRT; s != nil {
		unit := "Elo"
		if s.Normalised {
			unit = "nElo"
		}
		row("SPRT", "LLR %.2f (%.2f, %.2f) for %g against %g %s: %s", s.LLR, s.Lower, s.Upper, s.Elo1, s.Elo0, unit, s.Decision)
	}
	row("Endings", "%s", commonestFirst(r.Endings))
	for i, p := range r.Players {
		row([]string{"First", "Second"}[i], "%.2f ms and %.0f nodes a move, longest %.1f ms; %s", p.MillisecondsPerMove, p.NodesPerMove, p.LongestMilliseconds, p.forfeits())
	}
	row("Referee", "%.2f%% of the time, including %.2f%% waiting for players to get ready", 100*r.RefereeShare, 100*r.SetupShare)
	return text.String()
}

func (p PlayerReport) forfeits() string {
	counts := map[external.Fault]int{
		external.TimeLoss: p.TimeLosses, external.Crash: p.Crashes,
		external.Hang: p.Hangs, external.Flood: p.Floods, external.IllegalMove: p.IllegalMoves,
	}
	maps.DeleteFunc(counts, func(_ external.Fault, n int) bool { return n == 0 })
	if len(counts) == 0 {
		return "no time loss or other forfeit"
	}
	return "forfeits: " + commonestFirst(counts)
}

func commonestFirst[Name ~string](counts map[Name]int) string {
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b Name) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	}) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return strings.Join(parts, ", ")
}
