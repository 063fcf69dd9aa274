// Package configs has a run's typed settings and the embedded presets.
//
// default.toml holds every default, with a comment on each key.
package configs

import (
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/architecture"
	"chuhe/internal/learn/replay"
	"chuhe/mcts"
	"chuhe/nn"
)

// A Config is all the settings of a run. A field's range tag bounds it.
type Config struct {
	Game     string      `toml:"game"`
	Seed     int64       `toml:"seed"`
	Rules    game.Rules  `toml:"rules"`
	Network  nn.Shape    `toml:"network"`
	Growth   Growth      `toml:"growth"`
	Search   mcts.Params `toml:"search"`
	SelfPlay SelfPlay    `toml:"selfplay"`
	Train    Train       `toml:"train"`
	Gate     Gate        `toml:"gate"`
	Storage  Storage     `toml:"storage"`
	Cluster  Cluster     `toml:"cluster"`
	// Encoding names the inputs of a new run's network. "" is the game's best.
	Encoding string `toml:"encoding,omitempty"`
}

// Growth says how a run widens its network's first layer.
type Growth struct {
	Positions int64 `toml:"positions" range:"1,1000000000000"`
	MaxHidden int   `toml:"max_hidden" range:"0,4096"`
}

// SelfPlay says how training games are played.
type SelfPlay struct {
	Simulations          int     `toml:"simulations" range:"2,10000"`
	SimulationsPositions int64   `toml:"simulations_positions" range:"0,1000000000000"`
	Candidates           int     `toml:"candidates" range:"2,255"`
	Softening            float32 `toml:"softening" range:"0.5,10"`
	ValueScale           float32 `toml:"value_scale" range:"0.001,10"`
	OpeningMin           int     `toml:"opening_min" range:"0,100"`
	OpeningMax           int     `toml:"opening_max" range:"0,100"`
	NoisePlies           int     `toml:"noise_plies" range:"0,10000"`
	LateNoise            float32 `toml:"late_noise" range:"0,2"`
	MaxPlies             int     `toml:"max_plies" range:"10,5000"`
	ResignValue          float32 `toml:"resign_value" range:"0.1,1"`
	ResignPlies          int     `toml:"resign_plies" range:"1,1000"`
	ResignShare          float32 `toml:"resign_share" range:"0,1"`
	DrawPlies            int     `toml:"draw_plies" range:"0,1000"`
	DrawValue            float32 `toml:"draw_value" range:"0,1"`
	Tables               bool    `toml:"tables"`
	EndgameShare         float32 `toml:"endgame_share" range:"0,1"`
	StartsShare          float32 `toml:"starts_share" range:"0,1"`
}

// Train says how the network learns from games.
type Train struct {
	Batch         int     `toml:"batch" range:"8,16384"`
	StrideSamples int64   `toml:"stride_samples" range:"0,1000000000000"`
	Reuse         float64 `toml:"reuse" range:"0.1,100"`
	Rate          float64 `toml:"rate" range:"0.000001,1"`
	RateSamples   int64   `toml:"rate_samples" range:"1,1000000000000"`
	WarmupSteps   int     `toml:"warmup_steps" range:"0,1000000"`
	WeightDecay   float64 `toml:"weight_decay" range:"0,1"`
	AverageBase   float64 `toml:"average_base" range:"1,1000000"`
	AverageShare  float64 `toml:"average_share" range:"0,1"`
	ValueWeight   float32 `toml:"value_weight" range:"0,100"`
	SearchWeight  float32 `toml:"search_weight" range:"0,1"`
	SwingLimit    float32 `toml:"swing_limit" range:"0,2"`
	TableShare    float64 `toml:"table_share" range:"0,0.5"`
	WindowBase    int     `toml:"window_base" range:"1,1000000000"`
	WindowShare   float64 `toml:"window_share" range:"0,1"`
	WindowMB      float64 `toml:"window_mb" range:"0.01,1000000"`
}

// Targets returns the settings that make the value targets.
func (t Train) Targets() replay.Targets {
	return replay.Targets{SearchWeight: t.SearchWeight, SwingLimit: t.SwingLimit}
}

// Gate says how often a candidate is taken, and how it is judged.
type Gate struct {
	Enabled         bool    `toml:"enabled"`
	GenerationBase  int     `toml:"generation_base" range:"100,1000000000"`
	GenerationShare float64 `toml:"generation_share" range:"0,1"`
	Margin          float64 `toml:"margin" range:"1,400"`
	MinPairs        int     `toml:"min_pairs" range:"1,100000"`
	MaxPairs        int     `toml:"max_pairs" range:"1,100000"`
	OpeningPlies    int     `toml:"opening_plies" range:"0,8"`
}

// Storage says what a run folder keeps.
type Storage struct {
	KeepAllNetworks bool  `toml:"keep_all_networks"`
	MaxGamesMB      int64 `toml:"max_games_mb" range:"0,1000000000"`
}

// Cluster says what a run asks of workers on other machines.
type Cluster struct {
	RemoteGate bool `toml:"remote_gate"`
}

// NewGame returns the configured game under the configured rules.
func (c Config) NewGame() (game.Game, error) { return all.Find(c.Game, c.Rules) }

// RandomNetwork returns the network of random weights that a run of these settings begins with.
func (c Config) RandomNetwork() (*nn.Network, error) {
	g, err := c.NewGame()
	if err != nil {
		return nil, err
	}
	spec, err := architecture.NewSpec(g, c.Encoding, c.Network)
	if err != nil {
		return nil, err
	}
	return &nn.Network{Spec: spec, Weights: spec.RandomWeights(rand.New(rand.NewPCG(uint64(c.Seed), 0)))}, nil
}
