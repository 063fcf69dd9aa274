package runconfig

import (
	"errors"
	"slices"
	"testing"

	"chuhe/configs"
	"chuhe/internal/store/rundir"
)

func TestSingleChangesOverrideTheConfig(t *testing.T) {
	want, err := configs.LoadFor("banqi", "smoke")
	if err != nil {
		t.Fatal(err)
	}
	want.Network.Hidden, want.Seed = 96, 7
	got, err := Request{Config: "smoke", Game: "banqi", Set: []string{"network.hidden=96", "seed=3"}, Seed: 7}.Initial()
	if changes := got.Config.Changes(want); err != nil || len(changes) > 0 {
		t.Errorf("got the error %v and the differences %v, want neither", err, changes)
	}
}

func TestABegunRunTakesOnlySingleChanges(t *testing.T) {
	dir := &rundir.Dir{Config: configs.Default()}
	dir.Config.Train.Rate = 0.5
	r := Request{Config: "default", Set: []string{"gate.enabled=false"}, NewSeed: 9}
	next, err := r.Resume(dir)
	if got, want := dir.Config.Changes(next), []configs.Change{{Key: "gate.enabled", From: "true", To: "false"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got the changes %v and the error %v, want %v", got, err, want)
	}
	if ignored, err := r.Ignored(dir, next); err != nil || len(ignored) != 1 || ignored[0].Key != "train.rate" {
		t.Errorf("got %v as ignored and the error %v, want train.rate alone", ignored, err)
	}
}

func TestAConfigFitsARunThatItCouldGrowInto(t *testing.T) {
	for hidden, fits := range map[int]bool{128: false, 384: true, 1024: false} {
		dir := &rundir.Dir{Config: configs.Default()}
		dir.Config.Network.Hidden, dir.Config.Growth.MaxHidden = hidden, 0
		if _, err := (Request{Config: "default"}).Ignored(dir, dir.Config); (err == nil) != fits {
			t.Errorf("%d wide: got the error %v, want it to fit: %v", hidden, err, fits)
		}
	}
}

func TestABadChangeIsInvalid(t *testing.T) {
	for _, assignment := range []string{"nonsense", "train.rate=-1"} {
		if _, err := (Request{Set: []string{assignment}}).Initial(); !errors.As(err, new(InvalidError)) {
			t.Errorf("%s: got %v, want an InvalidError", assignment, err)
		}
	}
}
