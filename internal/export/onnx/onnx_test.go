package onnx

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/numeric/fastmath"
	"chuhe/nn"
)

// fields returns the contents of a message's fields of one number that are not numbers themselves.
func fields(m []byte, want protowire.Number) (contents [][]byte) {
	for len(m) > 0 {
		number, kind, n := protowire.ConsumeTag(m)
		if value, _ := protowire.ConsumeBytes(m[n:]); number == want && kind == protowire.BytesType {
			contents = append(contents, value)
		}
		m = m[n+protowire.ConsumeFieldValue(number, kind, m[n:]):]
	}
	return contents
}

func text(m []byte, number protowire.Number) string { return string(fields(m, number)[0]) }

// run is a plain runtime for a batch of one. It returns every tensor by name.
func run(t *testing.T, model []byte, features []float32) map[string][]float32 {
	t.Helper()
	graph, tensors := fields(model, modelGraph)[0], map[string][]float32{"features": features}
	for _, tensor := range fields(graph, graphConstant) {
		raw := fields(tensor, tensorData)[0]
		values := make([]float32, len(raw)/4)
		if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
			t.Fatal(err)
		}
		tensors[text(tensor, tensorName)] = values
	}
	for _, node := range fields(graph, graphNode) {
		var in [3][]float32
		for i, name := range fields(node, nodeInput) {
			in[i] = tensors[string(name)]
		}
		out := slices.Clone(in[0])
		switch op := text(node, nodeOp); op {
		case "Gemm":
			out = make([]float32, len(in[1])/len(in[0]))
			copy(out, in[2])
			for i, w := range in[1] {
				out[i%len(out)] += w * in[0][i/len(out)]
			}
		case "Relu":
			for i, x := range out {
				out[i] = max(x, 0)
			}
		case "Add":
			for i := range out {
				out[i] += in[1][i%len(in[1])]
			}
		case "Mul":
			for i := range out {
				out[i] *= in[1][i]
			}
		case "Softmax":
			fastmath.Softmax(out, 1)
		default:
			t.Fatalf("the op %s is unknown", op)
		}
		tensors[text(node, nodeOutput)] = out
	}
	return tensors
}

func randomNetwork(t *testing.T, name string, random *rand.Rand) (*nn.Network, game.Game) {
	t.Helper()
	g, err := all.Find(name, game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	n, err := nn.New(g, nn.Shape{Hidden: 64, Value: 32, Policy: 64}, random)
	if err != nil {
		t.Fatal(err)
	}
	for i := range n.Weights {
		n.Weights[i] += float32(random.NormFloat64() * 0.08)
	}
	return &nn.Network{Spec: n.Spec, Weights: n.Rounded(n.Weights)}, g
}

func TestModelComputesWhatTheEvaluatorDoesInEveryGame(t *testing.T) {
	for _, name := range all.Names() {
		random := rand.New(rand.NewPCG(1, 2))
		n, g := randomNetwork(t, name, random)
		model := Encode(n)
		evaluator, _ := n.NewFloatEvaluator(n.Weights, g)
		encoder, _ := n.NewEncoder(g)
		referee := g.Start()
		for range 12 {
			if referee.Mover() != game.Chance {
				s := game.View(referee, referee.Mover())
				features := make([]float32, n.Encoding.Inputs)
				for _, f := range encoder.Position(s, 0) {
					features[f]++
				}
				out, moves := run(t, model, features), s.AppendMoves(nil)
				got, want := make([]float32, len(moves)), make([]float32, len(moves))
				for i, f := range encoder.Moves(s, moves, 0) {
					got[i/n.Encoding.PerMove] += out["move_scores"][f]
				}
				evaluator.Policy(s, moves, want)
				value, draw := evaluator.Value(s)
				got, want = append(got, out["value"][0], out["wdl"][1]), append(want, value, draw)
				if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
					t.Fatalf("%s, %s:\ngot  %v\nwant %v", name, s.FEN(), got, want)
				}
			}
			moves := referee.AppendMoves(nil)
			referee.Play(moves[random.IntN(len(moves))])
		}
	}
}

func TestMetadataDescribesTheEncoding(t *testing.T) {
	n, _ := randomNetwork(t, all.Default, rand.New(rand.NewPCG(1, 2)))
	metadata := map[string]string{}
	for _, property := range fields(Encode(n), modelProperty) {
		metadata[text(property, propertyKey)] = text(property, propertyValue)
	}
	if metadata["game"] != n.Game || metadata["encoding"] != n.Encoding.Name || metadata["encoding_description"] == "" {
		t.Errorf("got %v, want the game, the encoding, and a description of %s from encodings/", metadata, n.Encoding.Name)
	}
}
