package protocol

import (
	"time"

	"chuhe/game"
)

// An Engine takes the requests that front ends make. Searches and counts are queued and
// run in order, and are answered on another goroutine.
type Engine interface {
	// Identity returns what the engine calls itself, and who made it.
	Identity() (name, author string)
	// Game returns the game under the rules now in force.
	Game() game.Game
	ChangeRules(change func(*game.Rules)) error
	Options() []Option
	// NewGame makes the next search forget the earlier ones.
	NewGame()
	// Ready answers once the engine can search without delay, or with why it cannot.
	Ready(answer func(error))

	Search(Go, Listener)
	// Perft counts the move sequences after each legal move. A bad position gives nil and no error.
	Perft(p Position, depth int, answer func(byMove map[string]uint64, err error))
	// PonderHit starts the clock of a search that ponders.
	PonderHit(drawOffered bool)
	// Stop ends all the work in the queue after grace, and reports whether there was any.
	Stop(grace time.Duration) bool
	// Wait lets the work in the queue run to its limits, and ends any that has none.
	Wait()
}

// A Go is a request to search. The engine keeps its position.
type Go struct {
	Position Position
	// Only lists the moves that may be played. With none, the answer is no move.
	Only []game.Move
	Limits
	// Mate asks for a mate in so many moves.
	Mate int
	// Infinite holds the answer back until Stop, and Ponder until that or PonderHit.
	Infinite, Ponder bool
	DrawOffered      bool
}

// NeedsStop reports whether the search holds its answer back, or has no limit at all.
func (g Go) NeedsStop() bool {
	return g.Infinite || g.Ponder || !g.Timed() && g.Nodes == 0 && g.Depth == 0 && g.Mate == 0
}

// A Listener is told how a search goes. Done always comes, and comes last.
type Listener interface {
	Progress(Progress)
	// Mated says that the position has no legal move.
	Mated()
	Failed(error)
	// Done gives the play expected, which is empty if there is no move.
	Done(moves []string, acceptDraw bool)
}

// A Progress is how far a search has come, and what it makes of the best moves.
type Progress struct {
	Depth, Nodes int
	// TableHits counts the positions that an endgame table answered.
	TableHits int
	Time      time.Duration
	// Variations are in order, best first. There may be none yet.
	Variations []Variation
}

// A Variation is a first move and the play expected after it, judged from the mover's view.
type Variation struct {
	Moves []string
	// Score is in hundredths of a pawn, or from ScoreOfMate.
	Score int
	// WDL is the chances to win, draw and lose in thousandths, or all 0 to leave them out.
	WDL [3]int
}
