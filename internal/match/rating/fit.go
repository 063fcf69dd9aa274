package rating

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"
)

// A Match is all the pairs between two players, numbered from 0.
type Match struct {
	First, Second int
	Results       Pentanomial // the first player's
}

// Ratings are the joint fit of many players. Player 0 is the anchor, at 0 Elo.
type Ratings struct {
	strength   []float64  // in log-odds
	inverse    *mat.Dense // of the information matrix: the covariance, were there no draws
	covariance *mat.Dense
	links      links
}

// Fit finds the ratings under which the matches' scores are likeliest, with a
// draw as half a win (Bradley and Terry's model).
//
// Firth's penalty (1993) keeps ratings finite under sweeps, and unlike a fixed
// number of virtual draws it does not shrink a long chain of players. The
// covariance is a sandwich estimate over pairs, so it allows for draws and for
// openings that favour one side.
func Fit(players int, matches []Match) (*Ratings, error) {
	r := &Ratings{strength: make([]float64, players), links: newLinks(players, matches)}
	f := fitter{Ratings: r, dispersion: 1}
	for _, m := range matches {
		if m.Results.Pairs() > 0 && r.Connected(0, m.First) {
			f.matches = append(f.matches, m)
		}
	}
	// The penalty's weight comes from the residuals, so it takes a second pass.
	if err := f.maximise(); err != nil {
		return nil, err
	}
	f.dispersion = f.measureDispersion()
	if err := f.maximise(); err != nil {
		return nil, err
	}
	r.covariance = new(mat.Dense)
	r.covariance.Product(r.inverse, f.laplacian(f.scatter), r.inverse)
	return r, nil
}

// Lead returns a's rating less b's. Between neighbours its interval is far
// narrower than theirs, which share the uncertainty of the way to the anchor.
func (r *Ratings) Lead(a, b int) Interval {
	if a == b {
		return Interval{}
	}
	if !r.Connected(0, a) || !r.Connected(0, b) {
		return around(0, unknownElo, Unknown)
	}
	deviation := math.Sqrt(varianceOfDifference(r.covariance, a, b))
	return around(eloPerLogit*(r.strength[a]-r.strength[b]), eloPerLogit*z95*deviation, r.links.bound(a, b))
}

// AboveMean returns a's rating less the mean of all who are rated. It is a bound only if a won or lost every game.
func (r *Ratings) AboveMean(a int) Interval {
	var others []int
	bounds := map[Bound]int{}
	for b := range r.strength {
		if b != a && r.Connected(0, a) && r.Connected(0, b) {
			others = append(others, b)
			bounds[r.links.bound(a, b)]++
		}
	}
	if len(others) == 0 {
		return around(0, unknownElo, Unknown)
	}
	lead := r.GroupLead([]int{a}, append(others, a))
	for _, bound := range []Bound{AtLeast, AtMost} {
		if bounds[bound] == len(others) {
			lead.Bound = bound
		}
	}
	return lead
}

// GroupLead returns the mean rating of some players less that of others, all of whom must be connected to the anchor.
func (r *Ratings) GroupLead(some, others []int) Interval {
	contrast := mat.NewVecDense(len(r.strength), nil)
	for sign, group := range map[float64][]int{1: some, -1: others} {
		for _, player := range group {
			contrast.SetVec(player, contrast.AtVec(player)+sign/float64(len(group)))
		}
	}
	lead, variance := mat.Dot(contrast, mat.NewVecDense(len(r.strength), r.strength)), mat.Inner(contrast, r.covariance, contrast)
	return around(eloPerLogit*lead, eloPerLogit*z95*math.Sqrt(max(variance, 0)), "")
}

// Connected reports whether a chain of matches joins two players.
func (r *Ratings) Connected(a, b int) bool { return r.links.played[a][b] }

// Information returns how much one more game between two players who are
// connected to the anchor would teach: most if they are close in strength and
// their difference is ill known. Always taking the most is D-optimal design.
func (r *Ratings) Information(a, b int) float64 {
	p := r.expected(a, b)
	return p * (1 - p) * varianceOfDifference(r.inverse, a, b)
}

func (r *Ratings) expected(a, b int) float64 {
	return 1 / (1 + math.Exp(r.strength[b]-r.strength[a]))
}

func varianceOfDifference(covariance mat.Matrix, a, b int) float64 {
	return max(0, covariance.At(a, a)+covariance.At(b, b)-2*covariance.At(a, b))
}

type fitter struct {
	*Ratings
	matches []Match // those connected to the anchor
	// dispersion is the variance of a pair over that of two independent games without draws.
	dispersion float64
}

