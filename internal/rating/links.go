package rating

// links says which players can be compared, directly or through others.
type links struct {
	played [][]bool // a chain of matches joins the two
	scored [][]bool // each player of a chain from the first to the second took points from the next
}

func newLinks(players int, matches []Match) links {
	played, scored := make([][]int, players), make([][]int, players)
	for _, m := range matches {
		if m.Results.Pairs() == 0 {
			continue
		}
		played[m.First] = append(played[m.First], m.Second)
		played[m.Second] = append(played[m.Second], m.First)
		if m.Results.Score() > 0 {
			scored[m.First] = append(scored[m.First], m.Second)
		}
		if m.Results.Score() < 1 {
			scored[m.Second] = append(scored[m.Second], m.First)
		}
	}
	return links{reachable(played), reachable(scored)}
}

func reachable(next [][]int) [][]bool {
	reached := make([][]bool, len(next))
	for start := range next {
		reached[start] = make([]bool, len(next))
		reached[start][start] = true
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, player := range next[queue[0]] {
				if !reached[start][player] {
					reached[start][player] = true
					queue = append(queue, player)
				}
			}
		}
	}
	return reached
}

// bound says which ends of a's lead over b the games limit (Ford, 1957).
func (l links) bound(a, b int) Bound {
	switch below, above := l.scored[a][b], l.scored[b][a]; {
	case below && above:
		return ""
	case below:
		return AtLeast
	case above:
		return AtMost
	}
	return Unknown
}
