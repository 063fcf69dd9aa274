package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"chuhe/configs"
	"chuhe/internal/selfplay"
)

// A plan is the learner's orders as the key-value store holds them.
type plan struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	// Learner is new each time that the run is resumed.
	Learner string `json:"learner"`
	// Config is TOML.
	Config string `json:"config"`

	// The setups go whole, but for their networks. Gate and Candidate are nil between trials.
	SelfPlay  selfplay.Setup  `json:"selfplay"`
	Gate      *selfplay.Setup `json:"gate,omitempty"`
	Champion  shelfmark       `json:"champion"`
	Candidate *shelfmark      `json:"candidate,omitempty"`
}

// A shelfmark finds a network in the object store.
type shelfmark struct {
	SHA256 string `json:"sha256"`
	// Object is the ID under which the store keeps its chunks.
	Object string `json:"object"`
	Chunks uint32 `json:"chunks"`
}

// parsePlan refuses a plan with anything in it that this program would not heed.
func parsePlan(text []byte) (p plan, config configs.Config, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	switch err = decoder.Decode(&p); {
	case p.Version != protocolVersion:
		return p, config, fmt.Errorf("it is in format version %d, not %d", p.Version, protocolVersion)
	case err != nil:
		return p, config, err
	case (p.Gate == nil) != (p.Candidate == nil):
		return p, config, errors.New("it has a gate without a candidate, or a candidate without a gate")
	}
	config, err = configs.Parse([]byte(p.Config))
	return p, config, err
}
