package cli

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"chuhe/data/record"
	"chuhe/internal/store/gamefiles"
	"chuhe/internal/store/output"
)

var xqfKind = output.Matching("an XQF file", `^XQ[\x00-\x1f]`)

// oneXQF holds back the only game for standard output, until it is clear that no second one comes.
func oneXQF(file *bytes.Buffer) gameWriter {
	return func(g record.Game, flaw error) error {
		if file.Len() > 0 {
			return usagef("an XQF file holds one game, and there are more: name a folder for them with --out")
		}
		return record.WriteXQF(file, withFlaw(g, flaw))
	}
}

// An xqfFolder gives each game a file that is named after its source, such as masters-0007.xqf.
type xqfFolder struct {
	path  string
	guard output.Guard
	walk  *gamefiles.Walk
	// counts holds the games so far under each source's name, and written the files that were made.
	counts  map[string]int
	written map[string]bool
}

func (f *xqfFolder) write(g record.Game, flaw error) error {
	source := f.walk.Place[:max(strings.LastIndex(f.walk.Place, ": game "), 0)]
	if f.written[output.Resolve(source)] {
		// The folder lies inside one that is being read.
		return nil
	}
	stem := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	if source == "standard input" {
		stem = "game"
	}
	// Some file systems take no notice of case.
	key := strings.ToLower(stem)
	f.counts[key]++
	path := filepath.Join(f.path, fmt.Sprintf("%s-%04d.xqf", stem, f.counts[key]))
	f.written[output.Resolve(path)] = true
	return f.guard.Replace(path, xqfKind, func(w io.Writer) error { return record.WriteXQF(w, withFlaw(g, flaw)) })
}
