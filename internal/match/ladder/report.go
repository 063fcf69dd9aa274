package ladder

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"chuhe/internal/match/rating"
)

// A Report is the outcome of a ladder. Every number in it is finite.
type Report struct {
	// Players lists random, each run's generations from the oldest, and the anchors.
	Players []Player `json:"players"`
	// Zero names the player that ratings are measured from.
	Zero string `json:"zero"`
	// Differences compares each two runs.
	Differences []Difference `json:"differences"`
	Nodes       int          `json:"nodes"`     // a network's simulations a move
	NewGames    int          `json:"new_games"` // played by this call
	// Complete is false if the ladder was interrupted before everyone had their games.
	Complete bool     `json:"complete"`
	Files    []string `json:"files"` // the CSV and the charts, if this call wrote them
	Folder   string   `json:"folder"`
}

// A Player is a row of the ladder. The pointers are nil for an anchor.
type Player struct {
	Name       string `json:"name"`
	Run        string `json:"run,omitempty"`
	Generation *int   `json:"generation,omitempty"`
	// Elo is measured from the report's Zero, and EloError is its 95% margin.
	Elo      float64      `json:"elo"`
	EloError float64      `json:"elo_error"`
	Bound    rating.Bound `json:"bound,omitempty"`
	// Gain is the lead over the run's previous row, if the games measure it.
	Gain      *float64 `json:"gain,omitempty"`
	GainError *float64 `json:"gain_error,omitempty"`
	Games     int      `json:"games"`
	Forfeits  int      `json:"forfeits,omitempty"` // by either side, in those games
	// ChaseLosses counts those that an outside engine lost by the chase rule.
	ChaseLosses int `json:"chase_losses,omitempty"`
	// TrainingGames and CPUSeconds are what the run had spent on reaching the generation.
	TrainingGames *int     `json:"training_games,omitempty"`
	CPUSeconds    *float64 `json:"cpu_seconds,omitempty"`
}

func (f *field) players(s standings, zero *entrant) []Player {
	players := make([]Player, len(f.entrants))
	for i, e := range f.entrants {
		elo := s.lead(e, zero)
		pairs, forfeits := f.results.totals(e.key)
		p := Player{Name: e.name, Elo: tenths(elo.Elo), EloError: tenths(elo.Margin()), Bound: elo.Bound, Games: 2 * pairs, Forfeits: forfeits, ChaseLosses: f.results.chaseLosses(e.key)}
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

// A Difference is the lead of one run's champion over another's. Its margin leaves out the uncertainty that their ratings share.
type Difference struct {
	First    string       `json:"first"`
	Second   string       `json:"second"`
	Elo      float64      `json:"elo"`
	EloError float64      `json:"elo_error"`
	Bound    rating.Bound `json:"bound,omitempty"`
}

// champions returns the last entrant of each run.
func (f *field) champions() (champions []*entrant) {
	for i, e := range f.entrants {
		if e.run != nil && (i+1 == len(f.entrants) || f.entrants[i+1].run != e.run) {
			champions = append(champions, e)
		}
	}
	return champions
}

func (f *field) differences(s standings) []Difference {
	differences, champions := []Difference{}, f.champions()
	for i, first := range champions {
		for _, second := range champions[:i] {
			lead := s.lead(first, second)
			differences = append(differences, Difference{first.name, second.name, tenths(lead.Elo), tenths(lead.Margin()), lead.Bound})
		}
	}
	return differences
}

// tenths rounds to one decimal. Adding zero turns −0 into 0.
func tenths(value float64) float64 { return math.Round(10*value)/10 + 0 }

// encodeCSV has the columns of [Player], under their JSON names.
func encodeCSV(players []Player) ([]byte, error) {
	rows := [][]string{{"name", "run", "generation", "elo", "elo_error", "bound", "gain", "gain_error", "games", "forfeits", "training_games", "cpu_seconds"}}
	for _, p := range players {
		rows = append(rows, []string{
			textCell(p.Name), textCell(p.Run), optional(p.Generation, strconv.Itoa),
			decimal(p.Elo), decimal(p.EloError), string(p.Bound), optional(p.Gain, decimal), optional(p.GainError, decimal),
			strconv.Itoa(p.Games), strconv.Itoa(p.Forfeits), optional(p.TrainingGames, strconv.Itoa), optional(p.CPUSeconds, decimal),
		})
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}

// textCell keeps a spreadsheet from running a name as a formula.
func textCell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', 1, 64) }

func optional[T any](value *T, format func(T) string) string {
	if value == nil {
		return ""
	}
	return format(*value)
}
