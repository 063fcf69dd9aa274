package opening

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"chuhe/data/record"
)

const (
	// maxLineBytes is many times the longest game. A file of records has its reader's limits instead.
	maxLineBytes = 64 << 10
	// maxBookBytes holds some millions of openings.
	maxBookBytes = 256 << 20
	// headBytes is how far into a file the mark of records may be. A web page has much before its game.
	headBytes = 1 << 20
)

// readBounded refuses a file as soon as it is known to be too large, or to have too long a line.
func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	line, lineStart, records := 1, 0, false
	for {
		checked := content.Len()
		if _, err := io.CopyN(&content, file, headBytes); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if checked == content.Len() {
			return content.Bytes(), nil
		} else if content.Len() > maxBookBytes {
			return nil, fmt.Errorf("%s is over %d MiB, the limit for a file of openings", path, maxBookBytes>>20)
		}
		if checked == 0 {
			records = isRecords(decodedHead(content.Bytes()))
		}
		for i := checked; i < content.Len() && !records; i++ {
			if c := content.Bytes()[i]; c == '\n' {
				line, lineStart = line+1, i
			} else if c == '\r' {
				lineStart = i
			} else if i-lineStart > maxLineBytes {
				tooLong := fmt.Errorf("%s: line %d is over %d KiB, the limit for an opening", path, line, maxLineBytes>>10)
				return nil, cmp.Or(foreignFormat(path, content.Bytes()), tooLong)
			}
		}
	}
}

func head(content []byte) []byte { return content[:min(len(content), headBytes)] }

func decodedHead(content []byte) []byte {
	decoded, _, _ := transform.Bytes(textunicode.BOMOverride(transform.Nop), head(content))
	return decoded
}

func isRecords(decoded []byte) bool { return recordMark.Match(head(decoded)) }

// foreignFormat names the format of a file that could not be read as openings, or returns nil if it is ordinary text.
func foreignFormat(name string, content []byte) error {
	for _, err := range record.Read(bytes.NewReader(content[:min(len(content), maxLineBytes)]), name) {
		if errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	if bytes.IndexByte(decodedHead(content), 0) >= 0 {
		return fmt.Errorf("%s is a binary file, such as an engine's opening book, which Chuhe does not read: give FENs, moves or game records", name)
	}
	return nil
}
