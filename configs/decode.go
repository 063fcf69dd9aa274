package configs

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/runenames"

	"chuhe/data"
)

// maxFileBytes is far above any real config, and keeps the parser's nesting shallow.
const maxFileBytes = 64 << 10

// A file is settings as TOML holds them. Only those that a run has stored state a version.
type file struct {
	Version int `toml:"version"`
	Config
}

// overlay changes the settings that the text states.
func (c *Config) overlay(text []byte) error {
	var header struct {
		Version int `toml:"version"`
	}
	if toml.Unmarshal(text, &header) == nil && header.Version > storedVersion {
		return fmt.Errorf("format version %d: %w", header.Version, data.ErrNewer)
	}
	f := file{Config: *c}
	err := decode(text, &f)
	*c = f.Config
	c.Game, c.Encoding, c.Rules.Repetition = strings.ToLower(c.Game), strings.ToLower(c.Encoding), strings.ToLower(c.Rules.Repetition)
	return err
}

// decode reads TOML as people save it, and puts its errors in the terms of settings.
func decode(text []byte, into any) error {
	if len(text) > maxFileBytes {
		return fmt.Errorf("it is larger than %d KiB", maxFileBytes>>10)
	}
	// Follow a byte order mark, and accept comments that are not valid UTF-8.
	text, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: %w", line, new(Config).unknownKey(strings.Join(unknown.Errors[0].Key(), ".")))
	case errors.As(err, &malformed):
		return explain(malformed, text)
	}
	return err
}

// explain avoids the parser's words where they name a Go field, or one byte of a character.
func explain(err *toml.DecodeError, text []byte) error {
	line, column := err.Position()
	cause, key := strings.TrimPrefix(err.Error(), "toml: "), strings.ToLower(strings.Join(err.Key(), "."))
	if f, ok := new(Config).field(key); ok && strings.Contains(cause, "struct field") {
		return fmt.Errorf("line %d: %s must be %s (text has quotes around it, and nothing else does)", line, key, f.kind())
	}
	if lines := bytes.Split(text, []byte("\n")); line <= len(lines) && column <= len(lines[line-1]) {
		before, rest := bytes.Runes(lines[line-1][:column-1]), bytes.Runes(lines[line-1][column-1:])
		if column = len(before) + 1; rest[0] >= utf8.RuneSelf {
			cause = fmt.Sprintf("a %s (%U) is allowed only in a comment", strings.ToLower(runenames.Name(rest[0])), rest[0])
		}
	}
	return fmt.Errorf("line %d, column %d: %s", line, column, cause)
}
