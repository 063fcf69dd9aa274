package cli

import (
	"chuhe/internal/store/rundir"
)

type repairCommand struct {
	runFolderFlags
	DryRun bool `help:"Say what would be done, and change nothing."`
}

func (*repairCommand) Help() string {
	return `It rebuilds whatever can be derived from the other files, and moves doubtful ones to aside/ in the folder. It deletes nothing, and says what it does and why.

Examples:

    chuhe repair --dir runs/a --dry-run
    chuhe repair runs/a`
}

func (c *repairCommand) Run(env *environment) error {
	path, err := c.path()
	if err != nil {
		return err
	}
	steps, err := rundir.Repair(env.ctx, path, c.DryRun, func(line string) { env.printf("%s\n", line) })
	switch {
	case err != nil:
		return err
	case steps == 0:
		env.printf("%s needs no repair.\n", path)
	case c.DryRun:
		env.printf("This was a dry run, and changed nothing.\n")
	default:
		env.printf("Done: %s is whole, and can resume.\n", path)
	}
	return nil
}
