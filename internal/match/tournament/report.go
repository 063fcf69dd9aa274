package tournament

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"chuhe/internal/match/arena"
	"chuhe/internal/match/rating"
)

// A Report is a tournament's outcome. Every number is finite.
type Report struct {
	// Players are in the order given.
	Players  []Player `json:"players"`
	Pairings []Result `json:"pairings"`
	Games    int      `json:"games"`
	// Forfeits counts the games that a fault decided.
	Forfeits    int  `json:"forfeits"`
	Interrupted bool `json:"interrupted"`
}

// A Player is one player's rating, which is measured from the mean of all.
type Player struct {
	Name     string  `json:"name"`
	About    string  `json:"about"`
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_error"`
	// Bound is set for a player that won or lost every game, or has none.
	Bound  rating.Bound `json:"bound,omitempty"`
	Games  int          `json:"games"`
	Points float64      `json:"points"`
	// Forfeits counts its own.
	Forfeits    int `json:"forfeits"`
	ChaseLosses int `json:"chase_losses"`
	// EloWithoutForfeits is nil if the tournament had none.
	EloWithoutForfeits *float64 `json:"elo_without_forfeits,omitempty"`
}

// A Result is a pairing's games, from its first player's view.
type Result struct {
	// First and Second are places in the list of players, from 0.
	First       int                `json:"first"`
	Second      int                `json:"second"`
	Wins        int                `json:"wins"`
	Draws       int                `json:"draws"`
	Losses      int                `json:"losses"`
	Pentanomial rating.Pentanomial `json:"pentanomial"`
}

// Fit rates the players together.
func (t *Tournament) Fit() (*rating.Ratings, error) {
	return t.fit(func(tally *arena.Tally) rating.Pentanomial { return tally.DistinctPairs })
}

func (t *Tournament) fit(pairs func(*arena.Tally) rating.Pentanomial) (*rating.Ratings, error) {
	matches := make([]rating.Match, len(t.pairings))
	for i, p := range t.pairings {
		matches[i] = rating.Match{First: p[0], Second: p[1], Results: pairs(&t.tallies[i])}
	}
	return rating.Fit(len(t.players), matches)
}

// Report describes the games so far.
func (t *Tournament) Report() (r Report, err error) {
	ratings, err := t.Fit()
	if err != nil {
		return r, err
	}
	fair, err := t.fit(func(tally *arena.Tally) rating.Pentanomial { return tally.UnforfeitedPairs })
	if err != nil {
		return r, err
	}
	for i, p := range t.players {
		elo := ratings.AboveMean(i)
		r.Players = append(r.Players, Player{Name: p.Spec.Name, About: p.About, Elo: elo.Elo, EloError: elo.Margin(), Bound: elo.Bound})
	}
	for i, p := range t.pairings {
		tally := &t.tallies[i]
		games := tally.Games
		r.Pairings = append(r.Pairings, Result{p[0], p[1], games[2], games[1], games[0], tally.Pairs})
		r.Games, r.Forfeits = r.Games+games.Games(), r.Forfeits+tally.Forfeits()
		for side, number := range p {
			player := &r.Players[number]
			player.Games += games.Games()
			player.Points += float64(games[2-2*side]) + float64(games[1])/2
			player.ChaseLosses += t.matches[i].ChaseLosses(tally, side)
			for _, n := range tally.Faults[side] {
				player.Forfeits += n
			}
		}
	}
	for i := range r.Players {
		if elo := fair.AboveMean(i); r.Forfeits > 0 && elo.Bound != rating.Unknown {
			r.Players[i].EloWithoutForfeits = &elo.Elo
		}
	}
	return r, nil
}

// String lays out the cross-table, strongest first. Names come last, where wide characters cannot upset the columns.
func (r Report) String() string {
	order := make([]int, len(r.Players))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Players[b].Elo, r.Players[a].Elo) })
	cells := map[Pairing]string{}
	for _, p := range r.Pairings {
		cells[Pairing{p.First, p.Second}] = fmt.Sprintf("%d-%d-%d", p.Wins, p.Draws, p.Losses)
		cells[Pairing{p.Second, p.First}] = fmt.Sprintf("%d-%d-%d", p.Losses, p.Draws, p.Wins)
	}
	var text strings.Builder
	if arena.ManyForfeits(r.Forfeits, r.Games) {
		fmt.Fprintf(&text, "WARNING: %d of the %d games were forfeited, so these ratings are not a measure of strength.\n", r.Forfeits, r.Games)
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) }
	heading := []string{"", "Elo", "points"}
	if r.Forfeits > 0 {
		heading = append(heading, "forfeits", "Elo without")
	}
	for place := range order {
		heading = append(heading, fmt.Sprint(place+1))
	}
	row(append(heading, "  player")...)
	for place, i := range order {
		p := r.Players[i]
		line := []string{fmt.Sprint(place + 1), p.eloText(), fmt.Sprintf("%g/%d", p.Points, p.Games)}
		if fair := p.EloWithoutForfeits; fair != nil {
			line = append(line, fmt.Sprint(p.Forfeits), fmt.Sprintf("%+.0f", *fair))
		} else if r.Forfeits > 0 {
			line = append(line, fmt.Sprint(p.Forfeits), "unknown")
		}
		for _, opponent := range order {
			line = append(line, cmp.Or(cells[Pairing{i, opponent}], "."))
		}
		row(append(line, "  "+p.Name)...)
	}
	_ = table.Flush() // a builder cannot fail
	return text.String() + "Elo is above the players' mean, with 95% margins. Each cell is won-drawn-lost.\n"
}

func (p Player) eloText() string {
	return rating.Interval{Elo: p.Elo, Low: p.Elo - p.EloError, High: p.Elo + p.EloError, Bound: p.Bound}.AsLead().Rounded()
}
