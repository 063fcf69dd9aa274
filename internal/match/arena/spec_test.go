package arena

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"chuhe/internal/match/external"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/internal/testing/errtest"
)

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"random":                           {Nodes: DefaultNodes},
		"runs/a,gen=0, movetime=20ms":      {Network: "runs/a", Generation: new(0), MoveTime: 20 * time.Millisecond},
		`"a,b",nodes=5,exploration=1.5`:    {Network: "a,b", Nodes: 5, Options: []external.Option{{Name: "exploration", Value: "1.5"}}},
		`C:\runs\a,clock=1m+1s,threads=2`:  {Network: `C:\runs\a`, Clock: time.Minute, Increment: time.Second, Threads: 2},
		"engine=e -x,depth=3,option.A B=c": {Engine: "e -x", Depth: 3, Options: []external.Option{{Name: "A B", Value: "c"}}},
		"a,level=3":                        {Network: "a", Level: search.LevelOfSkill(3)},
		"engine=e,dir=b,st=0.5":            {Engine: "e", Dir: "b", MoveTime: time.Second / 2},
		"random,clock=40/10s":              {Clock: 10 * time.Second, ClockMoves: 40},
		"random,tc=40/1:30+2":              {Clock: 90 * time.Second, Increment: 2 * time.Second, ClockMoves: 40},
		"random,clock=10+0.1":              {Clock: 10 * time.Second, Increment: time.Second / 10},
		"random,clock=0s+100ms":            {Clock: time.Second / 10, Increment: time.Second / 10},
		"random,tc=inf,nodes=5":            {Nodes: 5},
		"engine=e,protocol=UCCI,hash=64":   {Engine: "e", Nodes: DefaultNodes, Dialect: protocol.UCCI, HashMB: 64},
	} {
		want.Text, want.Name, want.Margin, want.DefaultLimit = text, text, DefaultMargin, want.Nodes == DefaultNodes
		if got := spec(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestBadSpecsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "starts with",
		"engine=,nodes=1":                  "starts with",
		"random,":                          "not a setting",
		"random,gen=1":                     "gen: the random player",
		"a,nodes=0":                        `nodes: "0" is not a whole number`,
		"a,movetime=100":                   "with a unit",
		"a,clock=1s+-1s":                   "outside",
		"a,clock=0":                        "less than 1ms",
		"a,clock=40/0+1":                   "less than 1ms",
		"a,clock=0/10":                     "whole number",
		"a,clock=1..2":                     `"1..2" is not a time`,
		"a,level=20":                       "for full strength, leave it out",
		"a,elo=1":                          "whole number from",
		"a,oversight=NaN":                  "not a chance",
		"a,dir=b":                          `"dir" is unknown`,
		"a,node=800":                       `"node" is unknown`,
		"a,protocol=uci":                   `"protocol" is unknown`,
		"a,search=minimax":                 "auto, mcts or alphabeta",
		"a,search=alphabeta,exploration=2": "a setting of mcts",
		"a,reduction=5,search=mcts":        "a setting of alphabeta",
		"a,reduction=0.5":                  "whole number",
		"a,exploration=NaN":                "exploration",
		`a,name="b`:                        "not closed",
		"engine=e,Hash=1":                  "option.NAME",
		"engine=e,protocol=usi":            "uci10",
		"engine=e,option.A=1\ngo":          "control character",
	} {
		_, err := ParseSpec(text)
		errtest.Want(t, err, want)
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
		if s.Nodes <= 0 && s.Depth <= 0 && s.Level.Nodes <= 0 && !s.limits().Timed() || s.searchBytes(search.Defaults()) < 0 {
			t.Errorf("bad limits in %+v, want a limit and a size of 0 or more", s)
		}
		for _, option := range s.Options {
			if strings.ContainsAny(option.Name+option.Value, "\r\n") {
				t.Errorf("%q would be two commands", option)
			}
		}
	})
}
