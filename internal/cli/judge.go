package cli

import (
	"fmt"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

func init() {
	commands = append(commands, entry{"judge", "Play some moves and say how the game stands.", func() command { return new(judgeCommand) }})
}

type judgeCommand struct {
	positionFlags
	Rules          string   `default:"asian" placeholder:"R" help:"The repetition rules: asian (default) or check-only."`
	NoCaptureLimit int      `placeholder:"PLIES" help:"Plies without a capture that draw (default: the game's own, 120 in xiangqi)."`
	Moves          []string `arg:"" optional:"" name:"move" help:"Moves in ICCS (h2e2), WXF (C2.5) or Chinese (炮二平五)."`
}

func (*judgeCommand) Help() string {
	return `It prints red_wins, black_wins, draw or ongoing, a space, and the reason.

The verdict is for the position after the last move. Players may go on past a repetition, the no-capture limit or dead material, so the moves may too; standard error then names the ply at which the game could have ended. An illegal move is an error, and so is any move after mate.

Examples:

    chuhe judge b0c2 b9c7 c2b0 c7b9 b0c2 b9c7 c2b0 c7b9
    chuhe judge --fen "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w" i8i9 e9e8 i9i8 e8e9 i8i9 e9e8 i9i8 e8e9
    chuhe judge --rules check-only 炮二平五 马8进7`
}

var resultWords = map[game.Result]string{
	game.Ongoing: "ongoing", game.FirstWins: "red_wins", game.SecondWins: "black_wins", game.Draw: "draw",
}

func (c *judgeCommand) Run(env *environment) error {
	state, err := c.state(game.Rules{Repetition: c.Rules, NoCaptureLimit: c.NoCaptureLimit})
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
			env.logf("The game could have ended after ply %d: %s %s", played, resultWords[verdict.Result], verdict.Reason)
		}
		m, err := parseAnyNotation(state, text)
		if err != nil {
			return fmt.Errorf("ply %d: %w", played+1, err)
		}
		state.Play(m)
	}
	verdict := game.Judge(state)
	if !verdict.Over() {
		verdict.Reason = "no rule ends the game here"
	}
	env.printf("%s %s\n", resultWords[verdict.Result], verdict.Reason)
	return nil
}

func parseAnyNotation(state game.State, text string) (game.Move, error) {
	if p, ok := state.(*xiangqi.Position); ok {
		return record.ParseMove(p, text)
	}
	return state.ParseMove(text)
}
