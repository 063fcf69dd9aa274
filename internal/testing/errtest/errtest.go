// Package errtest checks what an error says.
package errtest

import (
	"strings"
	"testing"
)

// Want fails the test unless err's message holds the text.
func Want(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}
