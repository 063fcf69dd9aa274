package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// An extent is the range of the values that an axis must show.
type extent struct {
	low, high float64
	used      bool
}

func (e *extent) include(value float64) {
	if !e.used {
		*e = extent{value, value, true}
	}
	e.low, e.high = min(e.low, value), max(e.high, value)
}

// linear returns the ends of an axis with some room around the values.
func (e extent) linear() (low, high float64) {
	room := 0.06 * (e.high - e.low)
	if room <= 1e-6*math.Abs(e.high) {
		room = max(1, 0.1*math.Abs(e.high))
	}
	return e.low - room, e.high + room
}

// logarithmic is like linear, and spans at least two ticks.
func (e extent) logarithmic() (low, high float64) {
	if !e.used {
		return 1, 10
	}
	const leastRatio = 6
	ratio := e.high / e.low
	room := max(math.Pow(ratio, 0.03), math.Sqrt(leastRatio/ratio))
	return e.low / room, e.high * room
}

var roundSteps = [...]float64{1, 2, 5}

func linearTicks(low, high float64) (ticks []plot.Tick) {
	const maxSteps = 8
	decade := math.Pow(10, math.Floor(math.Log10((high-low)/maxSteps)))
	step := 10 * decade
	for _, multiple := range roundSteps {
		if (high-low)/(multiple*decade) <= maxSteps {
			step = multiple * decade
			break
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	for i := int(math.Ceil(low / step)); float64(i)*step <= high; i++ {
		value := float64(i) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', decimals, 64) + " "})
	}
	return ticks
}

func logarithmicTicks(low, high float64) (ticks []plot.Tick) {
	crowded := high/low > 1e5
	for exponent := math.Floor(math.Log10(low)); exponent <= math.Log10(high); exponent++ {
		for _, multiple := range roundSteps {
			value := multiple * math.Pow(10, exponent)
			if low <= value && value <= high && (multiple == 1 || !crowded) {
				ticks = append(ticks, plot.Tick{Value: value, Label: abbreviate(value)})
			}
		}
	}
	return ticks
}

func abbreviate(value float64) string {
	suffix := ""
	for _, larger := range []string{"k", "M", "G"} {
		if value >= 1000 {
			value, suffix = value/1000, larger
		}
	}
	return strconv.FormatFloat(value, 'g', 6, 64) + suffix
}
