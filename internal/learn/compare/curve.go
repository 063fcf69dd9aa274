package compare

import (
	"path/filepath"

	"chuhe/internal/match/chart"
	"chuhe/internal/store/output"
)

// A Point is a config's mean rating part of the way through its runs.
type Point struct {
	// Budget is what had been spent: CPU-seconds or positions.
	Budget   float64 `json:"budget"`
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_error"`
}

var chartKind = output.Kind{Name: "a chart of Chuhe's", Recognise: chart.PNG.Drew}

func (o Options) chartPath() string { return filepath.Join(o.Dir, "curves.png") }

func (o Options) budget() (amount float64, unit string) {
	if o.Time > 0 {
		return o.Time.Seconds(), "Training time (CPU-seconds)"
	}
	return float64(o.Positions), "Positions"
}

func (o Options) drawCurves(r *Report) error {
	panel := chart.Panel{YLabel: "Elo above " + r.Zero + ", with 95% interval"}
	for _, c := range r.Configs {
		series := chart.Series{Name: c.Name}
		for _, p := range c.Curve {
			series.Points = append(series.Points, chart.Point{X: p.Budget, Y: p.Elo, Margin: p.EloError})
		}
		panel.Series = append(panel.Series, series)
	}
	_, unit := o.budget()
	picture, err := chart.Chart{Title: "Learning curves at " + o.Limit, XLabel: unit, Panels: []chart.Panel{panel}}.Render(chart.PNG)
	if err != nil {
		return err
	}
	r.Chart = o.chartPath()
	return o.Guard.Replace(r.Chart, chartKind, output.Bytes(picture))
}
