// Package web serves the page on which people watch a run, study games and play.
//
// The rules live here: the browser draws what it is sent, and is sent only what
// its player may know. The browser stores the games, and nothing here writes a file.
package web

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"

	"chuhe/internal/play/review"
)

//go:embed static
var embedded embed.FS

// Options say where to listen and what to show.
type Options struct {
	// Addr is HOST:PORT. Port 0 picks a free one.
	Addr string
	// Dir is a run folder, which may be live, or "" for none.
	Dir string
	// Token is what browsers must present. Beyond loopback, a random one stands in for "".
	Token string
}

// A Server serves the page until it is closed.
type Server struct {
	// URL opens the page. It holds the token only if the server made that up.
	URL  string
	http http.Server
}

// ErrAddress is the error of an address that is not HOST:PORT.
var ErrAddress = errors.New("is not HOST:PORT, such as 127.0.0.1:8080")

// Listen starts a server.
func Listen(o Options) (*Server, error) {
	host, port, err := net.SplitHostPort(o.Addr)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return nil, fmt.Errorf("%q %w", o.Addr, ErrAddress)
	}
	listener, err := net.Listen("tcp", o.Addr)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page (choose another address with --addr): %w", err)
	}
	g, link := guardFor(listener.Addr().(*net.TCPAddr), host, o.Token)
	s := &Server{URL: link, http: http.Server{
		Handler:           g.wrap(newSite(o.Dir).routes()),
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}}
	go func() { _ = s.http.Serve(listener) }() // it retries what can be retried, and ends at Close
	return s, nil
}

// Close drops every connection, which stops every search.
func (s *Server) Close() { _ = s.http.Close() }

// guardFor returns the guard of a bound address, and the link that passes it.
func guardFor(bound *net.TCPAddr, host, token string) (guard, string) {
	g := newGuard(host, !bound.IP.IsLoopback(), token)
	link := url.URL{Scheme: "http", Host: bound.String(), Path: "/"}
	if bound.IP.IsUnspecified() {
		link.Host = net.JoinHostPort(g.names[len(g.names)-1], strconv.Itoa(bound.Port))
	}
	if g.exposed && token == "" {
		g.token = rand.Text()
		link.RawQuery = "token=" + g.token
	}
	return g, link.String()
}

// A site is what the routes share.
type site struct {
	dir    string
	tables tables
	budget
	now         func() time.Time
	reviewNodes int
}

func newSite(dir string) *site {
	s := &site{dir: dir, now: time.Now, reviewNodes: review.DefaultNodes}
	s.budget = newBudget(memoryBudget, s.tables.closeOldest)
	return s
}

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", staticFiles())
	for pattern, handle := range map[string]route{
		"GET /api/run":                      s.run,
		"GET /api/stored":                   s.listStored,
		"POST /api/stored/{shard}/{number}": s.openStored,
		"POST /api/records":                 s.openRecord,
		"POST /api/tables":                  s.openTable,
		"GET /api/tables/{id}":              s.atTable(nil),
		"DELETE /api/tables/{id}":           s.closeTable,
		"POST /api/tables/{id}/move":        s.atTable((*table).move),
		"POST /api/tables/{id}/undo":        s.atTable((*table).takeBack),
		"POST /api/tables/{id}/resign":      s.atTable((*table).resign),
		"POST /api/tables/{id}/draw":        s.atTable((*table).agreeDraw),
		"POST /api/tables/{id}/review":      s.review,
		"POST /api/tables/{id}/select":      s.atTable(inStudy((*table).selectLine)),
		"POST /api/tables/{id}/promote":     s.atTable(inStudy((*table).promote)),
		"POST /api/tables/{id}/delete":      s.atTable(inStudy((*table).deleteMove)),
		"POST /api/tables/{id}/comment":     s.atTable(inStudy((*table).setComment)),
		"GET /api/tables/{id}/opponent":     s.sendOpponent,
		"POST /api/tables/{id}/opponent":    s.takeOpponent,
		"POST /api/restore":                 s.restore,
		"POST /api/tables/{id}/reply":       s.reply,
		"POST /api/tables/{id}/analysis":    s.analyse,
	} {
		mux.Handle(pattern, handle)
	}
	return mux
}

func staticFiles() http.Handler {
	files, _ := fs.Sub(embedded, "static") // the name is valid
	server := http.FileServerFS(files)
	// Windows's registry may give these wrong types, and then a browser refuses them.
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if known, ok := types[path.Ext(r.URL.Path)]; ok {
			w.Header().Set("Content-Type", known)
		}
		server.ServeHTTP(w, r)
	})
}
