package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A guard keeps other sites, and people without the token, from the routes.
type guard struct {
	// exposed says that the server listens beyond loopback.
	exposed bool
	names   []string
	token   string
}

func newGuard(host string, exposed bool, token string) guard {
	g := guard{exposed: exposed, names: []string{strings.ToLower(host), "localhost"}, token: token}
	if machine, err := os.Hostname(); err == nil && exposed {
		g.names = append(g.names, strings.ToLower(machine)+".local", strings.ToLower(machine))
	}
	return g
}

// knows reports whether a Host header means this server. It refuses unknown
// names, against DNS rebinding; an IP address cannot be rebound. Any port will do, for tunnels.
func (g guard) knows(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	if address, err := netip.ParseAddr(name); err == nil {
		return g.exposed || address.IsLoopback()
	}
	return name != "" && slices.Contains(g.names, name)
}

// fromOwnPage lets another site link to the page, and do nothing else.
func fromOwnPage(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return false
	}
	return r.URL.Path == "/" || slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
}

// digest makes any token fit a cookie, and of one length for comparing.
func digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func (g guard) accepts(digested string) bool {
	return subtle.ConstantTimeCompare([]byte(digested), []byte(digest(g.token))) == 1
}

// cookieName holds the port, since servers on one host share their cookies.
func cookieName(r *http.Request) string { return "chuhe" + (&url.URL{Host: r.Host}).Port() }

func (g guard) admits(w http.ResponseWriter, r *http.Request) bool {
	if g.token == "" {
		return true
	}
	if g.accepts(digest(r.URL.Query().Get("token"))) {
		http.SetCookie(w, &http.Cookie{Name: cookieName(r), Value: digest(g.token), Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		return true
	}
	cookie, err := r.Cookie(cookieName(r))
	return err == nil && g.accepts(cookie.Value)
}

var errNoToken = refuse(http.StatusUnauthorized, "noToken", "this page needs its token: add ?token=TOKEN to the address")

func (g guard) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case !g.knows(r.Host):
			http.Error(w, "this server does not go by that Host: use the address that chuhe printed", http.StatusForbidden)
		case !fromOwnPage(r):
			http.Error(w, "requests from another site are refused", http.StatusForbidden)
		case g.admits(w, r):
			next.ServeHTTP(w, r)
		case strings.HasPrefix(r.URL.Path, "/api/"):
			sendProblem(w, errNoToken)
		default:
			http.Error(w, errNoToken.Error(), http.StatusUnauthorized)
		}
	})
}
