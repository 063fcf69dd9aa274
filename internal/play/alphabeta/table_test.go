package alphabeta

import "testing"

func TestTableKeepsDeepEntriesAndRefusesTornOnes(t *testing.T) {
	table := table{buckets: make([]bucket, 1)}
	table.forget()
	for key, depth := range []int{9, 2, 7, 8, 1} {
		slot, _, _ := table.probe(uint64(key))
		table.store(slot, uint64(key), newEntry(5, -mate, evaluation{-7, 63}, depth, upperBound))
	}
	for key, want := range []bool{true, false, true, true, true} {
		_, e, found := table.probe(uint64(key))
		if found != want || found && (e.move() != 5 || e.score() != -mate || e.network() != evaluation{-7, 63} || e.bound() != upperBound) {
			t.Errorf("key %d: got %x and %t, want what was stored: %t", key, e, found, want)
		}
	}
	table.buckets[0][0].entry = table.buckets[0][2].entry
	if _, _, found := table.probe(0); found {
		t.Error("a slot with another's entry was found, want it refused")
	}
}
