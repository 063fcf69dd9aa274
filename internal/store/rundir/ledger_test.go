package rundir

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"chuhe/data"
	"chuhe/internal/testing/errtest"
)

const goldenLedger = "testdata/v1.workers.json"

func ledgerOf(t *testing.T, d *Dir) *Ledger {
	t.Helper()
	l, err := d.Ledger()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestGoldenLedger(t *testing.T) {
	d := &Dir{Path: t.TempDir()}
	text, _ := os.ReadFile(goldenLedger)
	if err := os.WriteFile(d.file(ledgerFile), text, 0o600); err != nil {
		t.Fatal(err)
	}
	l := ledgerOf(t, d)
	if w := l.Workers[0]; l.Games != 16 || w.Positions != 1500 || w.PositionsPerSecond != 250 || !l.Holds("A", 2) || l.Holds("A", 3) || l.Holds("B", 1) {
		t.Errorf("got %+v; want 16 games, and A with 2 batches and 1500 positions at 250 a second", l)
	}
	for text, reason := range map[string]string{`{"version":2}`: "newer version", `{"version":1,`: "damaged", `{}`: "damaged"} {
		_, err := parseLedger([]byte(text))
		errtest.Want(t, err, reason)
	}
}

func TestLedgerCountsAPromiseOnlyIfItsGamesAreStored(t *testing.T) {
	d := &Dir{Path: t.TempDir()}
	if err := os.Mkdir(d.file(gamesFolder), 0o700); err != nil {
		t.Fatal(err)
	}
	writer := d.NewWriter()
	defer writer.Close()
	for stored, kill := range []error{errors.New("killed between the two writes"), nil} {
		l := ledgerOf(t, d)
		err := writer.AppendWhole([]*data.Game{{}}, func(mark data.Mark) error {
			return errors.Join(l.Expect([]Delivery{{ID: "A", Batch: 1, Games: 1}}, mark), kill)
		})
		if after := ledgerOf(t, d); !errors.Is(err, kill) || after.Games != int64(stored) || after.Holds("A", 1) != (kill == nil) || after.Run != l.Run {
			t.Errorf("after %v, got %+v; want %d games of the same run", err, after, stored)
		}
	}
}

func TestLedgerForgetsTheLongestSilent(t *testing.T) {
	l := &Ledger{Promise: new(promise)}
	for i := range MaxWorkers + 1 {
		l.Promise.Deliveries = append(l.Promise.Deliveries, Delivery{ID: fmt.Sprint(i), Batch: 1, Games: 1})
	}
	l.Promise.Deliveries = append(l.Promise.Deliveries, Delivery{ID: "0", Batch: 2, Games: 1})
	if l.Fulfil(); len(l.Workers) != MaxWorkers || l.Games != MaxWorkers+2 || !l.Holds("0", 2) || l.Holds("1", 1) {
		t.Errorf("%d workers with %d games; want the limit of workers, every game, and the longest silent forgotten", len(l.Workers), l.Games)
	}
}

func FuzzLedger(f *testing.F) {
	text, _ := os.ReadFile(goldenLedger)
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		if l, err := parseLedger(text); err == nil && l.Promise != nil {
			if l.Fulfil(); len(l.Workers) > MaxWorkers {
				t.Errorf("%d workers, want at most %d", len(l.Workers), MaxWorkers)
			}
		}
	})
}
