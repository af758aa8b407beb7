// Outside asks the agent to run one command beyond its sandbox.
package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/parent"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// maxStdin is small enough to travel in one request.
const maxStdin = 16 << 20

func main() {
	tool.Main(&cli.Command{
		Name: "outside", ArgsUsage: "COMMAND…", Usage: "run one command outside the sandbox, if the user agrees",
		Description: tool.Examples("It runs in this directory, with piped stdin (16 MB at most), no terminal, and none of this shell's variables.\nThe exit status is the command's.",
			`outside git push origin main`, `outside gh pr create --title Fix --body-file - <notes.md`, `outside 'docker ps | grep db'`),
		Flags:        []cli.Flag{input.NoStdinFlag()},
		StopOnNthArg: new(1), Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	request := wire.Outside{Argv: argvOf(cmd.Args().Slice())}
	if len(request.Argv) == 0 || request.Argv[0] == "" {
		return tool.Usagef(cmd, "COMMAND is empty")
	}
	agent, err := parent.Dial()
	if err != nil {
		return err
	}
	defer agent.Close()
	if request.Dir, err = os.Getwd(); err != nil {
		return exit.Errorf(exit.Failed, "%w; cd to a folder that exists", err)
	}
	if !utf8.ValidString(request.Dir + " " + strings.Join(request.Argv, " ")) {
		return exit.Errorf(exit.Usage, "an argument or the directory's name is not UTF-8; pass such bytes on stdin")
	}
	if !cmd.Bool("no-stdin") {
		var stdin bytes.Buffer
		if _, err := input.Piped(ctx, &stdin, maxStdin); err != nil {
			return err
		}
		request.Stdin = stdin.Bytes()
	}
	var ended wire.OutsideEnded
	if err := agent.Do(ctx, wire.SocketOutside, request, &ended, printer(cmd)); err != nil {
		return err
	}
	tool.SetData(ctx, "status", ended.Status)
	if ended.Status != 0 {
		return exit.Quietly(ended.Status)
	}
	return nil
}

// argvOf takes one argument as shell text. Where that is plain words they are
// sent as such, so that a pattern of agent.allow can match them.
func argvOf(args []string) []string {
	if len(args) == 1 {
		if info, err := os.Stat(args[0]); err == nil && !info.IsDir() && strings.Contains(args[0], "/") {
			return args
		}
		if strings.ContainsAny(args[0], "|&;<>()$`\\\"'*?[]{}#~!\n") {
			return []string{"bash", "-c", args[0]}
		}
		args = strings.Fields(args[0])
	}
	if len(args) > 0 && regexp.MustCompile(`^[A-Za-z_]\w*=`).MatchString(args[0]) {
		return slices.Concat([]string{"env"}, args)
	}
	return args
}

// printer passes bytes on as they are: the terminal here is the model's, which cleans them as it does any command's.
func printer(cmd *cli.Command) func(rpc.Line) error {
	raw := func(file *os.File, guarded io.Writer) io.Writer {
		if term.Is(file) {
			return file
		}
		return guarded
	}
	stdout, stderr := raw(os.Stdout, term.Stdout), raw(os.Stderr, term.Stderr)
	if cmd.Bool("json") {
		stdout = cmd.Writer
	}
	return func(event rpc.Line) error {
		if event.Type != wire.ShellOutput {
			return nil
		}
		var piece wire.OutsideOutput
		if err := event.Decode(&piece); err != nil {
			return err
		}
		to := stdout
		if piece.Stderr {
			to = stderr
		}
		_, err := to.Write(piece.Data)
		return err
	}
}
