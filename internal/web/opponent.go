package web

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"

	"chuhe/game"
	"chuhe/internal/store/builtin"
	"chuhe/nn"
)

// maxNetworkBytes is ten times the size of the largest built-in network.
const maxNetworkBytes = 64 << 20

func checksumOf(network *nn.Network) uint32 {
	sum := crc32.NewIEEE()
	_ = binary.Write(sum, binary.LittleEndian, network.Weights) // floats to a hash cannot fail
	return sum.Sum32()
}

// seatOpponent loads a table's network, if it has none yet. From then on its setup names that very network.
func (s *site) seatOpponent(t *table) error {
	if t.opponent != nil {
		return nil
	}
	network, name, err := s.network(t.game, t.setup.Network)
	var checksum uint32
	if err == nil && name != builtin.Name {
		checksum = checksumOf(network)
	}
	if t.setup.Checksum != 0 && checksum != t.setup.Checksum {
		return refuse(http.StatusBadRequest, "noOpponent",
			"this game's opponent, %s, is not in the run that is being served: serve its run with --dir, or choose Play from here", t.setup.Network)
	}
	if err == nil {
		t.opponent, t.setup.Network, t.setup.Checksum = network, name, checksum
	}
	return err
}

// network loads "builtin", "champion" or a generation such as "gen-12". No name is ever a path.
// It also returns a name that lasts, as the champion's title may pass on.
func (s *site) network(g game.Game, name string) (network *nn.Network, lasting string, err error) {
	if name == builtin.Name {
		network, err = builtin.Load(g.Name())
		return network, name, err
	}
	var generation int
	if _, err := fmt.Sscanf(name, "gen-%d", &generation); name != "champion" && (err != nil || name != fmt.Sprint("gen-", generation)) {
		return nil, "", fmt.Errorf("network %.30q is unknown: use builtin, champion or a generation such as gen-12", name)
	}
	dir, err := s.openDir()
	switch {
	case err != nil:
		return nil, "", err
	case dir.Config.Game != g.Name():
		return nil, "", refuse(http.StatusBadRequest, "otherGame", "the run's networks play %s, not %s", dir.Config.Game, g.Name())
	case name != "champion":
		network, err = dir.Network(generation)
		return network, name, err
	}
	if network, err = dir.Champion(); err != nil {
		return nil, "", err
	}
	return network, fmt.Sprint("gen-", network.Generation), nil
}

// sendOpponent gives the browser a table's network to keep with the game, since a live run deletes most of its generations.
func (s *site) sendOpponent(w http.ResponseWriter, r *http.Request) (any, error) {
	t, _, err := s.readTableRequest(w, r)
	if err != nil {
		return nil, err
	}
	t.Lock()
	network := t.opponent
	t.Unlock()
	if network == nil {
		return nil, errors.New("this game has no network")
	}
	file, err := network.Encode()
	if err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(file) // it fails only if the client has left
	return nil, nil
}

// takeOpponent takes back what sendOpponent sent.
func (s *site) takeOpponent(w http.ResponseWriter, r *http.Request) (any, error) {
	t, err := s.tables.find(r.PathValue("id"), true)
	if err != nil {
		return nil, err
	}
	release, err := s.startJob(r.Context(), readingBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	file, err := readBody(w, r, maxNetworkBytes)
	if err != nil {
		return nil, err
	}
	network, err := nn.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("the stored opponent is %w", err)
	}
	t.Lock()
	defer t.Unlock()
	if checksumOf(network) != t.setup.Checksum {
		return nil, errors.New("the stored network is not this game's opponent")
	}
	t.opponent = network
	return struct{}{}, nil
}
