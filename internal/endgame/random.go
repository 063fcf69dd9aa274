package endgame

import (
	"iter"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/tablefile"
)

// RandomPosition returns a legal xiangqi ending that the rules have not decided. Each side has up to three attackers and any guards.
func RandomPosition(g game.Game, random *rand.Rand) game.State {
	// An attacker is drawn from those that a side begins with, but pawns count as three.
	stock := []xiangqi.Kind{xiangqi.Rook, xiangqi.Rook, xiangqi.Cannon, xiangqi.Cannon, xiangqi.Horse, xiangqi.Horse, xiangqi.Pawn, xiangqi.Pawn, xiangqi.Pawn}
	for s := g.Start().(*xiangqi.Position); ; {
		p := index.Position{Mover: game.Seat(random.IntN(2))}
		for side := range game.Seat(2) {
			kinds := []xiangqi.Kind{xiangqi.King}
			for _, i := range random.Perm(len(stock))[:random.IntN(index.MostAlike+1)] {
				kinds = append(kinds, stock[i])
			}
			for _, guard := range []xiangqi.Kind{xiangqi.Advisor, xiangqi.Advisor, xiangqi.Elephant, xiangqi.Elephant} {
				if random.IntN(3) > 0 {
					kinds = append(kinds, guard)
				}
			}
			for _, kind := range kinds {
				squares := index.Reach(side, kind)
				p.Add(xiangqi.Piece{Side: side, Kind: kind}, squares[random.IntN(len(squares))])
			}
		}
		if !s.SetUp(p.Pieces, p.Mover) || game.Judge(s).Over() {
			continue
		}
		// The reader of FENs also knows which pawns could not stand together.
		if parsed, err := g.Parse(s.FEN()); err == nil {
			return parsed
		}
	}
}

// A Sampler draws positions from the tables, with their results. Each thread needs its own.
type Sampler struct {
	tables    *Tables
	materials []index.Material
	weights   []float64
	position  xiangqi.Position
}

// NewSampler returns nil if there are no tables. A table's share goes with the square root of its size, so that the small ones are seen too.
func (t *Tables) NewSampler() *Sampler {
	if t == nil || len(t.byMaterial) == 0 {
		return nil
	}
	s := &Sampler{tables: t, materials: t.Materials()}
	for _, m := range s.materials {
		s.weights = append(s.weights, math.Sqrt(float64(t.byMaterial[m].Values)))
	}
	return s
}

// An Answer is a position's result. In a win or a loss, Distance counts the plies to the next capture or mate.
type Answer struct {
	Result   game.Result
	Distance int
}

// Chances returns a seat's chances to win, draw and lose, as a network should learn them. A distant
// win leans toward a draw, since a network that values all wins alike makes no progress without the tables.
func (a Answer) Chances(seat game.Seat) (chances [3]float32) {
	const halfWonAt = 100
	sure := halfWonAt / float32(halfWonAt+a.Distance)
	chances[1] = 1 - sure
	chances[1-a.Result.Score(seat)] += sure
	return chances
}

// Draw yields n positions whose results are exact, each good until the next.
// Most come from one block of one table, since reading a block costs more than learning from a position.
func (s *Sampler) Draw(n int, random *rand.Rand) iter.Seq2[game.State, Answer] {
	return func(yield func(game.State, Answer) bool) {
		for left := n; left > 0; {
			x := s.tables.byMaterial[s.materials[int(distuv.NewCategorical(s.weights, random).Rand())]].index()
			first := random.IntN(x.Size()) / tablefile.BlockValues * tablefile.BlockValues
			// Some blocks have no legal position.
			for tries := 4 * n; left > 0 && tries > 0; tries-- {
				p := x.Position(first + random.IntN(min(tablefile.BlockValues, x.Size()-first)))
				if !s.position.SetUp(p.Pieces, p.Mover) {
					continue
				}
				if value, ok := s.tables.lookUp(&s.position); ok && (value == tablefile.Draw || !value.Undecided()) {
					if left--; !yield(&s.position, Answer{resultOf(value, p.Mover), value.Distance()}) {
						return
					}
				}
			}
		}
	}
}
