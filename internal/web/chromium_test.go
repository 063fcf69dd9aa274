package web

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type chromiumWindow struct {
	ctx     context.Context
	browser context.Context
	cancel  func()
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CHUHE_NEED_CHROMIUM") != "" {
		t.Fatal("CHUHE_NEED_CHROMIUM is set, and Chromium is not on the PATH")
	}
	t.Skip("these tests need chromium, chromium-browser or google-chrome on the PATH")
	return ""
}

func startChromium(t *testing.T) window {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.WindowSize(1280, 960), chromedp.WSURLReadTimeout(patience), chromedp.StartTimeout(patience), chromedp.Flag("accept-lang", "en"))
	ctx, stopBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopBrowser)
	// The browser lives as long as its first window, so that one stays blank.
	ctx, closeFirst := chromedp.NewContext(ctx)
	t.Cleanup(closeFirst)
	check(t, chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	w, err := chromiumWindow{browser: ctx}.another()
	check(t, err)
	return w
}

func (w chromiumWindow) another() (window, error) {
	w.ctx, w.cancel = chromedp.NewContext(w.browser)
	return w, nil
}

func (w chromiumWindow) close() error {
	w.cancel()
	return nil
}

func (w chromiumWindow) navigate(url string) error { return chromedp.Do(w.ctx, chromedp.Navigate(url)) }

func (w chromiumWindow) refresh() error { return chromedp.Do(w.ctx, chromedp.Reload()) }

func (w chromiumWindow) evaluate(expression string, result any) error {
	text, err := chromedp.Run(w.ctx, chromedp.Evaluate[string]("JSON.stringify("+expression+")"))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func (w chromiumWindow) drag(from, to point) error {
	event := func(kind input.DispatchMouseEventType, p point) chromedp.Action[chromedp.Void] {
		return chromedp.MouseEvent(kind, p.X, p.Y, chromedp.ButtonLeft, chromedp.ClickCount(1))
	}
	return chromedp.Do(w.ctx, event(input.DispatchMouseEventTypeMousePressed, from), event(input.DispatchMouseEventTypeMouseMoved, to), event(input.DispatchMouseEventTypeMouseReleased, to))
}

func (w chromiumWindow) press(key rune) error {
	text, special := map[rune]string{keyEnter: kb.Enter, keyUp: kb.ArrowUp, keyRight: kb.ArrowRight}[key]
	if !special {
		text = string(key)
	}
	return chromedp.Do(w.ctx, chromedp.KeyEvent(text))
}

func (w chromiumWindow) upload(selector, path string) error {
	return chromedp.Do(w.ctx, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

func (w chromiumWindow) screenshot() ([]byte, error) {
	return chromedp.Run(w.ctx, chromedp.FullScreenshot(100))
}

func (w chromiumWindow) emulate(width, height int64, scheme string) error {
	if err := chromedp.Do(w.ctx, chromedp.EmulateViewport(width, height)); err != nil {
		return err
	}
	_, err := chromedp.Call(w.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	return err
}
