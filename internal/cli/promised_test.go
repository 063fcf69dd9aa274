package cli

import (
	"cmp"
	"encoding"
	"flag"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"chuhe/configs"
	"chuhe/internal/learn/bench"
	"chuhe/internal/learn/compare"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/ladder"
	"chuhe/internal/match/tournament"
)

var promise = flag.Bool("promise", false, "add the new public names to testdata/promised.txt")

// What is public stays so in every later release, and so nothing may become public unnoticed.
// scripts/check-api.sh does the same for the Go API.
func TestPublicNamesAreThosePromised(t *testing.T) {
	const path = "testdata/promised.txt"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	public := slices.Concat(flagNames(), configKeys(t), jsonNames())
	if *promise {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, public))))
		if err := os.WriteFile(path, []byte(strings.Join(promised, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range promised {
		if !slices.Contains(public, name) {
			t.Errorf("gone or changed, want it kept: %s", name)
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
	config := configs.Default()
	config.Encoding = "tactics-1" // Encode leaves out an empty one
	if err := toml.Unmarshal(config.Encode(), &tables); err != nil {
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

// jsonReports holds what each command prints as JSON.
var jsonReports = map[string][]any{
	"analyse":    {analysisJSON{}},
	"review":     {reviewJSON{}},
	"arena":      {arena.Report{}, gateReport{}},
	"tune":       {tuneReport{}},
	"bench":      {bench.Report{}},
	"compare":    {compare.Report{}},
	"tournament": {tournament.Report{}},
	"convert":    {gameJSON{}},
	"eval":       {networkEvaluation{}, nnueEvaluation{}},
	"ladder":     {ladder.Report{}},
	"status":     {statusReport{}},
}

func TestEveryJSONFlagHasItsReportListed(t *testing.T) {
	flags := flagNames()
	for _, c := range commands {
		if slices.Contains(flags, "command "+c.name+" --json") && jsonReports[c.name] == nil {
			t.Errorf("%s has --json, want its report in jsonReports", c.name)
		}
	}
}

func jsonNames() (names []string) {
	for command, reports := range jsonReports {
		for _, report := range reports {
			names = append(names, jsonFields("json "+command+" ", reflect.TypeOf(report))...)
		}
	}
	return names
}

// jsonFields lists the path and kind of each value that encoding/json writes for a type.
func jsonFields(path string, t reflect.Type) (names []string) {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return jsonFields(path, t.Elem())
	case t.Kind() == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " string"}
	case zero.CanInt() || zero.CanUint() || zero.CanFloat():
		return []string{path + " number"}
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return jsonFields(path+"[]", t.Elem())
	case t.Kind() == reflect.Map:
		return jsonFields(path+".*", t.Elem())
	case t.Kind() != reflect.Struct:
		return []string{path + " " + t.Kind().String()}
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "":
			names = append(names, jsonFields(path, field.Type)...)
		case field.IsExported() && name != "-":
			names = append(names, jsonFields(path+"."+cmp.Or(name, field.Name), field.Type)...)
		}
	}
	return names
}
