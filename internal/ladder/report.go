package ladder

import (
	"math"

	"chuhe/internal/rating"
)

// A Report is the outcome of a ladder. Every number in it is finite.
type Report struct {
	// Players lists random, each run's generations from the oldest, and the engines.
	Players  []Player `json:"players"`
	Nodes    int      `json:"nodes"`     // a network's simulations a move
	NewGames int      `json:"new_games"` // played by this call
	// Complete is false if the ladder was interrupted before everyone had their games.
	Complete bool     `json:"complete"`
	Files    []string `json:"files"` // the CSV and the charts
}

// A Player is a row of the ladder. The pointers are nil for an anchor.
type Player struct {
	Name       string `json:"name"`
	Run        string `json:"run,omitempty"`
	Generation *int   `json:"generation,omitempty"`
	// Elo is measured from random, and EloError is its 95% margin.
	Elo      float64      `json:"elo"`
	EloError float64      `json:"elo_error"`
	Bound    rating.Bound `json:"bound,omitempty"`
	// Gain is the lead over the run's previous row, if the games measure it.
	Gain      *float64 `json:"gain,omitempty"`
	GainError *float64 `json:"gain_error,omitempty"`
	Games     int      `json:"games"`
	Forfeits  int      `json:"forfeits,omitempty"` // by either side, in those games
	// TrainingGames and CPUSeconds are what the run had spent on reaching the generation.
	TrainingGames *int     `json:"training_games,omitempty"`
	CPUSeconds    *float64 `json:"cpu_seconds,omitempty"`
}

func (f *field) players(s standings) []Player {
	players := make([]Player, len(f.entrants))
	for i, e := range f.entrants {
		elo := s.lead(e, f.entrants[0])
		pairs, forfeits := f.results.totals(e.key)
		p := Player{Name: e.name, Elo: tenths(elo.Elo), EloError: tenths(elo.Margin()), Bound: elo.Bound, Games: 2 * pairs, Forfeits: forfeits}
		if e.run != nil {
			p.Run, p.Generation = e.run.Path, &e.generation
			if spent, known := e.run.spentOn(e.generation); known {
				p.TrainingGames, p.CPUSeconds = new(int(spent.Games)), new(math.Round(1000*spent.CPUSeconds)/1000)
			}
			if previous := f.entrants[i-1]; previous.run == e.run {
				if gain := s.lead(e, previous); gain.Bound == "" {
					p.Gain, p.GainError = new(tenths(gain.Elo)), new(tenths(gain.Margin()))
				}
			}
		}
		players[i] = p
	}
	return players
}

// tenths rounds to one decimal. Adding zero turns −0 into 0.
func tenths(value float64) float64 { return math.Round(10*value)/10 + 0 }
