package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (panel Panel) plot(withLegend bool) *plot.Plot {
	p := styledPlot()
	p.Y.Label.Text = panel.YLabel
	var upward extent
	var lines []line
	for i, series := range panel.Series {
		l := line{printable(series.Name), series.drawable(), palette[i%len(palette)], dashes[i/len(palette)%len(dashes)]}
		for _, point := range l.points {
			upward.include(point.Y - point.Margin)
			upward.include(point.Y + point.Margin)
		}
		lines = append(lines, l)
	}
	for _, level := range panel.Levels {
		upward.include(level.Y)
	}
	for _, l := range lines {
		p.Add(band(l))
	}
	p.Add(levels(panel.Levels))
	for _, l := range lines {
		p.Add(l)
	}
	if withLegend && len(lines) > 1 {
		p.Add(legend(lines))
	}
	p.Y.Min, p.Y.Max = upward.linear()
	return p
}

// A legend takes the right-hand corner that the lines do not end in. A plot's
// own legend would stray outside the axes.
type legend []line

func (lines legend) Plot(c draw.Canvas, p *plot.Plot) {
	key := p.Legend
	var above float64
	for _, l := range lines {
		key.Add(l.name, l)
		if len(l.points) > 0 {
			above += l.points[len(l.points)-1].Y - (p.Y.Min+p.Y.Max)/2
		}
	}
	if key.Top = above < 0; !key.Top {
		key.YOffs = vg.Points(24) // clear of a level along the bottom
	}
	key.Draw(c)
}

func (s Series) drawable() []Point {
	return slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool {
		sum := p.X + p.Y + p.Margin
		return p.X <= 0 || math.IsNaN(sum) || math.IsInf(sum, 0)
	})
}

type line struct {
	name   string
	points []Point
	colour color.NRGBA
	dashes []vg.Length
}

func (l line) style() draw.LineStyle {
	return draw.LineStyle{Color: l.colour, Width: vg.Points(1.6), Dashes: l.dashes}
}

// trace returns the places of the points, each moved up by a multiple of its margin.
func (l line) trace(c *draw.Canvas, p *plot.Plot, margins float64) []vg.Point {
	x, y := p.Transforms(c)
	places := make([]vg.Point, len(l.points))
	for i, point := range l.points {
		places[i] = vg.Point{X: x(point.X), Y: y(point.Y + margins*point.Margin)}
	}
	return places
}

// A line of more points than this gets no dots, as they would run together.
const maxDots = 60

func (l line) Plot(c draw.Canvas, p *plot.Plot) {
	places := l.trace(&c, p, 0)
	c.StrokeLines(l.style(), places)
	if len(places) <= maxDots {
		for _, place := range places {
			c.DrawGlyph(draw.GlyphStyle{Color: l.colour, Radius: vg.Points(2.2), Shape: draw.CircleGlyph{}}, place)
		}
	}
}

func (l line) Thumbnail(c *draw.Canvas) {
	c.StrokeLine2(l.style(), c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
}

// A band is a line's margins, shaded.
type band line

func (b band) Plot(c draw.Canvas, p *plot.Plot) {
	if !slices.ContainsFunc(b.points, func(p Point) bool { return p.Margin > 0 }) {
		return
	}
	upper, lower := line(b).trace(&c, p, 1), line(b).trace(&c, p, -1)
	shade := b.colour
	shade.A = 48
	if len(b.points) == 1 {
		c.StrokeLines(draw.LineStyle{Color: shade, Width: vg.Points(8)}, append(upper, lower...))
		return
	}
	slices.Reverse(lower)
	c.FillPolygon(shade, append(upper, lower...))
}

type levels []Level

func (all levels) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	label := p.Y.Tick.Label
	label.XAlign, label.YAlign = draw.XLeft, draw.YBottom
	rule := draw.LineStyle{Color: faintInk, Width: vg.Points(0.8), Dashes: []vg.Length{4, 3}}
	const gap = vg.Length(4)
	var previous vg.Rectangle
	ascending := slices.SortedFunc(slices.Values(all), func(a, b Level) int { return cmp.Compare(a.Y, b.Y) })
	for i, level := range ascending {
		c.StrokeLine2(rule, c.Min.X, y(level.Y), c.Max.X, y(level.Y))
		name := printable(level.Name)
		place := vg.Point{X: c.Min.X + gap, Y: y(level.Y) + 1}
		// The name goes below its line if the next is close, and failing that beside the last name.
		below := place.Y - label.Height(name) - 1
		if i+1 < len(ascending) && y(ascending[i+1].Y) < place.Y+label.Height(name) && below > max(previous.Max.Y, c.Min.Y) {
			place.Y = below
		}
		if place.Y < previous.Max.Y && previous.Max.X+label.Width(name) < c.Max.X {
			place.X = previous.Max.X + 3*gap
		}
		c.FillText(label, place, name)
		previous = vg.Rectangle{Min: place, Max: place.Add(vg.Point{X: label.Width(name), Y: label.Height(name)})}
	}
}

func grid() *plotter.Grid {
	rule := draw.LineStyle{Color: gridInk, Width: vg.Points(0.5)}
	return &plotter.Grid{Vertical: rule, Horizontal: rule}
}
