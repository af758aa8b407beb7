package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/manual"
	"kumi/lib/described"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", ArgsUsage: "[PROGRAM]", Usage: "show the man page of kumi, or of one of its programs",
		Description: tool.Examples("Off a terminal it prints the page's source.", `kumi man agent`, `kumi man --dir ~/.local/share/man/man1`),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "dir", Usage: "write the pages to `DIR`, as kumi.1 and kumi-PROGRAM.1"}},
		Action:      showManual,
	}
}

func showManual(ctx context.Context, cmd *cli.Command) error {
	programs, err := described.Programs(ctx)
	if err != nil {
		return err
	}
	name := cmp.Or(cmd.Args().First(), cmd.Root().Name)
	if cmd.Root().Command(name) != nil {
		name = cmd.Root().Name
	}
	at := slices.IndexFunc(programs, func(program *tool.Description) bool { return program.Name == name })
	switch {
	case at < 0:
		return exit.Errorf(exit.Usage, "kumi has no program %.60q; run kumi alone for the list", name)
	case cmd.IsSet("dir") && cmd.Args().Present():
		return manual.Write(cmd.String("dir"), programs[at:at+1], programs)
	case cmd.IsSet("dir"):
		return manual.Write(cmd.String("dir"), programs, programs)
	case term.Watched(os.Stdout) && !cmd.Bool("json"):
		return runMan(programs[at], programs)
	}
	_, err = io.WriteString(cmd.Writer, manual.Page(programs[at], programs))
	return err
}

// runMan gives man a file, since not every man reads stdin.
func runMan(program *tool.Description, all []*tool.Description) error {
	path, err := exec.LookPath("man")
	if err != nil {
		return exit.Errorf(exit.Missing, "man is not installed; install it, or use --help")
	}
	dir, err := files.NewScratch("", "kumi-man-")
	if err != nil {
		return err
	}
	defer dir.Remove()
	if err := manual.Write(dir.Path, []*tool.Description{program}, all); err != nil {
		return err
	}
	tool.OnInterrupt(func() {}) // the pager has its own use for Ctrl-C
	man := exec.Command(path, filepath.Join(dir.Path, manual.FileName(program)))
	man.Stdin, man.Stdout, man.Stderr = os.Stdin, os.Stdout, os.Stderr
	return man.Run()
}
