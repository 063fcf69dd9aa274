package game

// Perft counts the sequences of depth plies from s, the usual test of a move
// generator. A move and its outcomes of chance are one ply, and draws by rule
// are ignored.
func Perft(s State, depth int) uint64 {
	_, chance := s.(ChanceState)
	counter := perftCounter{state: s, chance: chance}
	return counter.count(depth, 0)
}

type perftCounter struct {
	state  State
	chance bool
	lists  [][]Move // one for each level of recursion
}

func (c *perftCounter) count(depth, level int) uint64 {
	if !c.chance || c.state.Mover() != Chance {
		if depth == 0 {
			return 1
		}
		depth--
	}
	if level == len(c.lists) {
		c.lists = append(c.lists, make([]Move, 0, MaxMoves))
	}
	moves := c.state.AppendMoves(c.lists[level])
	if depth == 0 && !c.chance {
		return uint64(len(moves))
	}
	var nodes uint64
	for _, m := range moves {
		c.state.Play(m)
		nodes += c.count(depth, level+1)
		c.state.Undo()
	}
	return nodes
}
