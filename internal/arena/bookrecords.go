package arena

import (
	"bytes"
	"fmt"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// parseMove reads a legal move, which in xiangqi may be in any notation.
func parseMove(state game.State, text string) (game.Move, error) {
	if position, ok := state.(*xiangqi.Position); ok {
		return record.ParseMove(position, text)
	}
	return state.ParseMove(text)
}

// readRecords takes an opening from each game of a record file. Unless a length
// is given, a game with a result is cut to the default, and any other is taken whole.
func (b *bookReader) readRecords(content []byte) error {
	if b.game.Name() != xiangqi.Name {
		return fmt.Errorf("%s holds records of xiangqi, not %s", b.name, b.game.Name())
	}
	number := 0
	for g, err := range record.Read(bytes.NewReader(content), b.name) {
		if err != nil {
			return err
		}
		number++
		plies := b.plies
		if plies == 0 && g.Result != game.Ongoing {
			plies = DefaultOpeningPlies
		}
		if err := b.keep(Opening{g.Start, g.Moves}, plies); err != nil {
			return fmt.Errorf("%s: game %d: %w", b.name, number, err)
		}
	}
	return nil
}
