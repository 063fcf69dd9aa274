package autodiff

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"chuhe/internal/numeric/layer"
)

const rows, columns = 2, 3

// product multiplies its table and all its inputs, element by element.
type product struct{}

// productAt leaves out one factor: the table for skip 0, and otherwise input skip-1.
func productAt(x layer.Operands, i, skip int) float32 {
	p := float32(1)
	for k, factor := range slices.Concat([]layer.Matrix{x.Table}, x.Inputs) {
		if k != skip {
			p *= factor.Data[i]
		}
	}
	return p
}

func (product) Forward(x layer.Operands) {
	for i := range x.Output.Data {
		x.Output.Data[i] = productAt(x, i, -1)
	}
}

func (product) Backward(x, gradient layer.Operands) {
	for k, factor := range slices.Concat([]layer.Matrix{gradient.Table}, gradient.Inputs) {
		for i := range factor.Data {
			factor.Data[i] += gradient.Output.Data[i] * productAt(x, i, k)
		}
	}
}

// total is a loss: the sum of the elements of a product.
type total struct{}

func (total) Forward(x layer.Operands) {
	x.Output.Data[0] = 0
	for i := range x.Table.Data {
		x.Output.Data[0] += productAt(x, i, -1)
	}
}

func (total) Backward(x, gradient layer.Operands) {
	gradient.Output.Data = slices.Repeat(gradient.Output.Data, rows*columns)
	product{}.Backward(x, gradient)
}

// A testGraph gives each node a table of its own.
type testGraph struct{ tables, gradients []layer.Matrix }

func (g *testGraph) newTable() int {
	table := layer.Zeros(rows, columns)
	table.Name = string(rune('a' + len(g.tables)))
	random := rand.New(rand.NewPCG(1, uint64(len(g.tables))))
	for i := range table.Data {
		table.Data[i] = 0.7 + 0.5*random.Float32()
	}
	g.tables, g.gradients = append(g.tables, table), append(g.gradients, layer.Zeros(rows, columns))
	return len(g.tables) - 1
}

func (g *testGraph) product(inputs ...*layer.Node) *layer.Node {
	return layer.Apply(product{}, g.newTable(), rows, columns, inputs...)
}

func (g *testGraph) loss(weight float32, inputs ...*layer.Node) Term {
	return Term{layer.Apply(total{}, g.newTable(), 1, 1, inputs...), weight}
}

var shapes = map[string]func(*testGraph) []Term{
	"chain": func(g *testGraph) []Term { return []Term{g.loss(1, g.product(g.product()))} },
	"three inputs": func(g *testGraph) []Term {
		return []Term{g.loss(2, g.product(g.product(), g.product(), g.product()))}
	},
	"one input twice": func(g *testGraph) []Term {
		first := g.product()
		return []Term{g.loss(1, first, first)}
	},
	"skip connection": func(g *testGraph) []Term {
		first := g.product()
		return []Term{g.loss(1, first, g.product(g.product(first)))}
	},
	"two losses of unequal depth": func(g *testGraph) []Term {
		first := g.product()
		second := g.product(first)
		return []Term{g.loss(3, second, first), g.loss(0.5, g.product(g.product(second)))}
	},
}

// compile returns a function that runs a pass and returns its cost.
func compile(t *testing.T, g *testGraph, terms []Term) func() float64 {
	t.Helper()
	run, err := Compile(g.tables, g.gradients, terms...)
	if err != nil {
		t.Fatal(err)
	}
	return func() (cost float64) {
		if err := run(); err != nil {
			t.Fatal(err)
		}
		for _, term := range terms {
			cost += float64(term.Weight * term.Loss.Output.Data[0])
		}
		return cost
	}
}

func TestGradientsAddUpAndMatchFiniteDifferences(t *testing.T) {
	for name, build := range shapes {
		t.Run(name, func(t *testing.T) {
			const passes, nudge = 3, 1.0 / 128
			g := new(testGraph)
			cost := compile(t, g, build(g))
			for range passes {
				cost()
			}
			var sums [][]float32
			for _, gradient := range g.gradients {
				sums = append(sums, slices.Clone(gradient.Data))
			}
			for k, table := range g.tables {
				for i, weight := range table.Data {
					table.Data[i] = weight + nudge
					above := cost()
					table.Data[i] = weight - nudge
					want := (above - cost()) / (2 * nudge)
					table.Data[i] = weight
					if got := float64(sums[k][i]) / passes; math.Abs(got-want) > 2e-3*want {
						t.Errorf("%s[%d]: the gradient of a pass is %v, want %v", table.Name, i, got, want)
					}
				}
			}
		})
	}
}

// Compile hands Gorgonia's machine a private field of its program, because the public RunAll moves every pass to
// another system thread. A new version may change what that field means, so read its tapeMachine.Run before raising this.
func TestGorgoniaIsTheVersionWhosePrivateFieldIsKnown(t *testing.T) {
	const known = "gorgonia.org/gorgonia v0.9.18\n"
	if module, err := os.ReadFile("../../../go.mod"); err != nil || !strings.Contains(strings.ReplaceAll(string(module), "\r", ""), known) {
		t.Errorf("go.mod does not require %q (%v)", known, err)
	}
}