// maximise takes Newton steps until the ratings settle.
func (f *fitter) maximise() error {
	const (
		maxSteps  = 500
		maxStride = 1.0  // in log-odds; a full step can overshoot far from the optimum
		tolerance = 1e-4 // in log-odds: 0.02 Elo
	)
	players := len(f.strength)
	for range maxSteps {
		if err := f.invertInformation(); err != nil {
			return err
		}
		gradient := make([]float64, players)
		for _, m := range f.matches {
			p := f.expected(m.First, m.Second)
			surplus := games(m)*(m.Results.Score()-p) + f.virtualGames(m)*(0.5-p)
			gradient[m.First] += surplus
			gradient[m.Second] -= surplus
		}
		// Counting the virtual games in the curvature keeps sweeps from oscillating.
		curvature, err := f.invert(f.laplacian(func(m Match) float64 {
			return f.information(m) * (1 + 2*f.virtualGames(m)/games(m))
		}))
		if err != nil {
			return err
		}
		var step mat.VecDense
		step.MulVec(curvature, mat.NewVecDense(players, gradient))
		var stride float64
		for _, m := range f.matches {
			stride = max(stride, math.Abs(step.AtVec(m.First)-step.AtVec(m.Second)))
		}
		if stride < tolerance {
			break
		}
		for i := range f.strength {
			f.strength[i] += step.AtVec(i) * min(1, maxStride/stride)
		}
	}
	return nil
}

func games(m Match) float64 { return 2 * float64(m.Results.Pairs()) }

func (f *fitter) information(m Match) float64 {
	p := f.expected(m.First, m.Second)
	return games(m) * p * (1 - p)
}

// virtualGames is Firth's penalty, as games of which each side wins half. A
// match gets its leverage: 1 if it alone joins its players, less in a mesh.
func (f *fitter) virtualGames(m Match) float64 {
	return f.dispersion * f.information(m) * varianceOfDifference(f.inverse, m.First, m.Second)
}

// squaredResiduals sums over a match's pairs, in points.
func (f *fitter) squaredResiduals(m Match) (sum float64) {
	expected := 2 * f.expected(m.First, m.Second)
	for halfPoints, count := range m.Results {
		residual := float64(halfPoints)/2 - expected
		sum += float64(count) * residual * residual
	}
	return sum
}

// scatter is the variance of a match's points. The virtual games give a sweep
// or a run of draws the uncertainty that its residuals do not show.
func (f *fitter) scatter(m Match) float64 {
	p := f.expected(m.First, m.Second)
	return f.squaredResiduals(m) + f.virtualGames(m)*(p*p+(1-p)*(1-p))/2
}

func (f *fitter) measureDispersion() float64 {
	// A prior of ordinary games steadies the ratio while there are few results.
	observed, modelled := float64(len(f.strength)), float64(len(f.strength))
	for _, m := range f.matches {
		observed += f.squaredResiduals(m)
		modelled += f.information(m)
	}
	const least, most = 0.25, 1
	return min(max(observed/modelled, least), most)
}

// laplacian sums weight × (first − second)(first − second)ᵀ over the matches.
func (f *fitter) laplacian(weight func(Match) float64) *mat.SymDense {
	sum := mat.NewSymDense(len(f.strength), nil)
	for _, m := range f.matches {
		w := weight(m)
		sum.SetSym(m.First, m.First, sum.At(m.First, m.First)+w)
		sum.SetSym(m.Second, m.Second, sum.At(m.Second, m.Second)+w)
		sum.SetSym(m.First, m.Second, sum.At(m.First, m.Second)-w)
	}
	return sum
}

func (f *fitter) invertInformation() (err error) {
	f.inverse, err = f.invert(f.laplacian(f.information))
	return err
}

// invert inverts a Laplacian with the anchor, and all cut off from it, held at
// zero: their rows and columns of the result are zero. It overwrites its argument.
func (f *fitter) invert(laplacian *mat.SymDense) (*mat.Dense, error) {
	var held []int
	for i := range f.strength {
		if i == 0 || !f.Connected(0, i) {
			held = append(held, i)
			for j := range f.strength {
				laplacian.SetSym(i, j, 0)
			}
			laplacian.SetSym(i, i, 1)
		}
	}
	var factors mat.Cholesky
	var inverse mat.SymDense
	if !factors.Factorize(laplacian) || factors.InverseTo(&inverse) != nil {
		return nil, errors.New("the results are too lopsided to fit ratings to")
	}
	for _, i := range held {
		inverse.SetSym(i, i, 0)
	}
	return mat.DenseCopyOf(&inverse), nil
}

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
