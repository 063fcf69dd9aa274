package chart

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
)

func render(t *testing.T, c Chart, format Format) []byte {
	t.Helper()
	image, err := c.Render(format)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

// words returns the text in a chart's SVG, which must be well formed.
func words(t *testing.T, c Chart) []string {
	t.Helper()
	image := render(t, c, SVG)
	var svg struct {
		Text    []string `xml:"g>text"`
		Rotated []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(image, &svg); err != nil || bytes.Contains(image, []byte("NaN")) || bytes.Contains(image, []byte("Inf")) {
		t.Fatalf("a broken image (%v):\n%s", err, image)
	}
	return append(svg.Text, svg.Rotated...)
}

var twoRuns = Chart{Title: "Strength", XLabel: "games", Panels: []Panel{{
	YLabel: "Elo",
	Series: []Series{
		{"<a> & 楚河", []Point{{10, 100, 40}, {100, 700, 60}, {1000, 900, 70}}},
		{"b\x01\xff", []Point{{20, 50, 40}, {2000, 500, 60}}},
	},
	Levels: []Level{{"random", 0}},
}}}

func TestSVGHoldsEveryLabel(t *testing.T) {
	got := words(t, twoRuns)
	for _, want := range []string{"Strength", "games", "Elo", "<a> & 楚河", "b\uFFFD\uFFFD", "random", "1k"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

func TestPNGShowsEachSeriesInItsColour(t *testing.T) {
	image, err := png.Decode(bytes.NewReader(render(t, twoRuns, PNG)))
	if err != nil {
		t.Fatal(err)
	}
	pixels := map[color.Color]int{}
	for y := range image.Bounds().Dy() {
		for x := range image.Bounds().Dx() {
			pixels[color.NRGBAModel.Convert(image.At(x, y))]++
		}
	}
	if pixels[palette[0]] < 1000 || pixels[palette[1]] < 1000 || pixels[palette[2]] > 0 {
		t.Errorf("the first colours fill %d, %d and %d pixels; want 1000 or more of two and none of the third", pixels[palette[0]], pixels[palette[1]], pixels[palette[2]])
	}
}

func TestScantDataStillDraws(t *testing.T) {
	for name, points := range map[string][]Point{
		"none":       nil,
		"one":        {{5, 5, 1}},
		"flat":       {{1, 0, 0}, {2, 0, 0}},
		"undrawable": {{0, 1, 0}, {-1, 1, 0}, {1, math.NaN(), 0}, {math.Inf(1), 1, 0}},
	} {
		panel := Panel{Series: []Series{{Points: points}}}
		if got := words(t, Chart{Title: name, Panels: []Panel{panel, panel}}); len(got) < 9 {
			t.Errorf("%s: the axes have too few labels: %q, want 9 or more", name, got)
		}
	}
}

func TestTicksAreRoundNumbers(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"0 500 1000 1500 2000":       linearTicks(-120, 2200),
		"0.60 0.65 0.70 0.75 0.80":   linearTicks(0.59, 0.81),
		"0.5 1 2 5":                  logarithmicTicks(0.4, 6),
		"10 100 1k 10k 100k 1M":      logarithmicTicks(3, 4e6),
		"200k 500k 1M 2M 5M 10M 20M": logarithmicTicks(1.5e5, 3e7),
	} {
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, strings.TrimSpace(tick.Label))
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnknownFormat(t *testing.T) {
	if _, err := twoRuns.Render("gif"); err == nil {
		t.Error("there was no error")
	}
}
