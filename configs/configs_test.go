package configs

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"chuhe/internal/testing/errtest"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
)

func TestPresetsLoadAndRoundTrip(t *testing.T) {
	for _, name := range []string{"default", "smoke"} {
		c, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := Parse(c.Encode()); err != nil || back != c {
			t.Errorf("%s: %v, changes %v, want none of either", name, err, c.Changes(back))
		}
	}
}

func TestAGamesPresetLiesUnderAnyConfig(t *testing.T) {
	for _, name := range []string{"banqi", "banqi-simple", "jieqi"} {
		own, err := Load(name)
		plain, _ := LoadFor(name, "default")
		stated, _ := Parse([]byte(`game = "` + name + `"`))
		smoke, _ := LoadFor(name, "smoke")
		if err != nil || own.Game != name || plain != own || stated != own || smoke.Rules != own.Rules || smoke.Network == own.Network {
			t.Errorf("%s: %v, %v, %v, %v, want no error or changes but those of smoke", name, err, own.Changes(plain), own.Changes(stated), own.Changes(smoke))
		}
	}
}

func TestEveryGameGrows(t *testing.T) {
	for _, name := range []string{"xiangqi", "banqi", "banqi-simple", "jieqi"} {
		if c, err := LoadFor(name, "default"); err != nil || c.Growth.MaxHidden <= c.Network.Hidden {
			t.Errorf("%s: got %d growing to %d and the error %v, want room to grow", name, c.Network.Hidden, c.Growth.MaxHidden, err)
		}
	}
}

func TestDefaultFileStatesEveryKey(t *testing.T) {
	keysOf := func(text []byte) (tables map[string]any) {
		if err := toml.Unmarshal(text, &tables); err != nil {
			t.Fatal(err)
		}
		for _, table := range tables {
			if keys, ok := table.(map[string]any); ok {
				for key := range keys {
					keys[key] = nil
				}
			}
		}
		return tables
	}
	text, _ := presets.ReadFile("default.toml")
	encoded := append([]byte("encoding = ''\n"), Default().Encode()...) // Encode leaves out an empty encoding
	if got, want := keysOf(append([]byte("version = 2\n"), text...)), keysOf(encoded); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEncodingIsStoredOnlyWhenChosen(t *testing.T) {
	if text := string(Default().Encode()); strings.Contains(text, "encoding") {
		t.Errorf("the default settings are stored as\n%s\nwant no encoding key", text)
	}
	set := Default()
	if err := set.Set("encoding=Tactics-1"); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"encoding = 'Tactics-1'", string(set.Encode())} {
		if got, err := Parse([]byte(text)); err != nil || got != set || got.Encoding != "tactics-1" {
			t.Errorf("%q: got the encoding %q and %v, want tactics-1", text, got.Encoding, err)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "\n[train]\nrate = 0.001\nreuse = 2\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), "# \xd1\xb5\xc1\xb7" + text, utf16, "game = 'Xiangqi'\n[Train]\nRate = 0.001\nREUSE = 2"} {
		path := filepath.Join(t.TempDir(), "mine.toml")
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		want := Default()
		want.Train.Rate, want.Train.Reuse = 0.001, 2
		if got, err := Load(path); err != nil || got != want {
			t.Errorf("%q: %v, want the defaults with train.rate and train.reuse changed", saved, err)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for text, message := range map[string]string{
		"\n[train]\nrat = 1":           `line 3: key "train.rat" is unknown; there are train.batch`,
		"rate = 1":                     "train.rate",
		"[train]\nrate = 5":            "train.rate is 5, outside",
		"[train]\nrate = nan":          "train.rate is NaN",
		"[train]\nrate = '0.1'":        "line 2: train.rate must be a number (text has quotes",
		"train.batch = 1.5":            "line 1: train.batch must be a whole number",
		"game = 3":                     "line 1: game must be text",
		"[train]\nrate ＝ 1":            "line 2, column 6: a fullwidth equals sign (U+FF1D)",
		"game = “banqi”":               "line 1, column 8: a left double quotation mark",
		"game =\u00a0'xiangqi'":        "line 1, column 7: a no-break space (U+00A0)",
		"version = 3\nfuture = 1":      "newer version",
		"[network]\nhidden = 100":      "network.hidden is 100",
		"[search]\ntemperature = 0":    "search.temperature is 0",
		"[rules]\nrepetition = 'wild'": `rules.repetition is "wild"`,
		"[gate]\nmin_pairs = 9999":     "gate.min_pairs",
		"game = 'chess'":               `"chess"`,
		"encoding = 'future-9'":        `no encoding "future-9"`,
		"[train":                       "line 1",
		strings.Repeat("#", 1<<17):     "larger than",
	} {
		_, err := Parse([]byte(text))
		errtest.Want(t, err, message)
	}
	if _, err := Load("smok"); err == nil || !strings.Contains(err.Error(), "neither a file nor a preset (banqi") {
		t.Errorf("got %v, want an error that lists the presets", err)
	}
}

func TestSet(t *testing.T) {
	c := Default()
	for _, assignment := range []string{"train.window_base=1_000", "Gate.Enabled = false", `rules.repetition="check-only"`, "search.first_play=0.75"} {
		if err := c.Set(assignment); err != nil {
			t.Error(err)
		}
	}
	var changed []string
	for _, change := range Default().Changes(c) {
		changed = append(changed, change.Key+"="+change.To)
	}
	if got := strings.Join(changed, " "); got != "rules.repetition=check-only search.first_play=0.75 train.window_base=1000 gate.enabled=false" {
		t.Errorf("got %s, want the four changes that were set, in the order of the keys", got)
	}
	for assignment, message := range map[string]string{"seed": "key=value", "train.batch=1.5": "train.batch must be a whole number", "nope=1": `"nope" is unknown`} {
		errtest.Want(t, c.Set(assignment), message)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Default().Encode(), "train.rate=0.5")
	f.Fuzz(func(t *testing.T, text []byte, assignment string) {
		c, err := Parse(text)
		if err != nil || c.Set(assignment) != nil || c.Validate() != nil {
			return
		}
		if back, err := Parse(c.Encode()); err != nil || back != c {
			t.Fatalf("no round trip: %v", err)
		}
	})
}
