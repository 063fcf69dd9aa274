package web

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/sfnt"
)

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	}))
	return files
}

func TestARunIsShownAndLeftAsItWas(t *testing.T) {
	run := newTrainer(t)
	run.train(2)
	run.Close()
	before, v := contents(t, run.Path), visit(t, run.Path)

	if r := fetch[runReport](v, "GET /api/run?after=1", ""); r.Game != "xiangqi" || len(r.Gates) != 1 || r.Gates[0].Generation != 2 {
		t.Errorf("the report is %+v; want xiangqi, with the gate of generation 2 alone", r)
	}
	for _, source := range []string{"selfplay", "gate"} {
		page := fetch[gamePage](v, "GET /api/stored?source="+source, "")
		newest := page.Games[0]
		at := fetch[view](v, fmt.Sprintf("POST /api/stored/%s/%d", page.Shard, newest.Number), "")
		if f := at.Frames[len(at.Frames)-2]; newest.Source != source || at.Result != newest.Result || f.Value == nil || !slices.Contains(f.Legal, f.Preferred[0].Squares) {
			t.Errorf("%+v opened with the result %s and the frame %+v; want the listed result, a value and a legal preferred move", newest, at.Result, f)
		}
		older := fetch[gamePage](v, fmt.Sprintf("GET /api/stored?source=%s&before=%d", source, newest.Number), "")
		if older.Games[0] != page.Games[1] {
			t.Errorf("before %+v comes %+v, want %+v", newest, older.Games[0], page.Games[1])
		}
		v.refused("POST /api/stored/"+page.Shard+"/99999", "", 404, "no game 99999")
	}
	for _, network := range []string{"champion", "gen-0"} {
		if at := v.act(v.open(setup{Game: "xiangqi", Network: network, Level: 1, Seat: 1}), "reply", tableRequest{}); len(at.Frames) != 2 {
			t.Errorf("%s made no move", network)
		}
	}
	v.refused("POST /api/tables", `{"game":"banqi","network":"champion","level":1}`, 400, "play xiangqi")
	v.refused("POST /api/tables", `{"network":"gen-77","level":1}`, 400, "generations kept")
	v.refused("GET /api/stored?shard=../run.json", "", 404, "no shard")
	v.refused("POST /api/stored/..%2Frun.json/1", "", 404, "no shard")
	v.refused("GET /run.json", "", 404, "")
	if !maps.Equal(before, contents(t, run.Path)) {
		t.Error("the run folder has changed")
	}
}

const ladderCSV = "name,run,generation,elo,elo_error,bound\nrandom,,,0.0,0,\ngen 0,a,0,12.5,30,\ngen 4,a,4,300.0,50,at_least\ngen 5,a,5,NaN,1,\ngen 2,b,2,90.0,1,\n"

func TestLadderRatingsAreTheRunsOwn(t *testing.T) {
	if got, zero := readLadder(strings.NewReader(ladderCSV)); zero != "random" || !slices.Equal(got, []ladderRating{{0, 12.5, 30, ""}, {4, 300, 50, "at_least"}}) {
		t.Errorf("got %v over %q, want 12.5 for generation 0 and 300 for generation 4, over random", got, zero)
	}
}

func FuzzLadder(f *testing.F) {
	f.Add(ladderCSV)
	f.Fuzz(func(t *testing.T, text string) {
		ratings, _ := readLadder(strings.NewReader(text))
		_, err := json.Marshal(ratings)
		check(t, err)
	})
}

func TestTheFontHasEveryChineseCharacter(t *testing.T) {
	file, err := embedded.ReadFile("static/lib/kai.ttf")
	check(t, err)
	font, err := sfnt.Parse(file)
	check(t, err)
	paths, err := filepath.Glob("static/*.*")
	check(t, err)
	for _, path := range append(paths, "../../data/record/internal/notation/write.go") {
		text, err := os.ReadFile(path)
		check(t, err)
		for _, r := range string(text) {
			if glyph, _ := font.GlyphIndex(nil, r); r >= 0x3000 && glyph == 0 {
				t.Errorf("%s has %c, which the font lacks: see docs/internals/README.md", path, r)
			}
		}
	}
}
