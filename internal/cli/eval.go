package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/architecture"
	"chuhe/internal/export/nnue"
	"chuhe/internal/numeric/fastmath"
	"chuhe/internal/store/rundir"
)

type evalCommand struct {
	Net  string `arg:"" help:"A network file, a run folder, or an exported .nnue file."`
	FEN  string `name:"fen" xor:"position" placeholder:"FEN" help:"The position (default: the start)."`
	FENs string `name:"fens" xor:"position" placeholder:"FILE" help:"A file with a position on each line; - is standard input."`
	JSON bool   `name:"json" help:"Print one JSON object for each position."`
}

func (*evalCommand) Help() string {
	return `There is no search, and all is seen from the side to move. For an .nnue file it prints the score that Fairy-Stockfish computes.

Examples:

    chuhe eval runs/xiangqi
    chuhe eval runs/xiangqi --fen "4k4/9/9/9/9/9/9/9/4A4/4K3R w" --json
    chuhe eval xiangqi-chuhe.nnue --fens positions.txt --json`
}

// An evaluation is a report on a position: text by String, or else JSON.
type evaluation = fmt.Stringer

func (c *evalCommand) Run(env *environment) error {
	open := openNetworkEvaluation
	if strings.EqualFold(filepath.Ext(c.Net), nnue.Suffix) {
		open = openNNUEEvaluation
	}
	g, evaluate, err := open(c.Net)
	if err != nil {
		return err
	}
	show := func(fen string) error {
		s, err := g.Parse(fen)
		switch {
		case err != nil:
			return err
		case s.Mover() == game.Chance:
			return fmt.Errorf("no player is to move in %s", s.FEN())
		case c.JSON:
			return env.printJSON(evaluate(s))
		}
		env.printf("%v", evaluate(s))
		return nil
	}
	if c.FENs != "" {
		return c.showEach(env, show)
	}
	return show(cmp.Or(c.FEN, g.Start().FEN()))
}

func (c *evalCommand) showEach(env *environment, show func(fen string) error) error {
	name, source := "standard input", env.stdin
	if c.FENs != "-" {
		file, err := os.Open(c.FENs)
		if err != nil {
			return err
		}
		defer file.Close()
		name, source = c.FENs, file
	}
	lines := bufio.NewScanner(source)
	for number := 1; lines.Scan() && env.ctx.Err() == nil; number++ {
		if fen := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF")); fen != "" {
			if err := show(fen); err != nil {
				return fmt.Errorf("%s, line %d: %w", name, number, err)
			}
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	return nil
}

type networkEvaluation struct {
	FEN      string           `json:"fen"`
	Encoding string           `json:"encoding"`
	Inputs   []uint16         `json:"inputs"`
	Value    float32          `json:"value"`
	Win      float32          `json:"win"`
	Draw     float32          `json:"draw"`
	Loss     float32          `json:"loss"`
	Moves    []moveEvaluation `json:"moves"`
}

type moveEvaluation struct {
	Move        string   `json:"move"`
	Probability float32  `json:"probability"`
	Logit       float32  `json:"logit"`
	Inputs      []uint16 `json:"inputs"`
}

func openNetworkEvaluation(path string) (game.Game, func(game.State) evaluation, error) {
	n, g, err := rundir.LoadPlayable(path)
	if err != nil {
		return nil, nil, err
	}
	encoder, err := n.NewEncoder(g)
	if err != nil {
		return nil, nil, err
	}
	evaluator, err := n.NewFloatEvaluator(n.Weights, g)
	return g, func(s game.State) evaluation { return evaluateNetwork(evaluator, encoder, game.View(s, s.Mover())) }, err
}

func evaluateNetwork(evaluator *architecture.FloatEvaluator, encoder game.Encoder, s game.State) networkEvaluation {
	encoding := encoder.Encoding()
	e := networkEvaluation{FEN: s.FEN(), Encoding: encoding.Name, Moves: []moveEvaluation{}}
	e.Inputs = slices.Sorted(slices.Values(encoder.Position(s, 0)))
	e.Value, e.Draw = evaluator.Value(s)
	e.Win, e.Loss = max(1-e.Draw+e.Value, 0)/2, max(1-e.Draw-e.Value, 0)/2
	moves := s.AppendMoves(nil)
	if len(moves) == 0 {
		return e
	}
	logits := make([]float32, len(moves))
	evaluator.Policy(s, moves, logits)
	probabilities, inputs := slices.Clone(logits), slices.Clone(encoder.Moves(s, moves, 0))
	fastmath.Softmax(probabilities, 1)
	for i, m := range moves {
		e.Moves = append(e.Moves, moveEvaluation{s.MoveText(m), probabilities[i], logits[i], inputs[i*encoding.PerMove:][:encoding.PerMove]})
	}
	slices.SortStableFunc(e.Moves, func(a, b moveEvaluation) int { return cmp.Compare(b.Logit, a.Logit) })
	return e
}

func (e networkEvaluation) String() string {
	text := fmt.Appendf(nil, "%s\nInputs (%s): %v\nValue %+.3f: win %.1f%%, draw %.1f%%, loss %.1f%%\n",
		e.FEN, e.Encoding, e.Inputs, e.Value, 100*e.Win, 100*e.Draw, 100*e.Loss)
	for _, m := range e.Moves {
		text = fmt.Appendf(text, "%s %5.1f%%\n", m.Move, 100*m.Probability)
	}
	if len(e.Moves) == 0 {
		text = append(text, "There is no legal move.\n"...)
	}
	return string(text)
}

type nnueEvaluation struct {
	FEN   string `json:"fen"`
	Score int    `json:"score"`
	// RedPawns is the figure on the engine's "NNUE evaluation" line.
	RedPawns float64 `json:"red_pawns"`
}

func openNNUEEvaluation(path string) (game.Game, func(game.State) evaluation, error) {
	n, err := nnue.Load(path)
	if err != nil {
		return nil, nil, err
	}
	g, err := xiangqi.New(game.Rules{})
	return g, func(s game.State) evaluation {
		score := n.Evaluate(s.(*xiangqi.Position))
		forRed := score * game.FirstWins.Score(s.Mover())
		return nnueEvaluation{s.FEN(), score, float64(forRed) / nnue.UnitsPerPawn}
	}, err
}

func (e nnueEvaluation) String() string {
	return fmt.Sprintf("%s\nScore %+d for the side to move, which is %+.2f pawns for Red\n", e.FEN, e.Score, e.RedPawns)
}
