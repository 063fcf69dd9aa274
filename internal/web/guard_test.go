package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// knock sends a request through a guard, with headers as pairs of name and value.
func knock(g guard, target string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	g.wrap(newSite("").routes()).ServeHTTP(w, r)
	return w
}

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	g, _ := guardFor(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8080}, "127.0.0.1", "")
	for _, c := range []struct {
		status  int
		target  string
		headers []string
	}{
		{200, "http://127.0.0.1:8080/", nil},
		{200, "http://[::1]:8080/main.js", nil},
		{200, "http://localhost:9000/api/run", []string{"Origin", "http://localhost:9000"}},
		{200, "http://localhost/", []string{"Sec-Fetch-Site", "cross-site"}},
		{403, "http://other.test:8080/", nil},
		{403, "http://localhost.other.test/", nil},
		{403, "http://192.0.2.1:8080/", nil},
		{403, "http://localhost:8080/api/run", []string{"Origin", "http://other.test"}},
		{403, "http://localhost:8080/api/run", []string{"Origin", "http://localhost:8081"}},
		{403, "http://localhost:8080/api/run", []string{"Origin", "null"}},
		{403, "http://localhost:8080/api/run", []string{"Sec-Fetch-Site", "cross-site"}},
	} {
		if got := knock(g, c.target, c.headers...).Code; got != c.status {
			t.Errorf("%s %v: got %d, want %d", c.target, c.headers, got, c.status)
		}
	}
}

func TestOtherAddressesNeedAToken(t *testing.T) {
	const base = "http://192.0.2.1:8080/"
	g, link := guardFor(&net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 8080}, "192.0.2.1", "")
	for _, path := range []string{"", "main.js", "api/run", "?token=", "?token=wrong"} {
		if got := knock(g, base+path, "Cookie", "chuhe8080=wrong").Code; got != http.StatusUnauthorized {
			t.Errorf("/%s without the token: %d, want 401", path, got)
		}
	}
	cookie, _, _ := strings.Cut(knock(g, link).Header().Get("Set-Cookie"), ";")
	if got := knock(g, base+"api/run", "Cookie", cookie).Code; got != http.StatusOK {
		t.Errorf("with the cookie %q of %s: %d, want 200", cookie, link, got)
	}
	if got := knock(g, "http://other.test:8080/", "Cookie", cookie).Code; got != http.StatusForbidden {
		t.Errorf("a foreign Host with the cookie: %d, want 403", got)
	}
	if _, link := guardFor(&net.TCPAddr{IP: net.IPv4zero, Port: 1}, "", "chosen"); strings.Contains(link, "chosen") {
		t.Errorf("the link %s shows the user's token", link)
	}
}
