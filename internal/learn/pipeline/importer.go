package pipeline

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"

	"chuhe/data"
	"chuhe/data/record"
	"chuhe/game"
	"chuhe/internal/store/rundir"
)

// importBatch is how many plies are gathered before they are stored.
const importBatch = 1 << 15

// An Importer adds game records to a run as training data, each game once.
type Importer struct {
	// Added counts the games stored, NoResult those of them that teach the policy only,
	// and the rest the games passed over.
	Added, NoResult, Duplicates, Empty int

	gameType game.Game
	writer   *data.Writer
	seen     map[fingerprint]struct{}
	pending  []*data.Game
	plies    int
}

// A fingerprint stands for a first position and its moves.
type fingerprint [16]byte

// NewImporter reads which games the folder has imported before.
func NewImporter(dir *rundir.Dir, options Options) (*Importer, error) {
	gameType, err := dir.Config.NewGame()
	if err != nil {
		return nil, err
	}
	archive, err := options.openArchive(dir)
	if err != nil {
		return nil, err
	}
	m := &Importer{gameType: gameType, writer: dir.NewWriter(), seen: map[fingerprint]struct{}{}}
	for _, shard := range archive.Shards {
		if shard.Imported == 0 {
			continue
		}
		for g, err := range shard.All() {
			if err == nil {
				_, err = m.isNew(g)
			}
			if err != nil {
				options.warnSkipped(err)
			}
		}
	}
	return m, nil
}

// isNew also notes the game as seen.
func (m *Importer) isNew(g *data.Game) (bool, error) {
	start, err := (&data.Game{Start: g.Start}).Replay(m.gameType, nil)
	if err != nil {
		return false, err
	}
	text := binary.LittleEndian.AppendUint64(make([]byte, 0, 8+2*len(g.Plies)), start.Key())
	for i := range g.Plies {
		text = binary.LittleEndian.AppendUint16(text, uint16(g.Plies[i].Move))
	}
	sum := sha256.Sum256(text)
	_, known := m.seen[fingerprint(sum[:])]
	m.seen[fingerprint(sum[:])] = struct{}{}
	return !known, nil
}

// Add takes a record whose moves are legal. Each move played is its position's policy target.
func (m *Importer) Add(r record.Game) error {
	if len(r.Moves) == 0 {
		m.Empty++
		return nil
	}
	g := &data.Game{Start: r.Start, Result: r.Result, Ending: data.Stated, Source: data.Imported, Plies: make([]data.Ply, len(r.Moves))}
	for i, move := range r.Moves {
		g.Plies[i] = data.Ply{Move: move, Policy: data.Certain(move)}
	}
	if isNew, err := m.isNew(g); err != nil || !isNew {
		m.Duplicates++
		return err
	}
	m.Added++
	if g.Result == game.Ongoing {
		m.NoResult++
	}
	m.pending = append(m.pending, g)
	if m.plies += len(g.Plies); m.plies < importBatch {
		return nil
	}
	return m.flush()
}

func (m *Importer) flush() error {
	games := m.pending
	m.pending, m.plies = nil, 0
	return m.writer.Append(games)
}

// Close stores what is left.
func (m *Importer) Close() error { return cmp.Or(m.flush(), m.writer.Close()) }
