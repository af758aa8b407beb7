package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/channel-listener/internal/listener"
	"kumi/cmd/channel-listener/internal/queue"
	"kumi/cmd/channel-listener/internal/spool"
	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/process"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func run(ctx context.Context, cmd *cli.Command) error {
	options, err := readOptions(cmd)
	if err != nil {
		return err
	}
	q, settings, err := openWithSettings()
	if err != nil {
		return err
	}
	if err := checkFolders(options, settings, q); err != nil {
		return err
	}
	var handler slog.Handler = slog.NewJSONHandler(os.Stderr, nil)
	if term.Is(os.Stderr) {
		handler = slog.NewTextHandler(term.Stderr, nil)
	}
	process.KeepDescriptors()
	return listener.Run(ctx, q, settings, options, slog.New(handler))
}

// readOptions goes to the workspace, whose settings and servers the daemon must share with its agents.
func readOptions(cmd *cli.Command) (options listener.Options, err error) {
	options = listener.Options{Session: cmd.String("session"), Mode: cmd.String("mode"), Exec: cmd.String("exec"), Jobs: cmd.Int("jobs"), Chosen: cmd.IsSet("workspace")}
	if cmd.Bool("yolo") {
		if options.Mode = cmp.Or(options.Mode, wire.ModeYolo); options.Mode != wire.ModeYolo {
			return options, tool.Usagef(cmd, "--mode and --yolo each choose the mode: give one")
		}
	}
	if options.Exec != "" && options.Mode != "" {
		return options, tool.Usagef(cmd, "--exec runs its command unconfined and with no agent, so leave out the mode")
	}
	if term.InAgent() {
		return options, tool.Usagef(cmd, "the daemon does not work in an agent's shell")
	}
	if cmd.IsSet("spool") {
		if options.Spool, err = spool.Open(cmd.String("spool")); err != nil {
			return options, err
		}
	}
	if options.Workspace, err = resolved(cmp.Or(cmd.String("workspace"), ".")); err == nil {
		err = os.Chdir(options.Workspace)
	}
	if err != nil {
		return options, exit.Errorf(exit.Usage, "cannot use the workspace: %w; name a folder that exists", err)
	}
	if !options.Chosen {
		options.Workspace = cmp.Or(dirs.Repository(options.Workspace), options.Workspace)
	}
	return options, nil
}

func resolved(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func checkFolders(options listener.Options, settings *config.Settings, q *queue.Queue) error {
	home, _ := os.UserHomeDir()
	home, _ = resolved(cmp.Or(home, "/"))
	queued, _ := resolved(q.Dir)
	if from := options.Spool; from != nil && (from.Dir == options.Workspace || dirs.Within(from.Dir, home) || dirs.Within(queued, from.Dir) || dirs.Repository(from.Dir) == from.Dir) {
		return exit.Errorf(exit.Usage, "each file in the spool is run and removed, and %s holds other things; name a folder of its own", from.Dir)
	}
	anyone := slices.IndexFunc(settings.Channels.Allow, func(entry string) bool { return strings.HasSuffix(entry, ":*") })
	if anyone >= 0 && options.Exec == "" && !options.Chosen && (options.Workspace == home || options.Workspace == "/") {
		return exit.Errorf(exit.Usage, "channels.allow has %s, so anyone could have the agent read your home folder; name a folder with --workspace", settings.Channels.Allow[anyone])
	}
	return nil
}
