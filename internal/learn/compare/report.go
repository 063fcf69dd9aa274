package compare

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"chuhe/internal/match/tournament"
)

// A Report rates each config. Every number is finite, and each error is a 95% margin.
type Report struct {
	// Zero says what the ratings are measured from.
	Zero     string   `json:"zero"`
	Configs  []Config `json:"configs"`
	Games    int      `json:"games"`
	Forfeits int      `json:"forfeits"`
	// Chart is the path of the picture of the learning curves.
	Chart string `json:"chart"`
}

// A Config is the mean of one config's runs.
type Config struct {
	Name     string  `json:"name"`
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_error"`
	// Lead is over the first config.
	Lead      float64  `json:"lead"`
	LeadError float64  `json:"lead_error"`
	Runs      []Result `json:"runs"`
	Curve     []Point  `json:"curve"`
}

// A Result is one run's rating, with the error of its games alone.
type Result struct {
	Dir      string  `json:"dir"`
	Seed     int64   `json:"seed"`
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_error"`
}

func (o Options) report(contest *tournament.Tournament, trials []trial) (*Report, error) {
	ratings, err := contest.Fit()
	if err != nil {
		return nil, err
	}
	played, err := contest.Report()
	r := &Report{Zero: "the mean of all the runs", Configs: make([]Config, len(o.Configs)), Games: played.Games, Forfeits: played.Forfeits}
	groups, elos := make([][]int, len(o.Configs)), make([][]float64, len(o.Configs))
	var zero []int
	firstEnd := len(stages) * len(trials)
	for i, t := range trials {
		groups[t.config], zero = append(groups[t.config], firstEnd+i), append(zero, firstEnd+i)
	}
	if o.Opponent != nil {
		r.Zero, zero = o.Opponent.Name, []int{firstEnd + len(trials)}
	}
	for i, t := range trials {
		elo, c := ratings.GroupLead([]int{firstEnd + i}, zero), &r.Configs[t.config]
		c.Runs, elos[t.config] = append(c.Runs, Result{t.path, t.initial.Config.Seed, elo.Elo, elo.Margin()}), append(elos[t.config], elo.Elo)
	}
	spread := seedsMargin(elos)
	for i := range r.Configs {
		c, elo := &r.Configs[i], ratings.GroupLead(groups[i], zero)
		c.Name, c.Elo, c.EloError = o.Configs[i], elo.Elo, max(elo.Margin(), spread)
		budget, _ := o.budget()
		for stage, share := range stages {
			var earlier []int
			for _, end := range groups[i] {
				earlier = append(earlier, end-firstEnd+stage*len(trials))
			}
			elo := ratings.GroupLead(earlier, zero)
			c.Curve = append(c.Curve, Point{share * budget, elo.Elo, max(elo.Margin(), spread)})
		}
		c.Curve = append(c.Curve, Point{budget, c.Elo, c.EloError})
		if lead := ratings.GroupLead(groups[i], groups[0]); i > 0 {
			c.Lead, c.LeadError = lead.Elo, max(lead.Margin(), math.Sqrt2*spread)
		}
	}
	return r, err
}

// seedsMargin returns the 95% margin of a config's mean that the spread between seeds implies, pooled over the configs.
func seedsMargin(elos [][]float64) float64 {
	seeds := float64(len(elos[0]))
	if seeds < 2 {
		return 0
	}
	var variance float64
	for _, own := range elos {
		variance += stat.Variance(own, nil) / float64(len(elos))
	}
	t := distuv.StudentsT{Sigma: 1, Nu: (seeds - 1) * float64(len(elos))}
	return t.Quantile(0.975) * math.Sqrt(variance/seeds)
}

// String lays the report out for people, in whole lines.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Elo above %s, with 95%% margins\n", r.Zero)
	for _, c := range r.Configs {
		var runs []string
		for _, run := range c.Runs {
			runs = append(runs, fmt.Sprintf("%+.0f ± %.0f", run.Elo, run.EloError))
		}
		fmt.Fprintf(&text, "%+5.0f ± %3.0f  %s  (by seed: %s)\n", c.Elo, c.EloError, c.Name, strings.Join(runs, ", "))
	}
	fmt.Fprintf(&text, "Lead over %s\n", r.Configs[0].Name)
	for _, c := range r.Configs[1:] {
		fmt.Fprintf(&text, "%+5.0f ± %3.0f  %s\n", c.Lead, c.LeadError, c.Name)
	}
	fmt.Fprintf(&text, "The learning curves are in %s.\n", r.Chart)
	if len(r.Configs[0].Runs) < 2 {
		text.WriteString("With one seed, the margins leave out the luck of training.\n")
	}
	if r.Forfeits > 0 {
		fmt.Fprintf(&text, "WARNING: %d of the %d games were forfeited. A match in chuhe arena shows why.\n", r.Forfeits, r.Games)
	}
	return text.String()
}
