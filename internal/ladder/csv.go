package ladder

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
)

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
