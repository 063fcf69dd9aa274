// Package layer describes a network as a graph of fused layers, each with its own
// gradient. Package autodiff runs such a graph; this one does not import Gorgonia.
package layer

// A Layer is the arithmetic of one table of weights over a whole batch.
type Layer interface {
	// Forward fills x.Output.
	Forward(x Operands)
	// Backward is given gradient.Output, and adds to gradient.Table and gradient.Inputs.
	Backward(x, gradient Operands)
}

// Operands are the matrices of a layer, or their gradients. Inputs and Output have
// a row for each position, except that the output of a loss is a single number.
type Operands struct {
	Table, Output Matrix
	Inputs        []Matrix
}

// A Node is a layer in a graph. Any number of later nodes may take it as an input.
type Node struct {
	Layer Layer
	// Table is the index of the weights, which no other node may use.
	Table  int
	Inputs []*Node
	Output Matrix
}

// Apply returns a node whose output has the given size.
func Apply(l Layer, table, rows, columns int, inputs ...*Node) *Node {
	return &Node{l, table, inputs, Zeros(rows, columns)}
}
