package chart

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var (
	paper    = color.White
	ink      = color.Gray{Y: 0x30}
	faintInk = color.Gray{Y: 0x80}
	gridInk  = color.Gray{Y: 0xe6}

	// palette is Okabe and Ito's, which colour-blind readers can tell apart.
	palette = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff},
		{0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff},
	}
	// dashes tell series apart once the palette is used up.
	dashes = [][]vg.Length{nil, {6, 3}, {2, 2}}
)

func styledPlot() *plot.Plot {
	p := plot.New()
	setType(&p.Title.TextStyle, 14)
	p.Title.Padding = vg.Points(10)
	setType(&p.Legend.TextStyle, 10)
	p.Legend.XOffs, p.Legend.Padding = vg.Points(-6), vg.Points(3)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		setType(&axis.Label.TextStyle, 11)
		setType(&axis.Tick.Label, 9.5)
		axis.Label.Padding, axis.Padding = vg.Points(6), 0
		axis.Color, axis.Tick.Color, axis.Tick.Length = faintInk, faintInk, vg.Points(4)
	}
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logarithmicTicks)
	p.Y.Tick.Marker = plot.TickerFunc(linearTicks)
	p.Add(grid())
	return p
}

func setType(style *text.Style, points float64) {
	style.Font, style.Color = font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Points(points)}, ink
}

// printable replaces what XML forbids, as a folder's name may hold anything.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, name)
}
