// Package flaw makes errors that have a code and arguments, so that a front end can word them in another language.
package flaw

import (
	"errors"
	"fmt"
)

type coded struct {
	error
	code string
	args []string
}

// New is fmt.Errorf with a code. An argument that is an error becomes the cause, and the others are the code's arguments.
func New(code, format string, args ...any) error {
	e := &coded{error: fmt.Errorf(format, args...), code: code}
	for _, arg := range args {
		if _, isCause := arg.(error); !isCause {
			e.args = append(e.args, fmt.Sprintf("%.40s", fmt.Sprint(arg)))
		}
	}
	return e
}

// Label gives a code and arguments to an error, and leaves its text as it is.
func Label(err error, code string, args ...string) error {
	return &coded{err, code, args}
}

// Code returns the code and its arguments.
func (e *coded) Code() (string, []string) { return e.code, e.args }

func (e *coded) Unwrap() error { return errors.Unwrap(e.error) }
