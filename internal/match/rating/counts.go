// Package rating turns game results into strength: Elo with its interval, the
// sequential test of a match, and a joint fit of many players.
//
// Match statistics are those of Fishtest and fastchess. The sequential test is
// Van den Bergh's generalised SPRT for multinomial results.
package rating

// A Tally is the result of a match: a [Pentanomial] or a [Trinomial].
type Tally interface {
	sample() sample
}

// A Pentanomial counts pairs of games, each one opening played from both
// sides, by the first player's half-points: 0 is two losses and 4 two wins.
type Pentanomial [5]int

// Add counts a pair, given the first player's points in each game: 0, 0.5 or 1.
func (p *Pentanomial) Add(first, second float64) { p[int(2*(first+second))]++ }

// Pairs returns the number of pairs counted.
func (p Pentanomial) Pairs() int { return p[0] + p[1] + p[2] + p[3] + p[4] }

// Score returns the first player's share of the points, or 0.5 before any game.
func (p Pentanomial) Score() float64 { return p.sample().mean() }

// Estimate returns the first player's strength relative to the second's.
func (p Pentanomial) Estimate() Estimate { return p.sample().estimate() }

func (p Pentanomial) sample() sample { return newSample(p[:]) }

// A Trinomial counts single games: the first player's losses, draws and wins.
type Trinomial [3]int

// Add counts a game, given the first player's points: 0, 0.5 or 1.
func (t *Trinomial) Add(points float64) { t[int(2*points)]++ }

// Games returns the number of games counted.
func (t Trinomial) Games() int { return t[0] + t[1] + t[2] }

// Score returns the first player's share of the points, or 0.5 before any game.
func (t Trinomial) Score() float64 { return t.sample().mean() }

// Estimate returns the first player's strength relative to the second's.
func (t Trinomial) Estimate() Estimate { return t.sample().estimate() }

func (t Trinomial) sample() sample { return newSample(t[:]) }

// weights holds a number for each bin; a trinomial uses the first three.
type weights [len(Pentanomial{})]float64

// A sample weighs bins whose scores are spaced evenly from 0 to 1.
type sample struct {
	weight weights
	bins   int
}

func newSample(counts []int) sample {
	s := sample{bins: len(counts)}
	for i, count := range counts {
		s.weight[i] = float64(count)
	}
	return s
}

func (s sample) score(bin int) float64 { return float64(bin) / float64(s.bins-1) }

func (s sample) gamesPerObservation() float64 { return float64(s.bins-1) / 2 }

func (s sample) size() (total float64) {
	for _, w := range s.weight {
		total += w
	}
	return total
}

func (s sample) mean() float64 {
	if s.size() == 0 {
		return 0.5
	}
	var sum float64
	for i := range s.bins {
		sum += s.weight[i] * s.score(i)
	}
	return sum / s.size()
}

// variance is that of one observation, without Bessel's correction.
func (s sample) variance() float64 {
	mean := s.mean()
	var sum float64
	for i := range s.bins {
		sum += s.weight[i] * (s.score(i) - mean) * (s.score(i) - mean)
	}
	return sum / s.size()
}
