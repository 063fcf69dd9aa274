package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// A webKitWindow is driven by WebDriver (https://www.w3.org/TR/webdriver2/), as WebKit has no DevTools protocol.
type webKitWindow struct {
	session, handle string
	// current is the handle of the window to which the session's commands go.
	current *string
}

type object = map[string]any

func startWebKit(t *testing.T) window {
	if _, err := exec.LookPath("WebKitWebDriver"); err != nil || os.Getenv("DISPLAY") == "" {
		if os.Getenv("CHUHE_NEED_WEBKIT") != "" {
			t.Fatal("CHUHE_NEED_WEBKIT is set, and there is no display or no WebKitWebDriver on the PATH")
		}
		t.Skip("these tests need WebKitWebDriver on the PATH, and a display such as xvfb-run gives")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	driver := exec.Command("WebKitWebDriver", fmt.Sprint("--port=", free.Addr().(*net.TCPAddr).Port))
	driver.Env = append(os.Environ(), "LC_ALL=en_US.UTF-8", "WEBKIT_DISABLE_COMPOSITING_MODE=1")
	check(t, driver.Start())
	t.Cleanup(func() {
		_ = driver.Process.Kill()
		_ = driver.Wait()
	})
	address := "http://" + free.Addr().String()
	for deadline := time.Now().Add(patience); webDriver("GET "+address+"/status", nil, nil) != nil && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	var session struct{ SessionID string }
	check(t, webDriver("POST "+address+"/session", object{"capabilities": object{}}, &session))
	first := webKitWindow{session: address + "/session/" + session.SessionID, current: new("")}
	t.Cleanup(func() { _ = webDriver("DELETE "+first.session, nil, nil) })
	check(t, first.call("GET /window", nil, &first.handle))
	w, err := first.another()
	check(t, err)
	return w
}

func webDriver(command string, body, result any) error {
	method, url, _ := strings.Cut(command, " ")
	var text []byte
	if body != nil {
		text = []byte(encode(body))
	}
	request, err := http.NewRequest(method, url, bytes.NewReader(text))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return err
	}
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("%s: %s", command, answer.Value)
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer.Value, result)
}

func (w webKitWindow) call(command string, body, result any) error {
	if *w.current != w.handle {
		if err := webDriver("POST "+w.session+"/window", object{"handle": w.handle}, nil); err != nil {
			return err
		}
		*w.current = w.handle
	}
	return webDriver(strings.Replace(command, " ", " "+w.session, 1), body, result)
}

func (w webKitWindow) another() (window, error) {
	var opened struct{ Handle string }
	if err := w.call("POST /window/new", object{"type": "window"}, &opened); err != nil {
		return nil, err
	}
	w.handle = opened.Handle
	return w, w.call("POST /window/rect", object{"width": 1280, "height": 1000}, nil)
}

func (w webKitWindow) close() error { return w.call("DELETE /window", nil, nil) }

func (w webKitWindow) navigate(url string) error { return w.call("POST /url", object{"url": url}, nil) }

func (w webKitWindow) refresh() error { return w.call("POST /refresh", object{}, nil) }

func (w webKitWindow) evaluate(expression string, result any) error {
	return w.call("POST /execute/sync", object{"script": "return " + expression, "args": []any{}}, result)
}

func (w webKitWindow) perform(kind string, actions ...object) error {
	return w.call("POST /actions", object{"actions": []object{{"type": kind, "id": kind, "actions": actions}}}, nil)
}

func (w webKitWindow) drag(from, to point) error {
	move := func(p point) object { return object{"type": "pointerMove", "x": int(p.X), "y": int(p.Y)} }
	return w.perform("pointer", move(from), object{"type": "pointerDown", "button": 0}, move(to), object{"type": "pointerUp", "button": 0})
}

func (w webKitWindow) press(key rune) error {
	return w.perform("key", object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
}

func (w webKitWindow) upload(selector, path string) error {
	var element map[string]string
	if err := w.call("POST /element", object{"using": "css selector", "value": selector}, &element); err != nil {
		return err
	}
	const idKey = "element-6066-11e4-a52e-4f735466cecf"
	return w.call("POST /element/"+element[idKey]+"/value", object{"text": path}, nil)
}

func (w webKitWindow) screenshot() (png []byte, err error) {
	err = w.call("GET /screenshot", nil, &png)
	return png, err
}
