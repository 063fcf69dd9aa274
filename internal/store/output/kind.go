package output

import (
	"bufio"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// A Kind is a sort of file that a command writes.
type Kind struct {
	// Name completes the sentence "FILE exists and is not ...".
	Name string
	// Recognise reports whether a file that is not empty is of this kind. It reads as much as it needs.
	Recognise func(file *bufio.Reader) bool
}

// headBytes is how much of a file Matching and Starting look at.
const headBytes = 64 << 10

// Matching returns the kind of the text files whose beginning matches a regular expression.
func Matching(name, pattern string) Kind {
	expression := regexp.MustCompile(pattern)
	return Kind{name, func(file *bufio.Reader) bool {
		head, _ := file.Peek(headBytes)
		return expression.Match(head)
	}}
}

// Starting returns the kind of the files that begin with these very bytes.
func Starting(name, magic string) Kind {
	return Kind{name, func(file *bufio.Reader) bool {
		head, _ := file.Peek(len(magic))
		return string(head) == magic
	}}
}

var pgnTag = Matching("", `^\x{FEFF}?(\s*([%;].*\n|\{[^}]*\}))*\s*\[\s*\w+\s*"`)

// PGN is the kind of the game records to which more can be added. One in another encoding than UTF-8 would be ruined.
var PGN = Kind{"PGN in UTF-8", func(file *bufio.Reader) bool {
	if !pgnTag.Recognise(file) {
		return false
	}
	_, err := io.Copy(io.Discard, transform.NewReader(file, encoding.UTF8Validator))
	return err == nil
}}
