// Command web puts conversations and the agent into a browser.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/cmd/web/internal/explorer"
	"kumi/cmd/web/internal/guard"
	"kumi/cmd/web/internal/server"
	"kumi/lib/dirs"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "web",
		Usage: "use conversations and the agent in a browser",
		Description: tool.Examples(
			"It prints its address and opens it. Whoever has that address can run commands as you.",
			`web`,
			`web --app --workspace ~/notes`,
			`web --no-browser --port 8080   # and on your laptop: ssh -L 8080:127.0.0.1:8080 HOST`,
		),
		Flags: append(listenFlags(),
			&cli.StringFlag{Name: "workspace", Usage: "start the agent in `DIR`, in place of the enclosing repository or the working directory", Validator: tool.NotEmpty},
			&cli.BoolFlag{Name: "app", Usage: "open a window of its own, with Chromium, Chrome, Edge or Brave"},
			&cli.BoolFlag{Name: "no-browser", Usage: "only print the address"},
		),
		Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	switch {
	case term.InAgent():
		return tool.Usagef(cmd, "this is for the user, and does not work in the agent's shell")
	case cmd.Bool("json"):
		return tool.Usagef(cmd, "it runs until it is stopped, and so has no envelope: read the address from stdout")
	}
	open, err := opener(cmd)
	if err != nil {
		return err
	}
	home, err := explorer.Find(cmd.String("workspace"))
	if repository := dirs.Repository(home.Path); err == nil && repository != "" && !cmd.IsSet("workspace") {
		home, err = explorer.Find(repository)
	}
	if err != nil {
		return err
	}
	door, err := listen(cmd)
	if err != nil {
		return err
	}
	defer door.Close()
	checks := guard.New(door.address.Port(), door.names)
	if _, err := fmt.Fprintln(cmd.Writer, door.with(checks.Token)); err != nil {
		return err
	}
	if open != nil {
		go func() {
			if err := open(door.with(checks.Ticket())); err != nil {
				term.Warn("no browser has opened: %v; open the address yourself", err)
			}
		}()
	}
	ctx, stop := context.WithCancel(ctx)
	pages := server.New(ctx, home)
	err = serve(ctx, door, checks.Wrap(pages.Handler()))
	stop()
	return cmp.Or(err, pages.Close())
}

// serve returns once ctx has ended, and with it each request.
func serve(ctx context.Context, door *door, handler http.Handler) error {
	httpServer := &http.Server{
		Handler: handler, ReadHeaderTimeout: 30 * time.Second, ErrorLog: log.New(term.Stderr, term.Program+": ", 0),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(door) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A browser keeps spare connections open, which Shutdown would wait for.
	grace, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_ = httpServer.Shutdown(grace)
	_ = httpServer.Close()
	return context.Cause(ctx)
}
