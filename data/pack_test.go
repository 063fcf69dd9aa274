package data

import (
	"errors"
	"path/filepath"
	"reflect"
	"testing"
)

func TestPackRoundTrip(t *testing.T) {
	games := randomGames(5)
	packed, err := Pack(nil, games)
	if got, unpackErr := Unpack(packed); err != nil || unpackErr != nil || !reflect.DeepEqual(got, games) {
		t.Fatal(err, unpackErr)
	}
	packed[0]++
	if _, err := Unpack(packed); err == nil {
		t.Error("another version was read")
	}
	long := &Game{Plies: make([]Ply, MaxPlies)}
	if _, err := Pack(nil, []*Game{long, long, long, long}); err == nil {
		t.Error("more than a block was packed")
	}
}

func FuzzUnpack(f *testing.F) {
	packed, _ := Pack(nil, randomGames(1))
	f.Add(packed)
	f.Fuzz(func(t *testing.T, packed []byte) {
		if games, err := Unpack(packed); err == nil && checkFitsBlock(games) != nil {
			t.Error("it read games that cannot be stored")
		}
	})
}

func TestOnlyItsOwnGamesReachAMark(t *testing.T) {
	folder, games := t.TempDir(), randomGames(3)
	w := NewWriter(folder, Label{Game: "xiangqi"})
	defer w.Close()
	for _, failure := range []error{nil, errors.New("no promise")} {
		var mark Mark
		err := w.AppendWhole(games, func(m Mark) error { mark = m; return failure })
		if !errors.Is(err, failure) {
			t.Fatal(err)
		}
		if err := w.Append(games); err != nil {
			t.Fatal(err)
		}
		shard, err := OpenShard(filepath.Join(folder, mark.Shard))
		if err != nil || (shard.Games >= mark.Games) != (failure == nil) {
			t.Errorf("after %v, got %+v and %v for %+v, want the mark reached only if nothing failed", failure, shard, err, mark)
		}
	}
}
