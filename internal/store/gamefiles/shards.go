package gamefiles

import (
	"fmt"
	"io"
	"iter"
	"strconv"

	"chuhe/data"
	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/rundir"
)

// runFolder reads the games of a run, oldest first, and none of its other files.
func (w *Walk) runFolder(path string) (isRun bool, err error) {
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
		if err := w.take(shardRecords(shard), shard.Path, certain); err != nil {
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

func (w *Walk) shard(path string) error {
	shard, err := data.OpenShard(path)
	if err != nil {
		w.fail(err)
		return nil
	}
	return w.take(shardRecords(shard), path, certain)
}

// shardRecords gives stored games in the manner of record.Read.
func shardRecords(shard *data.Shard) iter.Seq2[record.Game, error] {
	return func(yield func(record.Game, error) bool) {
		g, err := all.Find(shard.Game, shard.Rules)
		if err != nil {
			yield(record.Game{}, &record.Error{File: shard.Path, Err: err})
			return
		}
		number := 0
		for stored, err := range shard.All() {
			number++
			var r record.Game
			if err == nil {
				if r, err = Record(stored, g); err != nil {
					err = &record.Error{File: shard.Path, Game: number, Err: err}
				}
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

// Record replays a stored game, and returns it with tags that say where it came from.
func Record(stored *data.Game, g game.Game) (record.Game, error) {
	final, err := stored.Replay(g, nil)
	if err != nil {
		return record.Game{}, err
	}
	r := record.Game{Start: stored.Start, Result: stored.Result, Moves: make([]game.Move, len(stored.Plies))}
	r.SetGame(g.Name())
	for i := range stored.Plies {
		r.Moves[i] = stored.Plies[i].Move
	}
	tag := func(name, value string) { r.Tags = append(r.Tags, record.Tag{Name: name, Value: value}) }
	switch stored.Source {
	case data.SelfPlay:
		player := fmt.Sprintf("Chuhe generation %d", stored.Generation)
		tag("Event", "Self-play")
		for _, seat := range record.PlayerTags(g.Name()) {
			tag(seat, player)
		}
	case data.Gate:
		tag("Event", "Gate")
		for seat, name := range record.PlayerTags(g.Name()) {
			if stored.Candidate[seat] {
				tag(name, "Chuhe candidate")
			} else if stored.Candidate[1-seat] {
				tag(name, fmt.Sprintf("Chuhe generation %d", stored.Generation))
			}
		}
	case data.Imported:
		tag("Event", "Imported")
		return r, nil
	}
	tag("Generation", strconv.Itoa(stored.Generation))
	if stored.Ending == data.ByRule {
		tag("Termination", game.Judge(final).Reason)
	} else if reason := EarlyEnding(stored); reason != "" {
		tag("Termination", reason)
	}
	return r, nil
}

// EarlyEnding says why a game stopped before the rules ended it, or is "" if it did not.
func EarlyEnding(stored *data.Game) string {
	return map[data.Ending]string{data.Resigned: "resignation", data.TooLong: "move limit", data.Level: "agreed draw", data.ByTable: "endgame table"}[stored.Ending]
}
