// Package ratingtest simulates games between players of known strength.
package ratingtest

import (
	"math/rand/v2"

	"chuhe/internal/match/rating"
)

// A Style shapes results without changing the expected score.
type Style struct {
	// Draws is the draw rate between equals from a level opening.
	Draws float64
	// Bias, from 0 to 1, is how far an opening may favour one colour, which
	// correlates the two games of a pair.
	Bias float64
}

// Play returns the results of a player who is lead Elo stronger than its opponent.
func (s Style) Play(random *rand.Rand, lead float64, pairs int) (results rating.Pentanomial) {
	expected := rating.ExpectedScore(lead)
	for range pairs {
		edge := s.Bias * random.Float64() * min(expected, 1-expected)
		results.Add(s.game(random, expected+edge), s.game(random, expected-edge))
	}
	return results
}

func (s Style) game(random *rand.Rand, expected float64) (points float64) {
	draw := 2 * s.Draws * min(expected, 1-expected)
	switch roll := random.Float64(); {
	case roll < draw:
		return 0.5
	case roll < expected+draw/2:
		return 1
	}
	return 0
}
