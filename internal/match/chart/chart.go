// Package chart draws line charts with error bands, as PNG or SVG.
package chart

import (
	"bufio"
	"bytes"
	"fmt"
	"image/png"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Format is an image format, named by its file extension.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
)

// A Chart is a stack of panels over one horizontal axis. The axis is
// logarithmic, because training gains about as much from each doubling.
type Chart struct {
	Title, XLabel string
	Panels        []Panel
}

// A Panel is one plot of a chart.
type Panel struct {
	YLabel string
	Series []Series
	Levels []Level
}

// A Series is a line. Its place in the panel decides its colour, and the
// first panel has a legend if there are several.
type Series struct {
	Name   string
	Points []Point
}

// A Point is drawn with a band from Y−Margin to Y+Margin. It is left out
// unless X is positive and all three are finite.
type Point struct{ X, Y, Margin float64 }

// A Level is a named horizontal line to compare the series with.
type Level struct {
	Name string
	Y    float64
}

const (
	width        = 8 * vg.Inch
	singleHeight = 4.6 * vg.Inch
	panelHeight  = 2.7 * vg.Inch
	margin       = 0.2 * vg.Inch
	dotsPerInch  = 150
)

// Render returns the chart as the contents of an image file.
func (c Chart) Render(format Format) ([]byte, error) {
	height := max(singleHeight, panelHeight*vg.Length(len(c.Panels)))
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	}
	switch format {
	case PNG:
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}
	case SVG:
		canvas = vgsvg.New(width, height)
	default:
		return nil, fmt.Errorf("image format %q is unknown", format)
	}
	c.draw(draw.New(canvas))
	var image bytes.Buffer
	_, err := canvas.WriteTo(&image)
	return image.Bytes(), err
}

// Drew reports whether a file is one that Render made, by the mark of the encoder and the width of the picture.
func (f Format) Drew(file *bufio.Reader) bool {
	head, _ := file.Peek(256)
	if f == SVG {
		return bytes.Contains(head, []byte("Plotinum VG")) && bytes.Contains(head, fmt.Appendf(nil, `<svg width="%vpt"`, width.Points()))
	}
	// Go's encoder, unlike others, has nothing between the header and the pixels.
	const secondChunkName = 37
	size, err := png.DecodeConfig(bytes.NewReader(head))
	return err == nil && size.Width == int(width.Dots(dotsPerInch)) && bytes.Index(head, []byte("IDAT")) == secondChunkName
}

func (c Chart) draw(canvas draw.Canvas) {
	// An SVG is otherwise transparent, and unreadable on a dark page.
	canvas.SetColor(paper)
	canvas.Fill(canvas.Path())

	var across extent
	for _, panel := range c.Panels {
		for _, series := range panel.Series {
			for _, p := range series.drawable() {
				across.include(p.X)
			}
		}
	}
	plots := make([][]*plot.Plot, len(c.Panels))
	for i, panel := range c.Panels {
		p := panel.plot(i == 0)
		p.X.Min, p.X.Max = across.logarithmic()
		if i == 0 {
			p.Title.Text = printable(c.Title)
		}
		if i == len(c.Panels)-1 {
			p.X.Label.Text = c.XLabel
		}
		plots[i] = []*plot.Plot{p}
	}
	tiles := draw.Tiles{Rows: len(plots), Cols: 1, PadY: margin, PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin}
	for i, row := range plot.Align(plots, tiles, canvas) {
		plots[i][0].Draw(row[0])
	}
}
