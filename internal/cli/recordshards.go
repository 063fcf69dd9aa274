package cli

import (
	"fmt"
	"io"
	"iter"
	"strconv"

	"chuhe/data"
	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/rundir"
)

// runFolder reads the games of a run, oldest first, and none of its other files.
func (w *recordWalk) runFolder(path string) (isRun bool, err error) {
	// The shards of a run that will not open are still found, as plain files.
	dir, _ := rundir.Open(path)
	if dir == nil {
		return false, nil
	}
	archive, err := dir.Archive()
	if err != nil {
		w.fail(err)
		return true, nil
	}
	for _, damage := range archive.Skipped {
		w.fail(damage)
	}
	for _, shard := range archive.Shards {
		if err := w.take(shardRecords(shard), shard.Path, true); err != nil {
			return true, err
		}
	}
	return true, nil
}

func isShard(file io.ReaderAt) bool {
	magic := make([]byte, len(data.ShardMagic))
	_, err := file.ReadAt(magic, 0)
	return err == nil && string(magic) == data.ShardMagic
}

func (w *recordWalk) shard(path string) error {
	shard, err := data.OpenShard(path)
	if err != nil {
		w.fail(err)
		return nil
	}
	return w.take(shardRecords(shard), path, true)
}

// shardRecords gives stored games in the manner of record.Read.
func shardRecords(shard *data.Shard) iter.Seq2[record.Game, error] {
	return func(yield func(record.Game, error) bool) {
		rules, err := all.Find(shard.Game, shard.Rules)
		if err != nil {
			yield(record.Game{}, &record.Error{File: shard.Path, Err: err})
			return
		}
		number := 0
		for stored, err := range shard.All() {
			number++
			var g record.Game
			if err == nil {
				if g, err = storedRecord(stored, rules); err != nil {
					err = &record.Error{File: shard.Path, Game: number, Err: err}
				}
			}
			if !yield(g, err) {
				return
			}
		}
	}
}

func storedRecord(stored *data.Game, rules game.Game) (record.Game, error) {
	final, err := stored.Replay(rules, nil)
	if err != nil {
		return record.Game{}, err
	}
	g := record.Game{Start: stored.Start, Result: stored.Result, Moves: make([]game.Move, len(stored.Plies))}
	g.SetGame(rules.Name())
	for i := range stored.Plies {
		g.Moves[i] = stored.Plies[i].Move
	}
	tag := func(name, value string) { g.Tags = append(g.Tags, record.Tag{Name: name, Value: value}) }
	switch stored.Source {
	case data.SelfPlay:
		player := fmt.Sprintf("Chuhe generation %d", stored.Generation)
		tag("Event", "Self-play")
		for _, seat := range record.PlayerTags(rules.Name()) {
			tag(seat, player)
		}
	case data.Gate:
		// A stored game does not say which side the candidate had.
		tag("Event", "Gate")
	case data.Imported:
		tag("Event", "Imported")
		return g, nil
	}
	tag("Generation", strconv.Itoa(stored.Generation))
	switch stored.Ending {
	case data.ByRule:
		tag("Termination", game.Judge(final).Reason)
	case data.Resigned:
		tag("Termination", "resignation")
	case data.TooLong:
		tag("Termination", "move limit")
	}
	return g, nil
}
