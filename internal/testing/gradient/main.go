// Gradient prints the gradient of a batch, so that scripts/check_pytorch.py can compare it with PyTorch's.
//
// Usage: gradient NETWORK VALUE_WEIGHT < batch.json
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"chuhe/internal/architecture"
	"chuhe/internal/architecture/graph"
	"chuhe/nn"
)

type position struct {
	Features, MoveFeatures []uint16
	Policy                 []float32
	Value                  [architecture.Outcomes]float32
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	var batch []position
	var valueWeight float32
	must(fmt.Sscan(os.Args[2], &valueWeight))
	must(0, json.NewDecoder(os.Stdin).Decode(&batch))
	network := must(nn.Load(os.Args[1]))
	solver := graph.NewSolver(network.Weights)
	g := must(graph.New(network.Spec, solver.Weights, len(batch), valueWeight))
	for _, p := range batch {
		g.Batch.Add(p.Features, p.MoveFeatures, p.Policy, p.Value)
	}
	must(g.Backward())
	// After its first step, Adam's mean is a tenth of the gradient.
	solver.Apply(graph.Step{Number: 1}, []*graph.Graph{g}, 0, 1)
	tenths := map[string][]float32{}
	for _, table := range network.Divide(solver.Mean) {
		tenths[table.Name] = table.Data
	}
	must(0, json.NewEncoder(os.Stdout).Encode(tenths))
}
