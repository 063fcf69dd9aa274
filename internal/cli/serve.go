package cli

import (
	"cmp"
	"errors"

	"chuhe/internal/store/rundir"
	"chuhe/internal/web"
)

const (
	defaultPageAddress = "127.0.0.1:8080"
	pageTokenVariable  = "CHUHE_WEB_TOKEN"
)

type pageFlags struct {
	Addr string `placeholder:"HOST:PORT" help:"Where to serve the page (default: 127.0.0.1:8080)."`
}

// servePage starts the web page of a run folder, or of none, and says where it is.
func (f pageFlags) servePage(env *environment, dir string) (*web.Server, error) {
	token := secret(pageTokenVariable)
	server, err := web.Listen(web.Options{Addr: cmp.Or(f.Addr, defaultPageAddress), Dir: dir, Token: token})
	switch {
	case errors.Is(err, web.ErrAddress):
		return nil, usagef("--addr: %w", err)
	case err != nil:
		return nil, err
	case token != "":
		env.logf("The page is at %s?token=TOKEN, with the token in %s.", server.URL, pageTokenVariable)
	default:
		env.logf("The page is at %s", server.URL)
	}
	return server, nil
}

type serveCommand struct {
	folderArgument
	Dir string `placeholder:"D" help:"The run folder to show (default: runs/xiangqi, if it is there)."`
	pageFlags
}

func (*serveCommand) Help() string {
	return `It works on a live folder, and changes nothing. Without a run, you play the built-in networks. Any address but loopback needs a token: the one in CHUHE_WEB_TOKEN, or else a random one that is printed.

Examples:

    chuhe serve
    chuhe serve --dir runs/a --addr 127.0.0.1:9000
    chuhe serve --addr 0.0.0.0:8080`
}

func (c *serveCommand) Run(env *environment) error {
	if err := c.into(&c.Dir); err != nil {
		return err
	}
	dir := cmp.Or(c.Dir, defaultDir(""))
	if _, err := rundir.Open(dir); c.Dir == "" && errors.Is(err, rundir.ErrNoRun) {
		dir = ""
	} else if err != nil {
		return err
	}
	server, err := c.servePage(env, dir)
	if err != nil {
		return err
	}
	defer server.Close()
	<-env.ctx.Done()
	return nil
}
