package data

import (
	"errors"
	"fmt"
	"path/filepath"
)

// Pack appends games as a shard's block holds them, to be sent elsewhere. It adds no checksum.
func Pack(dst []byte, games []*Game) ([]byte, error) {
	if err := checkFitsBlock(games); err != nil {
		return nil, err
	}
	return appendGames(append(dst, shardVersion), games), nil
}

// Unpack reads what Pack wrote. The games are whole, but only [Game.Replay] shows that they are legal.
func Unpack(packed []byte) ([]*Game, error) {
	if len(packed) == 0 {
		return nil, errors.New("the games are missing")
	}
	if packed[0] > shardVersion {
		return nil, fmt.Errorf("the games are in format version %d: %w", packed[0], ErrNewer)
	}
	return decodeGames(packed[1:])
}

// Weight measures games as a block's limit does: their plies, and one more for each.
func Weight(games []*Game) (weight int) {
	for _, g := range games {
		weight += len(g.Plies) + 1
	}
	return weight
}

func checkFitsBlock(games []*Game) error {
	for _, g := range games {
		if err := g.checkLength(); err != nil {
			return err
		}
	}
	if Weight(games) > maxBlockPlies {
		return fmt.Errorf("%d games have more than the %d plies of a block", len(games), maxBlockPlies)
	}
	return nil
}

// A Mark is a point in a shard, which is reached once the shard holds so many games.
type Mark struct {
	Shard string `json:"shard"`
	Games int64  `json:"games"`
}

// AppendWhole stores all of the games or none. It first calls promise with the
// mark that the shard reaches if and only if they are stored, so that after a
// crash the caller can find out whether they were.
func (w *Writer) AppendWhole(games []*Game, promise func(Mark) error) error {
	err := checkFitsBlock(games)
	if err == nil {
		err = w.makeRoom()
	}
	if err == nil {
		err = promise(Mark{filepath.Base(w.file.Name()), w.totals.Games + int64(len(games))})
	}
	if err == nil {
		err = w.appendBlock(games)
	}
	if err != nil {
		// End the shard, or later games would make it reach the mark.
		_ = w.Close()
		return fmt.Errorf("cannot store games: %w", err)
	}
	return nil
}
