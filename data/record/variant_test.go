package record

import (
	"strings"
	"testing"

	"chuhe/internal/testing/errtest"
)

const jieqiPGN = `[Game "jieqi"]
[Result "1-0"]
[Format "ICCS"]

1. b2b9Pn!
{bold}
1. ... h7h0c
 (1. ... a6a5p)
2. i0h0R
1-0

`

// rewritten reads a text and writes its games again.
func rewritten(text string) (string, error) {
	var out strings.Builder
	for g, err := range Read(strings.NewReader(text), "file") {
		if err == nil {
			err = WritePGN(&out, g, ICCS)
		}
		if err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

func TestRevealsAreReadAndWritten(t *testing.T) {
	for _, text := range []string{jieqiPGN, `[Variant "Jieqi"] 1.B2-B9Pn! {bold} h7h0c (a6a5p) 2.i0h0R 1-0`} {
		if got, err := rewritten(text); err != nil || strings.Replace(got, "[Variant \"Jieqi\"]\n", "", 1) != jieqiPGN {
			t.Errorf("got %s, %v, want %s", got, err, jieqiPGN)
		}
	}
	for text, want := range map[string]string{
		`[Game "banqi"] 1. a0a0G b0b0G`:           "game 1, ply 2: \"b0b0G\": the pool has no red general",
		`[Game "banqi"] 1. a0a0G 炮二平五`:            "game 1, ply 2: ",
		`[Game "banqi"] [FEN "XX6/8/8/8 r S1"] *`: "1 pieces for 2 covered squares",
	} {
		_, err := rewritten(text)
		errtest.Want(t, err, want)
	}
}

func FuzzVariantPGN(f *testing.F) {
	f.Add(jieqiPGN)
	f.Add(`[Game "banqi"] [FEN "X7/8/C1X1g3/4S1sG b R1H1 0 60"] 1. ... a3a3R 2. h0g0 *`)
	f.Fuzz(func(t *testing.T, text string) {
		if written, err := rewritten(text); err == nil {
			if _, err := rewritten(written); err != nil {
				t.Errorf("%s: %v, want it to be read back", written, err)
			}
		}
	})
}
