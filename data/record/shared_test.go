package record

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"chuhe/game/xiangqi"
	"chuhe/internal/testing/sharedtest"
)

func TestOutsideRecords(t *testing.T) {
	for _, want := range sharedtest.Table(t, "records/expected.tsv") {
		t.Run(want["file"], func(t *testing.T) {
			content, err := os.ReadFile(sharedtest.Path(t, "records/"+want["file"]))
			if err != nil {
				t.Fatal(err)
			}
			games, errs := readAll(string(content))
			var flaw *Error
			if strings.Contains(want["note"], "is illegal") {
				if !errors.As(errs[0], &flaw) || !strings.HasPrefix(want["note"], "ply "+strconv.Itoa(flaw.Ply)+" ") {
					t.Errorf("got %v, want %s", errs[0], want["note"])
				}
			} else if err := errors.Join(errs...); err != nil {
				t.Fatal(err)
			}
			first := games[0]
			final, err := first.Final()
			if err != nil {
				t.Fatal(err)
			}
			for column, got := range map[string]string{
				"games":       strconv.Itoa(len(games)),
				"plies":       strconv.Itoa(len(first.Moves)),
				"final_board": strings.Fields(final.FEN())[0],
				"result":      first.Result.String(),
				"start_fen":   cmp.Or(first.Start, xiangqi.StartFEN),
			} {
				if got != want[column] {
					t.Errorf("%s is %s, want %s", column, got, want[column])
				}
			}
			for _, g := range games {
				checkRoundTrip(t, g)
			}
		})
	}
}
