package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/job/internal/store"
	"kumi/util/job/internal/supervise"
)

const (
	maxStdin = 64 << 20
	// maxScript is within Linux's limit for one argument.
	maxScript  = 120 << 10
	maxSummary = 120
)

func start(ctx context.Context, cmd *cli.Command) error {
	name, args := nameAndCommand(cmd)
	if name = tidyName(name); name != "" && !regexp.MustCompile(`^[\pL\pN_./][\pL\pM\pN_./:@+=-]{0,79}$`).MatchString(name) {
		return exit.Errorf(exit.Usage, "%.90q will not do as a name; use up to 80 letters, digits and - _ . /", name)
	}
	var stdin *os.File
	var size int64
	var err error
	if !cmd.Bool("no-stdin") {
		if stdin, size, err = saveStdin(ctx); err != nil {
			return err
		}
		defer stdin.Close()
	}
	if len(args) == 0 && size > 0 {
		script, err := io.ReadAll(io.LimitReader(stdin, maxScript))
		if err != nil || size > maxScript || slices.Contains(script, 0) {
			return exit.Errorf(exit.Usage, "stdin is too long or not text; name the program that reads it, as in job start -- bash -s")
		}
		args, size = []string{string(script)}, 0
	}
	if strings.TrimSpace(strings.Join(args, "")) == "" {
		return exit.Errorf(exit.Usage, "there is no command; use job start [-n NAME] -- COMMAND")
	}
	argv, err := argvOf(args)
	if err != nil {
		return err
	}
	jobs, err := store.Open()
	if err != nil {
		return err
	}
	job, handles, err := jobs.Create(ctx, name, summary(args))
	if err != nil {
		return err
	}
	if err := supervise.Launch(job, handles, argv, stdin); err != nil {
		return errors.Join(err, os.RemoveAll(job.Dir))
	}
	handles.Close()
	tool.SetData(ctx, "name", job.Name)
	taken := ""
	if size > 0 {
		taken = fmt.Sprintf(", with all %d bytes of stdin", size)
	}
	_, err = fmt.Fprintf(cmd.Writer, "job %s: started%s\n", job.Name, taken)
	return err
}

// nameAndCommand also takes `job start NAME -- COMMAND`, where NAME cannot be meant as a program.
func nameAndCommand(cmd *cli.Command) (string, []string) {
	args := cmd.Args().Slice()
	if len(args) > 2 && args[1] == "--" && !cmd.IsSet("name") && os.Args[len(os.Args)-len(args)-1] != "--" {
		if _, err := exec.LookPath(args[0]); err != nil || args[0] == "test" {
			return args[0], args[2:]
		}
	}
	return cmd.String("name"), args
}

func argvOf(args []string) ([]string, error) {
	switch {
	case len(args) == 1:
		args = []string{"bash", "-c", "--", args[0]}
	case regexp.MustCompile(`^[A-Za-z_]\w*=`).MatchString(args[0]):
		args = slices.Insert(args, 0, "env")
	}
	_, err := exec.LookPath(args[0])
	if failure, ok := errors.AsType[*exec.Error](err); ok {
		return nil, exit.Errorf(exit.Missing, "cannot run %.80q: %w; name a program, or quote shell text as one argument", args[0], failure.Err)
	}
	return args, nil
}

func summary(args []string) string {
	line := []rune(term.Visible(strings.Join(strings.Fields(strings.Join(args, " ")), " ")))
	if len(line) > maxSummary {
		line = append(line[:maxSummary-1], '…')
	}
	return string(line)
}

// saveStdin copies stdin to a file with no name, so that the job holds no pipe of its starter's.
func saveStdin(ctx context.Context) (*os.File, int64, error) {
	saved, err := os.CreateTemp("", "kumi-job-")
	if err != nil {
		return nil, 0, err
	}
	_ = os.Remove(saved.Name())
	size, err := input.Piped(ctx, saved, maxStdin)
	if err == nil {
		_, err = saved.Seek(0, io.SeekStart)
	}
	return saved, size, err
}
