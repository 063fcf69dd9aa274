package cli

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"chuhe/configs"
)

var promise = flag.Bool("promise", false, "add the new public names to testdata/promised.txt")

// What is public stays so in every later release, and so nothing may become public unnoticed.
func TestPublicNamesAreThosePromised(t *testing.T) {
	const path = "testdata/promised.txt"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	public := slices.Concat(flagNames(), configKeys(t), goNames(t))
	if *promise {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, public))))
		if err := os.WriteFile(path, []byte(strings.Join(promised, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range promised {
		if !slices.Contains(public, name) {
			t.Errorf("gone or changed: %s", name)
		}
	}
	for _, name := range public {
		if !slices.Contains(promised, name) {
			t.Errorf("new, so hide it or run this test with -promise: %s", name)
		}
	}
}

func flagNames() (names []string) {
	program := newParser(&environment{stdout: io.Discard, stderr: io.Discard}, "").Model
	for _, f := range program.Flags {
		names = append(names, "command --"+f.Name)
	}
	for _, command := range program.Children {
		names = append(names, "command "+command.Name)
		for _, f := range command.Flags {
			names = append(names, "command "+command.Name+" --"+f.Name)
		}
	}
	return names
}

func configKeys(t *testing.T) (names []string) {
	var tables map[string]any
	if err := toml.Unmarshal(configs.Default().Encode(), &tables); err != nil {
		t.Fatal(err)
	}
	for name, value := range tables {
		names = append(names, "config "+name)
		keys, _ := value.(map[string]any)
		for key := range keys {
			names = append(names, "config "+name+"."+key)
		}
	}
	return names
}

func goNames(t *testing.T) (names []string) {
	root := os.DirFS("../..")
	for _, top := range []string{"configs", "data", "game", "mcts", "nn"} {
		err := fs.WalkDir(root, top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/internal/") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", path), nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for _, name := range exportsOf(file) {
				names = append(names, "go "+filepath.ToSlash(filepath.Dir(path))+" "+name)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

func exportsOf(file *ast.File) (names []string) {
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch d := node.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				names = append(names, d.Name.Name+" "+typeText(d.Type))
			} else if owner := types.ExprString(d.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(owner, "*")) {
				names = append(names, "("+owner+")."+d.Name.Name+" "+typeText(d.Type))
			}
		case *ast.ValueSpec:
			for _, name := range d.Names {
				names = append(names, name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, membersOf(d)...)
		default:
			return true
		}
		return false
	})
	return names
}

func membersOf(spec *ast.TypeSpec) []string {
	owner := spec.Name.Name
	var members *ast.FieldList
	switch t := spec.Type.(type) {
	case *ast.StructType:
		members = t.Fields
	case *ast.InterfaceType:
		members = t.Methods
	default:
		return []string{owner + " " + typeText(t)}
	}
	names := []string{owner}
	for _, member := range members.List {
		if len(member.Names) == 0 {
			names = append(names, owner+" embeds "+typeText(member.Type))
		}
		for _, name := range member.Names {
			names = append(names, owner+"."+name.Name+" "+typeText(member.Type))
		}
	}
	return names
}

// typeText leaves out the names of parameters, which callers do not see.
func typeText(expression ast.Expr) string {
	function, ok := expression.(*ast.FuncType)
	if !ok {
		return types.ExprString(expression)
	}
	list := func(fields *ast.FieldList) string {
		var texts []string
		if fields != nil {
			for _, field := range fields.List {
				texts = append(texts, slices.Repeat([]string{typeText(field.Type)}, max(len(field.Names), 1))...)
			}
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return "func" + list(function.Params) + " " + list(function.Results)
}
