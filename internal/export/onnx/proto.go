package onnx

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"chuhe/internal/store/output"
)

const (
	irVersion   = 7
	opset       = 13
	float32Type = 1
)

// The numbers of the fields in onnx.proto, named for their message and then themselves.
const (
	modelIRVersion, modelProducer, modelDoc, modelGraph, modelOpset, modelProperty = 1, 2, 6, 7, 8, 14

	graphNode, graphName, graphConstant, graphInput, graphOutput = 1, 2, 5, 11, 12

	nodeInput, nodeOutput, nodeName, nodeOp        = 1, 2, 3, 4
	tensorDims, tensorType, tensorName, tensorData = 1, 2, 8, 9

	opsetVersion               = 2
	propertyKey, propertyValue = 1, 2
	valueName, valueType       = 1, 2
	typeTensor                 = 1
	elementType, elementShape  = 1, 2
	shapeDim                   = 1
	dimValue, dimName          = 1, 2
)

// A message is protobuf bytes. Each method appends a field.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

// A graph is an [architecture.ONNXGraph] that is encoded as it grows.
type graph struct{ message }

func (g *graph) input(name string, columns int) {
	g.message = g.bytes(graphInput, batchOf(name, columns))
}

func (g *graph) output(name string, columns int) {
	g.message = g.bytes(graphOutput, batchOf(name, columns))
}

// batchOf describes a float matrix with any number of rows.
func batchOf(name string, columns int) message {
	shape := message{}.bytes(shapeDim, message{}.text(dimName, "batch")).bytes(shapeDim, message{}.number(dimValue, columns))
	tensor := message{}.number(elementType, float32Type).bytes(elementShape, shape)
	return message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, tensor))
}

func (g *graph) Constant(name string, values []float32, dims ...int) string {
	var tensor message
	for _, dim := range dims {
		tensor = tensor.number(tensorDims, dim)
	}
	raw := make([]byte, 0, 4*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
	}
	g.message = g.bytes(graphConstant, tensor.number(tensorType, float32Type).text(tensorName, name).bytes(tensorData, raw))
	return name
}

func (g *graph) Node(op, output string, inputs ...string) {
	var node message
	for _, input := range inputs {
		node = node.text(nodeInput, input)
	}
	g.message = g.bytes(graphNode, node.text(nodeOutput, output).text(nodeName, output).text(nodeOp, op))
}

// Kind tells the models that Chuhe wrote by their first two fields.
var Kind = output.Starting("an ONNX model that Chuhe wrote", string(modelStart()))

func modelStart() message {
	return message{}.number(modelIRVersion, irVersion).text(modelProducer, "chuhe")
}

func (g *graph) model(doc string, properties [][2]string) []byte {
	m := modelStart().text(modelDoc, doc).
		bytes(modelGraph, g.text(graphName, "chuhe")).bytes(modelOpset, message{}.number(opsetVersion, opset))
	for _, p := range properties {
		m = m.bytes(modelProperty, message{}.text(propertyKey, p[0]).text(propertyValue, p[1]))
	}
	return m
}
