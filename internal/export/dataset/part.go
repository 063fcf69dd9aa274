package dataset

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"

	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/export"
	"chuhe/internal/learn/replay"
	"chuhe/internal/store/safetensors"
)

var format = safetensors.Format{Name: "chuhe-dataset", Version: 1}

// A part is the tensors of some games. The lists of all positions lie end to end, and offsets say where each begins.
type part struct {
	run     *export.Run
	encoder game.Encoder
	sampler *replay.Sampler

	features, moveFeatures      []uint16
	featureOffsets, moveOffsets []int64
	policy, value               []float32
}

func newPart(run *export.Run) (*part, error) {
	encoder, err := run.Network.NewEncoder(run.GameType)
	return &part{run: run, encoder: encoder, sampler: replay.NewWindow(run.GameType, 0, run.Config.Train.Targets()).NewSampler()}, err
}

func (p *part) len() int { return len(p.moveOffsets) - 1 }

// fill gives each position one of its symmetries, as a step of training does.
func (p *part) fill(j job) {
	p.features, p.moveFeatures, p.policy, p.value = p.features[:0], p.moveFeatures[:0], p.policy[:0], p.value[:0]
	p.featureOffsets, p.moveOffsets = append(p.featureOffsets[:0], 0), append(p.moveOffsets[:0], 0)
	random := rand.New(rand.NewPCG(uint64(j.number), 0))
	for _, g := range j.games {
		err := p.sampler.Replay(g, func(e *replay.Example) {
			symmetry := random.IntN(p.run.Network.Encoding.Symmetries)
			p.features = append(p.features, p.encoder.Position(e.State, symmetry)...)
			p.moveFeatures = append(p.moveFeatures, p.encoder.Moves(e.State, e.Moves, symmetry)...)
			p.policy, p.value = append(p.policy, e.Policy...), append(p.value, e.Outcome[:]...)
			p.featureOffsets, p.moveOffsets = append(p.featureOffsets, int64(len(p.features))), append(p.moveOffsets, int64(len(p.policy)))
		})
		if err != nil {
			p.run.Warn(fmt.Errorf("a game of %s is left out: %w", p.run.Path, err))
		}
	}
}

func (p *part) save(path string) error {
	n := p.run.Network
	// The widest types come first, which keeps every tensor aligned.
	pieces := format.Pieces(n.Metadata(), []safetensors.Array{
		safetensors.ArrayOf("feature_offsets", "I64", p.featureOffsets, p.len()+1),
		safetensors.ArrayOf("move_offsets", "I64", p.moveOffsets, p.len()+1),
		safetensors.ArrayOf("policy", "F32", p.policy, len(p.policy)),
		safetensors.ArrayOf("value", "F32", p.value, p.len(), architecture.Outcomes),
		safetensors.ArrayOf("features", "U16", p.features, len(p.features)),
		safetensors.ArrayOf("move_features", "U16", p.moveFeatures, len(p.policy), n.Encoding.PerMove),
	})
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	for _, piece := range pieces {
		if err == nil {
			_, err = file.Write(piece)
		}
	}
	return cmp.Or(err, file.Close())
}
