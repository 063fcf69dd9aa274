package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"chuhe/configs"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/rundir"
)

const mateInOne = "4k4/R8/8R/9/9/9/9/9/9/3K5 w"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A visitor calls a site's routes with no network between.
type visitor struct {
	testing.TB
	*site
}

func visit(t testing.TB, dir string) visitor { return visitor{t, newSite(dir)} }

// call takes a request such as "GET /api/run".
func (v visitor) call(request, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	w := httptest.NewRecorder()
	v.routes().ServeHTTP(w, httptest.NewRequestWithContext(v.Context(), method, path, strings.NewReader(body)))
	return w
}

func fetch[T any](v visitor, request, body string) (answer T) {
	v.Helper()
	w := v.call(request, body)
	if w.Code != http.StatusOK {
		v.Fatalf("%s %s: %d %s, want 200", request, body, w.Code, w.Body)
	}
	check(v, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func (v visitor) refused(request, body string, status int, message string) {
	v.Helper()
	if w := v.call(request, body); w.Code != status || !strings.Contains(w.Body.String(), message) {
		v.Errorf("%s %.60s: got %d %.200q, want %d %q", request, body, w.Code, w.Body, status, message)
	}
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (v visitor) open(u setup) view {
	v.Helper()
	return fetch[view](v, "POST /api/tables", encode(u))
}

func (v visitor) act(at view, action string, o tableRequest) view {
	v.Helper()
	return fetch[view](v, "POST /api/tables/"+at.ID+"/"+action, encode(o))
}

func (v visitor) play(at view, moves ...string) view {
	v.Helper()
	for _, m := range moves {
		at = v.act(at, "move", tableRequest{Move: m, Ply: len(at.Frames) - 1})
	}
	return at
}

func (v visitor) upload(record string) view {
	v.Helper()
	return *fetch[openedFile](v, "POST /api/records", record).View
}

func (v visitor) pgn(at view) string {
	v.Helper()
	return fetch[view](v, "GET /api/tables/"+at.ID, "").Saved.Record
}

// reopen gives the server a game as a browser has stored it.
func (v visitor) reopen(at view) view {
	v.Helper()
	if at.Saved == nil {
		at = fetch[view](v, "GET /api/tables/"+at.ID, "")
	}
	o := restoreRequest{savedGame: *at.Saved, Path: at.Path}
	if at.Clock != nil {
		o.Seconds = at.Clock.Seconds
	}
	return fetch[view](v, "POST /api/restore", encode(o))
}

func (v view) last() frame { return v.Frames[len(v.Frames)-1] }

// A trainer is a tiny real run.
type trainer struct {
	t *testing.T
	*rundir.Owner
}

func newTrainer(t *testing.T, changes ...string) trainer {
	config, err := configs.Load("smoke")
	check(t, err)
	for _, setting := range append([]string{"seed=1", "gate.generation_base=500", "gate.min_pairs=2", "gate.max_pairs=2"}, changes...) {
		check(t, config.Set(setting))
	}
	dir, _, err := rundir.OpenOrCreate(t.TempDir(), func() (rundir.Initial, error) { return rundir.Initial{Config: config}, nil })
	check(t, err)
	owner, err := rundir.Own(dir.Path)
	check(t, err)
	t.Cleanup(owner.Close)
	return trainer{t, owner}
}

func (r trainer) train(generations int) {
	check(r.t, pipeline.Run(r.t.Context(), r.Owner, pipeline.Budget{Generations: generations}, pipeline.Options{Threads: 1, Observer: r}, nil))
}

func (trainer) Progress(pipeline.Status) {}
func (trainer) Measured(trend.Report)    {}
func (trainer) Judged(rundir.Metric)     {}
func (r trainer) Warn(err error)         { r.t.Log(err) }
