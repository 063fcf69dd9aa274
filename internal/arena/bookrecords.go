package arena

import (
	"bytes"
	"fmt"

	"chuhe/data/record"
	"chuhe/game"
)

// readRecords takes an opening from each game of a record file. Unless a length
// is given, a game with a result is cut to the default, and any other is taken whole.
func (b *bookReader) readRecords(content []byte) error {
	number := 0
	for g, err := range record.Read(bytes.NewReader(content), b.name) {
		if err != nil {
			return err
		}
		if number++; g.Name() != b.game.Name() {
			return fmt.Errorf("%s: game %d is of %s, not %s", b.name, number, g.Name(), b.game.Name())
		}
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
