package cli

import (
	"fmt"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
)

type judgeCommand struct {
	positionFlags
	Rules           string   `default:"asian" placeholder:"R" help:"The repetition rules: asian (default) or check-only."`
	NoCaptureLimit  int      `placeholder:"PLIES" help:"Plies without a capture that draw (default: the game's own, 120 in xiangqi)."`
	RepetitionLimit int      `placeholder:"N" help:"In banqi, the occurrence of a position that draws (default: 3)."`
	Moves           []string `arg:"" optional:"" name:"move" help:"Moves in ICCS (h2e2), WXF (C2.5) or Chinese (炮二平五). A letter follows for each piece revealed (c2c2h)."`
}

func (*judgeCommand) Help() string {
	return `It prints red_wins, black_wins, draw or ongoing, a space, and the reason.

The verdict is for the position after the last move. Players may go on past a repetition, the no-capture limit or dead material, so the moves may too; standard error then names the ply at which the game could have ended. An illegal move is an error, and so is any move after mate.

Examples:

    chuhe judge b0c2 b9c7 c2b0 c7b9 b0c2 b9c7 c2b0 c7b9
    chuhe judge --fen "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w" i8i9 e9e8 i9i8 e8e9 i8i9 e9e8 i9i8 e8e9
    chuhe judge --rules check-only 炮二平五 马8进7
    chuhe judge --game jieqi b2b9Pn a9b9c`
}

// resultWord names a winner by colour, which in banqi may be either seat's.
func resultWord(state game.State, result game.Result) string {
	if result == game.Ongoing {
		return "ongoing"
	}
	return [3]string{"black_wins", "draw", "red_wins"}[1+result.Score(game.RedSeat(state))]
}

func (c *judgeCommand) Run(env *environment) error {
	state, err := c.state(game.Rules{Repetition: c.Rules, NoCaptureLimit: c.NoCaptureLimit, RepetitionLimit: c.RepetitionLimit})
	if err != nil {
		return err
	}
	ranOn := false
	// Splitting lets a script pass all its moves as one argument.
	for played, text := range strings.Fields(strings.Join(c.Moves, " ")) {
		legal := len(state.AppendMoves(nil))
		verdict := game.Judge(state)
		if legal == 0 {
			return fmt.Errorf("ply %d: %.20q is illegal: the game has ended in %s", played+1, text, verdict.Reason)
		}
		if verdict.Over() && !ranOn {
			ranOn = true
			env.logf("The game could have ended after ply %d: %s %s", played, resultWord(state, verdict.Result), verdict.Reason)
		}
		if _, err := record.PlayPly(state, text, nil); err != nil {
			return fmt.Errorf("ply %d: %w", played+1, err)
		}
	}
	verdict := game.Judge(state)
	if !verdict.Over() {
		verdict.Reason = "no rule ends the game here"
	}
	env.printf("%s %s\n", resultWord(state, verdict.Result), verdict.Reason)
	return nil
}
