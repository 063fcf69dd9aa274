package configs

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
)

func readStored(t *testing.T, name string) (Config, []byte) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".toml")
	if err != nil {
		t.Fatal(err)
	}
	c, err := ParseStored(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return c, text
}

// v2.toml states outright how the run of v1.toml behaves.
func TestStoredSettingsKeepTheirMeaning(t *testing.T) {
	old, _ := readStored(t, "v1")
	if want, text := readStored(t, "v2"); old != want || !bytes.Equal(old.Encode(), text) {
		t.Errorf("version 1 differs by %v, and is stored again as\n%s\nwant v2.toml", want.Changes(old), old.Encode())
	}
	c, _ := readStored(t, "v1-before-growth")
	if positions := c.Train.WindowMB * (1 << 20) / 63; positions != 100_000 || c.Growth.MaxHidden != 0 || c.Network.Hidden != 128 {
		t.Errorf("got a window of %v positions, and a width of %d that grows to %d; want 100000, 128 and no growth", positions, c.Network.Hidden, c.Growth.MaxHidden)
	}
}

func TestStoredSettingsMayLackNoKey(t *testing.T) {
	for name, key := range map[string]string{"v1": "reuse", "v2": "stride_samples"} {
		_, text := readStored(t, name)
		c, err := ParseStored(bytes.Replace(text, []byte("\n"+key), []byte("\n#"), 1))
		if !errors.Is(err, ErrIncomplete) || !strings.Contains(err.Error(), "train."+key) || c.Seed != 1 {
			t.Errorf("%s without %s: got %v and the seed %d, want the key named and the rest read", name, key, err, c.Seed)
		}
	}
}

func FuzzParseStored(f *testing.F) {
	old, _ := os.ReadFile("testdata/v1.toml")
	f.Add(old)
	f.Fuzz(func(t *testing.T, text []byte) {
		if c, err := ParseStored(text); err == nil {
			if back, err := ParseStored(c.Encode()); err != nil || back != c {
				t.Fatalf("no round trip: %v", err)
			}
		}
	})
}
