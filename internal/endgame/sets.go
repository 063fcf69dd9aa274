package endgame

import (
	"embed"
	"io/fs"
	"strings"

	"chuhe/internal/endgame/index"
)

//go:generate go run ./embed

//go:embed builtin/*.table
var embedded embed.FS

func builtin() fs.FS {
	folder, _ := fs.Sub(embedded, "builtin") // The name is valid.
	return folder
}

// Each set also has every table that captures lead to.
const (
	// builtinSet is the textbook endings that fit in 5 MB.
	builtinSet = `RvAABB CvAABB NvAABB PvAABB PPvAABB NPvAA NPvB CPvAA CPvB CCvAA CAAvAA CAvAB CBBv PAvA RvN RvC`
	// defaultSet is two attackers other than rooks against any guards, a rook against a horse or a cannon with any guards,
	// and a cannon with advisors of its own.
	defaultSet = builtinSet + ` CCvAABB CNvAABB CPvAABB NNvAABB NPvAABB RvNAABB RvCAABB CAAvAABB`
)

// BuiltinSet lists the materials whose tables are part of the program.
func BuiltinSet() []index.Material { return setOf(builtinSet) }

// DefaultSet lists the materials that are made unless others are asked for.
func DefaultSet() []index.Material { return setOf(defaultSet) }

func setOf(names string) []index.Material {
	var wanted []index.Material
	for name := range strings.FieldsSeq(names) {
		m, err := index.ParseMaterial(name)
		if err != nil {
			panic(err)
		}
		wanted = append(wanted, m)
	}
	return index.WithDependencies(wanted)
}
