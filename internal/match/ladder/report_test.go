package ladder

import "testing"

func TestCSVKeepsNamesAsText(t *testing.T) {
	got, err := encodeCSV([]Player{
		{Name: "random", Games: 120},
		{
			Name: `=A1&"楚",gen=3`, Run: " -a", Generation: new(3), Elo: -12.5, EloError: 40, Bound: "at_most",
			Gain: new(-2.0), GainError: new(30.1), Games: 124, Forfeits: 1, TrainingGames: new(900), CPUSeconds: new(15.04),
		},
	})
	const want = `name,run,generation,elo,elo_error,bound,gain,gain_error,games,forfeits,training_games,cpu_seconds
random,,,0.0,0.0,,,,120,0,,
"'=A1&""楚"",gen=3",' -a,3,-12.5,40.0,at_most,-2.0,30.1,124,1,900,15.0
`
	if err != nil || string(got) != want {
		t.Errorf("got %v and\n%s, want \n%s", err, got, want)
	}
}
