package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTablesAreMadeOnceAndUsed(t *testing.T) {
	const pawns = "3k5/9/9/1P7/9/9/p8/4K4/9/9 w"
	folder := filepath.Join(t.TempDir(), "tables")
	if got := succeeds(t, "tables", "kpvkp", "--dir", folder, "--verify", "50"); !strings.Contains(got, "2 of them were made") || !strings.Contains(got, "agree") {
		t.Errorf("got %q, want two tables made and checked", got)
	}
	if got := succeeds(t, "tables", "PvP", "--dir", folder); !strings.Contains(got, "0 of them were made") {
		t.Errorf("got %q, want nothing made again", got)
	}
	analysis := func(tables string) outcome {
		return chuhe(t, "analyse", "--fen", pawns, "--nodes", "100", "--threads", "1", "--lines", "1", "--tables", tables)
	}
	if with, without := analysis(folder), analysis("off"); !strings.Contains(with.stdout, "is exact") || strings.Contains(without.stdout, "is exact") {
		t.Errorf("got %+v with the tables and %+v without, want only the first to be exact", with, without)
	}
	engine := piped(t, "setoption name TablePath value "+folder+"\nposition fen "+pawns+"\ngo nodes 100\n", "engine")
	if !strings.Contains(engine.stdout, " tbhits ") || strings.Contains(engine.stdout, " tbhits 0 ") {
		t.Errorf("the engine said %q, want hits", engine.stdout)
	}

	damaged := putFile(t, filepath.Join(t.TempDir(), "KPvKP.table"), contentOf(t, filepath.Join(folder, "KPvKP.table"))[:300])
	if got := analysis(filepath.Dir(damaged)); got.status != exitDone || !strings.Contains(got.stderr, damaged+" is damaged") || strings.Contains(got.stdout, "is exact") {
		t.Errorf("got %+v, want the file named and the analysis made without it", got)
	}
}

func TestTablesRefuseWhatCannotBeMade(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "tables")
	fails(t, exitUsage, "'Q' is not a piece", "tables", "KQvK", "--dir", folder)
	fails(t, exitFailed, "the budget is 1 MiB", "tables", "KRPvKR", "--dir", folder, "--memory-mb", "1")
	fails(t, exitFailed, "cannot read the tables in "+folder, "analyse", "--nodes", "1", "--tables", folder)
	if _, err := os.Stat(folder); err == nil {
		t.Error("a refusal left a folder behind")
	}
	fails(t, exitUsage, "belongs to the run", "tables", "KPvK", "--dir", filepath.Join(runWithGames(t), "games"), "--force")
	notes := putFile(t, filepath.Join(folder, "KPvK.table"), "my notes")
	fails(t, exitUsage, notes, "tables", "KPvK", "--dir", folder)
	succeeds(t, "tables", "KPvK", "--dir", folder, "--force")
}

func TestAMatchMayEndInTheTables(t *testing.T) {
	book := putFile(t, filepath.Join(t.TempDir(), "book.epd"), "2b1k4/4a4/4b4/9/9/7R1/9/9/9/3K5 w\n")
	if got := succeeds(t, "arena", "random", "random", "--games", "2", "--openings", book, "--end-in-tables"); !strings.Contains(got, "endgame table") {
		t.Errorf("got %q, want the games ended by the table", got)
	}
	fails(t, exitUsage, "jieqi has no tables", "arena", "random", "random", "--game", "jieqi", "--end-in-tables")
}
