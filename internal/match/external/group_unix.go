//go:build unix

package external

import (
	"io"
	"os/exec"
	"syscall"
)

// A group is an engine and whatever it starts: a process group of their own,
// which also keeps the terminal's Ctrl-C from them.
type group struct {
	id int
	// keeper is a shell in the group that kills it once lifeline closes, so that
	// engines end even if this process is killed. It is nil on a system with no shell.
	keeper   *exec.Cmd
	lifeline io.Closer
}

func startInGroup(cmd *exec.Cmd) (*group, error) {
	g := new(group)
	keeper := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := keeper.StdinPipe()
	if err != nil {
		return nil, err
	}
	if keeper.Start() == nil {
		g.id, g.keeper, g.lifeline = keeper.Process.Pid, keeper, lifeline
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := cmd.Start(); err != nil {
		g.dismissKeeper()
		return nil, err
	}
	if g.keeper == nil {
		g.id = cmd.Process.Pid
	}
	return g, nil
}

// kill ends every process of the group. It must be called exactly once.
func (g *group) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	g.dismissKeeper()
}

func (g *group) dismissKeeper() {
	if g.keeper != nil {
		_ = g.lifeline.Close()
		_ = g.keeper.Wait()
	}
}
