package layouttest

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

const root, page = "../../..", "docs/internals/architecture.md"

// tablePlaces numbers the packages from 1, in the table's order. Those that only commas part share a number.
func tablePlaces(t *testing.T) map[string]int {
	text, err := os.ReadFile(filepath.Join(root, page))
	if err != nil {
		t.Fatal(err)
	}
	places, place := map[string]int{}, 0
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "| `") {
			for peers := range strings.SplitSeq(strings.Split(line, "|")[1], ";") {
				place++
				for name := range strings.SplitSeq(peers, ",") {
					places[strings.Trim(name, " `")] = place
				}
			}
		}
	}
	return places
}

// moduleImports returns what each package imports, tests aside. It reads the
// files itself, since go test would not notice a change to those that go list reads.
func moduleImports(t *testing.T) map[string][]string {
	files, imports := os.DirFS(root), map[string][]string{}
	err := fs.WalkDir(files, ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		_, noModule := fs.Stat(files, path.Join(dir, "go.mod"))
		if name := entry.Name(); dir != "." && (noModule == nil || name[0] == '.' || name == "testdata" || name == "node_modules") {
			return fs.SkipDir
		}
		if sources, _ := fs.Glob(files, path.Join(dir, "*.go")); len(sources) == 0 {
			return nil
		}
		p, err := build.ImportDir(filepath.Join(root, dir), 0)
		if dir == "." {
			dir = "chuhe"
		}
		imports[dir] = p.Imports
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestTheTableNamesEveryPackage(t *testing.T) {
	places, imports := tablePlaces(t), moduleImports(t)
	for name := range imports {
		if places[name] == 0 {
			t.Errorf("%s is missing, want it in the table of %s", name, page)
		}
	}
	for name := range places {
		if _, ok := imports[name]; !ok {
			t.Errorf("%s names %s, want only packages that exist", page, name)
		}
	}
}

func TestImportsPointDownTheTable(t *testing.T) {
	places := tablePlaces(t)
	for name, imports := range moduleImports(t) {
		for _, imported := range imports {
			if imported, ours := strings.CutPrefix(imported, "chuhe/"); ours && places[imported] <= places[name] {
				t.Errorf("%s imports %s, which does not come after it in %s", name, imported, page)
			}
		}
	}
}
