package arena

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/internal/protocol"
)

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"random":                           {Nodes: DefaultNodes},
		"runs/a,gen=0, movetime=20ms":      {Network: "runs/a", Generation: new(0), MoveTime: 20 * time.Millisecond},
		`"a,b",nodes=5,exploration=1.5`:    {Network: "a,b", Nodes: 5, Options: []Option{{"exploration", "1.5"}}},
		`C:\runs\a,clock=1m+1s,threads=2`:  {Network: `C:\runs\a`, Clock: time.Minute, Increment: time.Second, Threads: 2},
		"engine=e -x,depth=3,option.A B=c": {Engine: "e -x", Depth: 3, Options: []Option{{"A B", "c"}}},
		"engine=e,protocol=UCCI,hash=64":   {Engine: "e", Nodes: DefaultNodes, Dialect: protocol.UCCI, HashMB: 64},
	} {
		want.Text, want.Name, want.Margin = text, text, DefaultMargin
		if got := spec(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestBadSpecsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "starts with",
		"engine=,nodes=1":         "starts with",
		"random,":                 "not a setting",
		"random,gen=1":            "gen: the random player",
		"a,nodes=0":               `nodes: "0" is not a whole number`,
		"a,movetime=100":          "with a unit",
		"a,clock=1s+-1s":          "outside",
		"a,node=800":              `"node" is unknown`,
		"a,protocol=uci":          "not a setting of a network",
		"a,exploration=NaN":       "exploration",
		`a,name="b`:               "not closed",
		"engine=e,Hash=1":         "option.NAME",
		"engine=e,protocol=usi":   "uci10",
		"engine=e,option.A=1\ngo": "control character",
	} {
		_, err := ParseSpec(text)
		wantError(t, err, want)
	}
}

func TestSplitWords(t *testing.T) {
	got, err := splitWords(`"C:\My Engines\e.exe"  -n 'it "is"' ""`)
	if want := []string{`C:\My Engines\e.exe`, "-n", `it "is"`, ""}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzParseSpec(f *testing.F) {
	f.Add(`engine="a b" 'c',clock=1s+5ms,option.X="1,2"`)
	f.Add("runs/a,gen=3,movetime=1000h,threads=1024,temperature=1")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseSpec(text)
		if err != nil {
			return
		}
		if s.Nodes <= 0 && s.Depth <= 0 && !s.timed() || s.treeBytes() < 0 {
			t.Errorf("bad limits in %+v", s)
		}
		for _, option := range s.Options {
			if strings.ContainsAny(option.Name+option.Value, "\r\n") {
				t.Errorf("%q would be two commands", option)
			}
		}
		if words, err := splitWords(s.Engine); err == nil && len(words) == 0 {
			t.Error("a command has no program")
		}
	})
}
