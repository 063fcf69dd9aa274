package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"chuhe/internal/match/arena"
	"chuhe/internal/match/tournament"
	"chuhe/internal/store/output"
	"chuhe/internal/store/rundir"
)

// AfterApply is called by the parser. It keeps the command line, from which that of a new match is made.
func (f *matchFlags) AfterApply(parsed *kong.Context) error {
	f.args = parsed.Args
	return nil
}

// cannotStart is the end of a command that could not load its players, or not resume its journal. If the journal has
// games, it reports them. The command then fails, unless it lacks no game and nothing has changed but Chuhe's own search.
func (f matchFlags) cannotStart(env *environment, cause error, games int, asTournament bool) error {
	if errors.Is(cause, context.Canceled) {
		env.logf("Interrupted before the first game.")
		return nil
	}
	if f.Resume == "" || errors.As(cause, new(usageError)) || errors.As(cause, new(output.RefusedError)) {
		return cause
	}
	stored, err := arena.ReadJournal(f.Resume)
	stale, isStale := errors.AsType[arena.StaleError](cause)
	if err != nil || len(stored.Games) == 0 && !isStale {
		return cause
	}
	env.logf("These are the %d games in %s, as they were played.", len(stored.Games), f.Resume)
	if err := f.printStored(env, stored, asTournament); err != nil {
		return errors.Join(cause, err)
	}
	advice := fmt.Errorf("the games cannot go on: %w\nThis starts afresh, and leaves the old journal as it is: %s", cause, f.newMatchCommand())
	if command := f.formerChampionsCommand(stored); isStale && !stale.OnlySearch && command != "" {
		advice = fmt.Errorf("%w\nA run has a new champion. This goes on with the one that played these games: %s", advice, command)
	}
	if stale.Amendments != nil {
		advice = fmt.Errorf("%w\nThis goes on with the players as they were: %s", advice, f.amendedCommand(stale.Amendments))
	}
	if stale.OnlySearch && len(stored.Games) >= games {
		env.logf("No game is lacking, but %v", advice)
		return nil
	}
	return advice
}

func (f matchFlags) printStored(env *environment, stored *arena.Stored, asTournament bool) (err error) {
	var report fmt.Stringer
	if asTournament || len(stored.Matches) > 1 {
		if report, err = tournament.Of(stored).Report(); err != nil {
			return err
		}
	} else {
		var tally arena.Tally
		for _, p := range stored.Games {
			tally.Add(p)
		}
		report = stored.Matches[0].Report(&tally)
	}
	if f.JSON {
		return env.printJSON(report)
	}
	env.printf("%v", report)
	return nil
}

// newMatchCommand returns this command with a new journal.
func (f matchFlags) newMatchCommand() string {
	journal, extension := f.Resume, filepath.Ext(f.Resume)
	for n := 2; ; n++ {
		if _, err := os.Lstat(journal); err != nil {
			break
		}
		journal = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(f.Resume, extension), n, extension)
	}
	words := []string{programName()}
	for i, arg := range f.args {
		switch {
		case strings.HasPrefix(arg, "--resume="):
			arg = "--resume=" + journal
		case i > 0 && f.args[i-1] == "--resume":
			arg = journal
		}
		words = append(words, shellWord(withKeptGeneration(arg)))
	}
	return strings.Join(words, " ")
}

// amendedCommand returns this command with more settings for some of its players.
func (f matchFlags) amendedCommand(added map[string]string) string {
	words := []string{programName()}
	for _, arg := range f.args {
		words = append(words, shellWord(arg+added[arg]))
	}
	return strings.Join(words, " ")
}

// formerChampionsCommand returns this command with each run's champion as it was in the journal, or "" if none has changed.
func (f matchFlags) formerChampionsCommand(stored *arena.Stored) string {
	var named []int
	for _, arg := range f.args {
		if spec, err := arena.ParseSpec(arg); err == nil && spec.Generation != nil {
			named = append(named, *spec.Generation)
		}
	}
	words, changed := []string{programName()}, false
	for _, arg := range f.args {
		if spec, err := arena.ParseSpec(arg); err == nil && spec.Network != "" && spec.Generation == nil {
			if run, err := rundir.Open(spec.Network); err == nil {
				if generation, found := stored.FormerChampion(run, named); found {
					arg, changed = fmt.Sprint(arg, ",gen=", generation), true
				}
			}
		}
		words = append(words, shellWord(arg))
	}
	if !changed {
		return ""
	}
	return strings.Join(words, " ")
}

var generationSetting = regexp.MustCompile(`,\s*gen\s*=[^,]*`)

// withKeptGeneration changes a player whose generation has been thinned away to the nearest that its run still keeps.
func withKeptGeneration(player string) string {
	spec, err := arena.ParseSpec(player)
	if err != nil || spec.Generation == nil {
		return player
	}
	dir, err := rundir.Open(spec.Network)
	if err != nil || len(dir.Generations()) == 0 {
		return player
	}
	distance := func(generation int) int { return max(generation-*spec.Generation, *spec.Generation-generation) }
	nearest := slices.MinFunc(dir.Generations(), func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	return generationSetting.ReplaceAllLiteralString(player, fmt.Sprint(",gen=", nearest))
}
