// Package data keeps games with their search targets, in files called shards.
//
// Games are stored as moves, not as features, so old games can train a new
// architecture. docs/formats.md describes the files.
package data

import (
	"fmt"
	"slices"

	"chuhe/game"
)

// A Source says where a game came from. Stored games hold these values, and a later release may add others.
type Source uint8

// The sources of games.
const (
	// SelfPlay is the champion against itself.
	SelfPlay Source = iota
	// Gate is a candidate against the champion.
	Gate
	// Imported is a game from outside. It has no search values.
	Imported
)

// An Ending says what stopped a game. Stored games hold these values, and a later release may add others.
type Ending uint8

// The ways in which a game stops.
const (
	// ByRule means that replaying the moves gives the result.
	ByRule Ending = iota
	// Resigned means that search saw a lost position.
	Resigned
	// TooLong is a draw declared at the limit on a game's length.
	TooLong
	// Stated means that the result, which may be game.Ongoing, is what a record states.
	Stated
	// Level is a draw declared because search saw no progress for either side.
	Level
	// ByTable means that an endgame table gave the result.
	ByTable
)

// MaxPlies bounds the length of a stored game.
const MaxPlies = 1 << 14

// A Game is one game as training needs it.
type Game struct {
	// Start is the first position's FEN, or "" for the usual one.
	Start  string
	Plies  []Ply
	Result game.Result
	Ending Ending
	Source Source
	// Generation numbers the champion that played.
	Generation int
	// Candidate is true for the seat that had the candidate in a gate game, if the shard says which that was.
	Candidate [2]bool
}

// A Ply is a move, with what search thought of the position before it.
type Ply struct {
	Move game.Move
	// Value is the mover's chance to win less its chance to lose, and Draw its chance to draw.
	Value, Draw float32
	// Policy is empty for a ply without training targets, such as an opening move or an outcome of chance, and if ValueOnly is set.
	Policy Policy
	// ValueOnly marks a ply that teaches its value and no policy.
	ValueOnly bool
}

// Teaches reports whether the ply has a training target.
func (p *Ply) Teaches() bool { return p.Policy.Len > 0 || p.ValueOnly }

// Positions counts the plies that carry targets.
func (g *Game) Positions() int {
	n := 0
	for i := range g.Plies {
		if g.Plies[i].Teaches() {
			n++
		}
	}
	return n
}

// Replay plays the game through and checks that every move, played or named in
// a policy, is legal. It returns the last state. If visit is not nil, it is
// called before each ply with the state and its legal moves.
func (g *Game) Replay(gameType game.Game, visit func(ply *Ply, s game.State, moves []game.Move)) (game.State, error) {
	s := gameType.Start()
	if g.Start != "" {
		var err error
		if s, err = gameType.Parse(g.Start); err != nil {
			return nil, err
		}
	}
	moves := make([]game.Move, 0, game.MaxMoves)
	for i := range g.Plies {
		ply := &g.Plies[i]
		moves = s.AppendMoves(moves[:0])
		illegal := func(m game.Move) bool { return !slices.Contains(moves, m) }
		if illegal(ply.Move) || slices.ContainsFunc(ply.Policy.Moves[:ply.Policy.Len], illegal) {
			return nil, fmt.Errorf("ply %d has a move that is illegal in %s", i+1, s.FEN())
		}
		if ply.Teaches() && s.Mover() == game.Chance {
			return nil, fmt.Errorf("ply %d gives a target to chance", i+1)
		}
		if visit != nil {
			visit(ply, s, moves)
		}
		s.Play(ply.Move)
	}
	return s, nil
}

// Verify replays the game, and also checks a result that the rules are said to give.
func (g *Game) Verify(gameType game.Game) error {
	s, err := g.Replay(gameType, nil)
	if err != nil {
		return err
	}
	if verdict := game.Judge(s); g.Ending == ByRule && (verdict.Result != g.Result || !verdict.Over()) {
		return fmt.Errorf("its result is %v, but the rules give %v", g.Result, verdict.Result)
	}
	return nil
}
