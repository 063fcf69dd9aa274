package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	// maxRequestBytes has room for a long comment.
	maxRequestBytes = 1 << 20
	maxRecordBytes  = 32 << 20
	// maxSavedBytes has room for a record that grows when it is written as PGN in JSON.
	maxSavedBytes = 2 * maxRecordBytes
	// transferTime is how long a client may take over a body or an answer.
	transferTime = 2 * time.Minute
)

// A route returns what to send as JSON, or nil if it has answered by itself.
// An error is the client's fault unless it is a [refusal] that says otherwise.
type route func(w http.ResponseWriter, r *http.Request) (any, error)

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A client that stalls must not keep a slot. The server lifts the read deadline once the body is in.
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(transferTime))
	if r.ContentLength != 0 {
		_ = control.SetReadDeadline(time.Now().Add(transferTime))
	}
	answer, err := handle(w, r)
	if err != nil {
		sendProblem(w, err)
	} else if answer != nil {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer) // it fails only if the client has left
	}
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, "tooLarge", "the request is past the limit of %d MiB", limit>>20)
	}
	return body, err
}

// readJSON leaves value as it is if the body is empty.
func readJSON(w http.ResponseWriter, r *http.Request, value any) error {
	return readJSONWithin(w, r, value, maxRequestBytes)
}

func readJSONWithin(w http.ResponseWriter, r *http.Request, value any, limit int64) error {
	body, err := readBody(w, r, limit)
	if err != nil || len(body) == 0 {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return fmt.Errorf("the request's body: %w", err)
	}
	return nil
}

// streamTo returns what sends a line of JSON at once. It calls lost if the client has left.
func streamTo(w http.ResponseWriter, lost func()) func(any) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	control := http.NewResponseController(w)
	return func(value any) {
		_ = control.SetWriteDeadline(time.Now().Add(transferTime))
		if json.NewEncoder(w).Encode(value) != nil || control.Flush() != nil {
			lost()
		}
	}
}

// count reads a parameter that is a count, and 0 if it is missing.
func count(name, text string) (int, error) {
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 0) {
		return 0, fmt.Errorf("%s is %.20q, not a whole number from 0 up", name, text)
	}
	return n, nil
}
