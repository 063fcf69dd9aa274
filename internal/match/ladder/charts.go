package ladder

import (
	"fmt"

	"chuhe/internal/match/chart"
	"chuhe/internal/match/rating"
	"chuhe/internal/store/rundir"
)

const gamesLabel = "Training games"

type namedChart struct {
	name string
	chart.Chart
}

var chartFormats = []chart.Format{chart.PNG, chart.SVG}

func (c namedChart) fileName(format chart.Format) string { return c.name + "." + string(format) }

func charts(report *Report, runs []*run) []namedChart {
	return []namedChart{
		{"elo-time", eloChart(report, runs, "Training time (CPU-seconds)", func(p Player) float64 { return *p.CPUSeconds })},
		{"elo-games", eloChart(report, runs, gamesLabel, func(p Player) float64 { return float64(*p.TrainingGames) })},
		{"losses", chart.Chart{Title: "Training losses", XLabel: gamesLabel, Panels: []chart.Panel{
			historyPanel(runs, "Value loss", func(m rundir.Metric) float64 { return m.ValueLoss }),
			historyPanel(runs, "Policy loss", func(m rundir.Metric) float64 { return m.PolicyLoss }),
		}}},
		{"games", chart.Chart{Title: "Self-play games", XLabel: gamesLabel, Panels: []chart.Panel{
			historyPanel(runs, "Mean length (plies)", func(m rundir.Metric) float64 { return m.GameLength }),
			historyPanel(runs, "Draws (%)", func(m rundir.Metric) float64 { return 100 * m.DrawRate }),
		}}},
	}
}

func eloChart(report *Report, runs []*run, xLabel string, cost func(Player) float64) chart.Chart {
	panel := chart.Panel{YLabel: "Elo above " + report.Zero + ", with 95% interval"}
	for _, r := range runs {
		series := chart.Series{Name: r.Path}
		for _, p := range report.Players {
			if p.Run == r.Path && p.TrainingGames != nil && p.Bound != rating.Unknown {
				series.Points = append(series.Points, chart.Point{X: cost(p), Y: p.Elo, Margin: p.EloError})
			}
		}
		panel.Series = append(panel.Series, series)
	}
	for _, p := range report.Players {
		switch {
		case p.Bound == rating.Unknown:
		case p.Generation == nil:
			panel.Levels = append(panel.Levels, chart.Level{Name: p.Name, Y: p.Elo})
		case *p.Generation == 0 && len(runs) == 1:
			// Its cost is 0, which a logarithmic axis cannot show.
			panel.Levels = append(panel.Levels, chart.Level{Name: "generation 0", Y: p.Elo})
		}
	}
	title := fmt.Sprintf("Playing strength at %d simulations a move", report.Nodes)
	return chart.Chart{Title: title, XLabel: xLabel, Panels: []chart.Panel{panel}}
}

func historyPanel(runs []*run, label string, value func(rundir.Metric) float64) chart.Panel {
	panel := chart.Panel{YLabel: label}
	for _, r := range runs {
		series := chart.Series{Name: r.Path}
		for _, m := range r.history {
			series.Points = append(series.Points, chart.Point{X: float64(m.Games), Y: value(m)})
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}
