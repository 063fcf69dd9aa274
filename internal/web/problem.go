package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"chuhe/data/record"
)

// A problem is an error as the page gets it: in English, and in parts that it can word in another language.
type problem struct {
	Message string `json:"message"`
	// Parts go from the place to the cause. static/errors.js has a text for each code.
	Parts []problemPart `json:"parts"`
}

type problemPart struct {
	Code string   `json:"code"`
	Args []string `json:"args,omitempty"`
}

// A coder is an error that has a code and its arguments.
type coder interface {
	Code() (string, []string)
}

func problemOf(err error) problem {
	p := problem{Message: err.Error()}
	// uncoded is what no part has explained so far.
	uncoded := err
	for ; err != nil; err = errors.Unwrap(err) {
		switch e := err.(type) { //nolint:errorlint // each link of the chain is looked at in turn
		case *record.Error:
			code := [...]string{"inFile", "inGame", "atPly"}[min(e.Game, 1)+min(e.Ply, 1)]
			p.Parts, uncoded = append(p.Parts, problemPart{code, []string{e.File, strconv.Itoa(e.Game), strconv.Itoa(e.Ply)}}), e.Err
		case coder:
			if code, args := e.Code(); code != "" {
				p.Parts, uncoded = append(p.Parts, problemPart{code, args}), nil
			}
		}
	}
	if uncoded != nil {
		p.Parts = append(p.Parts, problemPart{"other", []string{uncoded.Error()}})
	}
	return p
}

// A refusal is an error with its HTTP status, and with a code if a person may well meet it.
type refusal struct {
	error
	status int
	code   string
	args   []string
}

func refuse(status int, code, format string, args ...any) error {
	r := refusal{error: fmt.Errorf(format, args...), status: status, code: code}
	for _, arg := range args {
		r.args = append(r.args, fmt.Sprintf("%.60s", fmt.Sprint(arg)))
	}
	return r
}

func (r refusal) Code() (string, []string) { return r.code, r.args }

func (r refusal) Unwrap() error { return errors.Unwrap(r.error) }

func sendProblem(w http.ResponseWriter, err error) {
	refused, _ := errors.AsType[refusal](err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(refused.status, http.StatusBadRequest))
	_ = json.NewEncoder(w).Encode(problemOf(err)) // it fails only if the client has left
}
