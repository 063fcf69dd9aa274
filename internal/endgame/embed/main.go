// Embed makes the built-in tables that the folder builtin lacks.
package main

import (
	"context"
	"log"
	"math"
	"os"
	"runtime"

	"chuhe/internal/endgame"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/retrograde"
)

func main() {
	job := retrograde.Job{
		Folder: "builtin", Threads: runtime.GOMAXPROCS(0), Memory: math.MaxInt64, Small: true,
		Progress: func(m index.Material, _, _ int64) { log.Print(m) }, Warn: func(err error) { log.Print(err) },
	}
	if _, err := job.Make(context.Background(), endgame.BuiltinSet()); err != nil {
		log.Fatal(err)
	}
	_ = os.Remove("builtin/" + retrograde.LockFile)
}
