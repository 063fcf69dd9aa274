package rating

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// tail is the chance that the truth lies beyond one end of a 95% interval.
	tail = 0.025
	z95  = 1.959963984540054
	// eloPerLogit converts natural log-odds to Elo.
	eloPerLogit     = 400 / math.Ln10
	normalisedScale = 2 * eloPerLogit
	// unknownElo stands for an unlimited interval, which JSON cannot hold.
	unknownElo = 9999
)

// Elo returns the rating difference at which a score inside (0, 1) is expected.
func Elo(score float64) float64 { return eloPerLogit * math.Log(score/(1-score)) }

// ExpectedScore is the inverse of [Elo].
func ExpectedScore(elo float64) float64 { return 1 / (1 + math.Exp(-elo/eloPerLogit)) }

// A Bound says that the games limit a rating without measuring it. It is
// empty for a rating that they measure.
type Bound string

// The bounds.
const (
	AtLeast Bound = "at_least" // every game was won: only the interval's low end holds
	AtMost  Bound = "at_most"  // every game was lost: only the high end holds
	Within  Bound = "within"   // the results never varied, as when all are draws: both ends hold
	Unknown Bound = "unknown"  // there are no games to go by
)

// An Interval is a rating with its 95% confidence interval, all finite.
type Interval struct {
	Elo       float64
	Low, High float64
	Bound     Bound
}

// Margin returns half the interval's width.
func (i Interval) Margin() float64 { return (i.High - i.Low) / 2 }

// AsLead is for showing one player's lead over others. A few lost games give a bound such as "at most +291",
// which reads like a lead, so a bound that does not even show who is ahead becomes Unknown.
func (i Interval) AsLead() Interval {
	if i.Bound == AtMost && i.High > 0 || i.Bound == AtLeast && i.Low < 0 {
		i.Bound = Unknown
	}
	return i
}

// String gives the rating as "+55.6 ± 27.7", or the bound in words.
func (i Interval) String() string { return i.text(1) }

// Rounded is String in whole points.
func (i Interval) Rounded() string { return i.text(0) }

func (i Interval) text(decimals int) string {
	switch i.Bound {
	case AtLeast:
		return fmt.Sprintf("at least %+.*f", decimals, i.Low)
	case AtMost:
		return fmt.Sprintf("at most %+.*f", decimals, i.High)
	case Within:
		return fmt.Sprintf("between %+.*f and %+.*f", decimals, i.Low, decimals, i.High)
	case Unknown:
		return "unknown"
	}
	return fmt.Sprintf("%+.*f ± %.*f", decimals, i.Elo, decimals, i.Margin())
}

func around(elo, margin float64, bound Bound) Interval {
	return Interval{Elo: elo, Low: elo - margin, High: elo + margin, Bound: bound}
}

// An Estimate is what a match says of its first player. Every number is finite.
type Estimate struct {
	Interval
	Score float64 // the share of the points
	// NormalisedElo is the lead in units of the results' own deviation, so it
	// does not depend on the draw rate. NormalisedMargin is its 95% margin.
	NormalisedElo, NormalisedMargin float64
	LOS                             float64 // the likelihood of superiority, from 0 to 1
}

func (s sample) estimate() Estimate {
	size := s.size()
	if size == 0 {
		return Estimate{Interval: around(0, unknownElo, Unknown), Score: 0.5, NormalisedMargin: unknownElo, LOS: 0.5}
	}
	e := Estimate{Score: s.mean(), NormalisedMargin: normalisedScale * z95 / math.Sqrt(s.gamesPerObservation()*size)}
	if only := slices.Index(s.weight[:], size); only >= 0 {
		e.Interval, e.NormalisedElo, e.LOS = s.unanimous(only)
		return e
	}
	standardError := math.Sqrt(s.variance() / size)
	e.Interval = scoreInterval(e.Score, z95*standardError)
	e.NormalisedElo = s.normalisedElo()
	e.LOS = distuv.UnitNormal.CDF((e.Score - 0.5) / standardError)
	return e
}

func (s sample) normalisedElo() float64 {
	return normalisedScale * (s.mean() - 0.5) / math.Sqrt(s.gamesPerObservation()*s.variance())
}

func scoreInterval(score, margin float64) Interval {
	if low, high := score-margin, score+margin; low > 0 && high < 1 {
		return Interval{Elo: Elo(score), Low: Elo(low), High: Elo(high)}
	}
	// Near a sweep one end of the score's interval is outside (0, 1), so the margin comes from the Elo curve's slope.
	return around(Elo(score), eloPerLogit*margin/(score*(1-score)), "")
}

// unanimous judges a sample that lies in one bin, and so shows no variance.
func (s sample) unanimous(bin int) (interval Interval, normalisedElo, los float64) {
	size, score := s.size(), s.score(bin)
	// Other results have at most this chance (Clopper and Pearson); each end
	// of the interval supposes that all of it lies at one extreme.
	unseen := 1 - math.Pow(tail, 1/size)
	low, high := Elo(score*(1-unseen)), Elo(score+(1-score)*unseen)
	if score == 0.5 {
		return Interval{Low: low, High: high, Bound: Within}, 0, 0.5
	}
	// Half an observation of an even result makes the point estimates finite.
	s.weight[s.bins/2] += 0.5
	elo := Elo(s.mean())
	switch score {
	case 1:
		interval = Interval{Elo: elo, Low: low, High: 2*elo - low, Bound: AtLeast}
	case 0:
		interval = Interval{Elo: elo, Low: 2*elo - high, High: high, Bound: AtMost}
	default:
		interval = Interval{Elo: Elo(score), Low: low, High: high, Bound: Within}
	}
	// The sign test, from a uniform prior.
	los = math.Pow(0.5, size+1)
	if score > 0.5 {
		los = 1 - los
	}
	return interval, s.normalisedElo(), los
}
