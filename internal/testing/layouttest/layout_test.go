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

const root = "../../.."

// tableRows returns the line on which the table names each package.
func tableRows(t *testing.T) map[string]int {
	text, err := os.ReadFile(filepath.Join(root, "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	rows, inSection := map[string]int{}, false
	for i, line := range strings.Split(string(text), "\n") {
		if strings.HasPrefix(line, "## ") {
			inSection = strings.TrimSpace(line) == "## Packages"
		}
		if inSection && strings.HasPrefix(line, "| `") {
			for name := range strings.SplitSeq(strings.Split(line, "|")[1], ",") {
				rows[strings.Trim(name, " `")] = i + 1
			}
		}
	}
	return rows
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
	rows, imports := tableRows(t), moduleImports(t)
	for name := range imports {
		if rows[name] == 0 {
			t.Errorf("%s is missing, want it in the table of docs/architecture.md", name)
		}
	}
	for name, line := range rows {
		if _, ok := imports[name]; !ok {
			t.Errorf("docs/architecture.md:%d names %s, want only packages that exist", line, name)
		}
	}
}

func TestImportsPointDownTheTable(t *testing.T) {
	rows := tableRows(t)
	for name, imports := range moduleImports(t) {
		for _, imported := range imports {
			if imported, ours := strings.CutPrefix(imported, "chuhe/"); ours && rows[imported] <= rows[name] {
				t.Errorf("%s (line %d of docs/architecture.md) imports %s (line %d), want a later line", name, rows[name], imported, rows[imported])
			}
		}
	}
}
