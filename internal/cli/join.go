package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/cluster"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/output"
)

const workerProgressInterval = 200 * time.Millisecond

// joinFlags make selfplay a worker.
type joinFlags struct {
	Join string `placeholder:"HOST:PORT" help:"Play for the run that listens there, or at a nats:// or tls:// URL."`
	fingerprintFlag
	Receipts string `placeholder:"FILE" help:"With --join, append a line of moves for each game that the learner acknowledges."`
	forceFlag
}

// receiptsKind is lines of moves, each of which has a square in it. Any game's will do.
var receiptsKind = output.Matching("a list of receipts", `^([a-i]\d\S{0,5}( \S{1,7})*\r?\n)+([a-i]\d|$)`)

func (c *selfplayCommand) workerOptions(threads int) (options cluster.WorkerOptions, err error) {
	address, err := c.address("--join", c.Join)
	switch {
	case err != nil:
		return options, err
	case c.Force && c.Receipts == "":
		return options, usagef("--force goes with --receipts")
	case address == nil:
		return options, usagef("--receipts goes with --join")
	case c.Dir+c.Game+c.Config+c.Rules+c.Net+c.Starts != "" || len(c.Set) > 0 || c.Seed != 0:
		return options, usagef("--join takes no --dir, --game, --config, --set, --rules, --net, --starts or --seed: the learner decides those")
	}
	return cluster.WorkerOptions{Address: *address, Token: secret(cluster.TokenVariable), Threads: threads, Games: c.Games}, nil
}

func (c *selfplayCommand) join(env *environment, threads int) error {
	options, err := c.workerOptions(threads)
	if err != nil {
		return err
	}
	if c.Receipts != "" {
		file, err := c.guard().Append(c.Receipts, receiptsKind)
		if err != nil {
			return err
		}
		defer file.Close()
		options.Stored = func(g game.Game, games []*data.Game) error { return writeMoves(file, g, games) }
	}
	var progress *stageProgress
	options.Say = func(line string) { progress.say(line) }
	worker, err := cluster.NewWorker(options)
	if err != nil {
		return err
	}
	progress = newStageProgress(env, func(p *stageProgress) (string, float64) {
		return describeWorker(worker, p), shareOf(worker.Tally().Stored, c.Games)
	})
	ended := make(chan error)
	go func() { ended <- worker.Work(env.ctx) }()
	for {
		select {
		case <-time.After(workerProgressInterval):
			progress.Progress(pipeline.Status{})
		case err := <-ended:
			progress.clear()
			printWorkerSummary(env, worker.Tally(), c.Join)
			return err
		}
	}
}

func describeWorker(worker *cluster.Worker, p *stageProgress) string {
	champion, joined := worker.Champion()
	if !joined {
		return "waiting for the learner"
	}
	tally := worker.Tally()
	text := fmt.Sprintf("champion %d, %d games stored, %.0f games/s", champion, tally.Stored, p.perSecond(tally.Stored))
	if tally.Held {
		text += fmt.Sprintf(", paused until the learner takes %d more", tally.Unsettled())
	}
	return text
}

func printWorkerSummary(env *environment, tally cluster.Tally, address string) {
	if tally.Played > 0 {
		env.printf("Added %d games (%d positions) to the run at %s.\n", tally.Stored, tally.Positions, address)
	}
	if tally.Unsettled() > 0 {
		env.logf("Warning: the last %d games have no receipt, and may be lost.", tally.Unsettled())
	}
}

// writeMoves writes a line for each game.
func writeMoves(w io.Writer, g game.Game, games []*data.Game) error {
	var text strings.Builder
	for _, stored := range games {
		var moves []string
		if _, err := stored.Replay(g, func(ply *data.Ply, s game.State, _ []game.Move) { moves = append(moves, s.MoveText(ply.Move)) }); err != nil {
			return err
		}
		text.WriteString(strings.Join(moves, " ") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}
