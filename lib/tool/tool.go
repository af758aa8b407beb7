// Package tool gives every kumi program the same manners: --help with
// examples, --version, --describe, --json, signals, errors and exit statuses.
//
// A command's ArgsUsage, such as "KEY [VALUE…]", is the one statement of its
// arguments: both their check and their schema are derived from it. One with
// several forms, such as TEXT|FILE, is named after the first. An action
// writes its result to cmd.Writer, and so gets --json without asking.
package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/crash"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/version"
)

// Main runs root with the process's arguments, and exits.
func Main(root *cli.Command) {
	catchSignals()
	runAndExit(root)
}

// Filter is Main for a program that has nothing to clean up, so that a signal
// may simply kill it in its first moments. Catching signals starts two threads,
// which is a tenth of the time of a call that is over by then.
func Filter(root *cli.Command) {
	time.AfterFunc(5*time.Millisecond, catchSignals)
	runAndExit(root)
}

func runAndExit(root *cli.Command) {
	growStack(-1)
	term.Program = root.Name
	call := &invocation{started: time.Now(), command: root}
	err := call.run(interruption, root)
	if call.wantsJSON {
		if printErr := call.printEnvelope(err); err == nil {
			err = printErr
		}
	}
	if err == nil {
		err = term.Lost() // so that no command can pass a result that nobody got as whole
	}
	if _, quiet := errors.AsType[exit.Quietly](err); err != nil && !quiet {
		term.Warn("%v", err)
	}
	end(exit.Status(err))
}

// Examples returns a Description that ends in an EXAMPLES section.
func Examples(description string, examples ...string) string {
	return description + examplesHeading + strings.Join(examples, "\n")
}

const examplesHeading = "\n\nEXAMPLES:\n"

// invocation is one run of a program.
type invocation struct {
	started   time.Time
	command   *cli.Command
	wantsJSON bool
	text      strings.Builder
	data      map[string]any
}

func (call *invocation) run(ctx context.Context, root *cli.Command) (err error) {
	defer crash.Recover(&err)
	takeLiteral()
	if len(os.Args) > 3 && os.Args[1] == SuggestFlag {
		return suggest(os.Args[2], os.Args[3], os.Args[4:])
	}
	root.Version = version.Number
	root.Writer, root.ErrWriter = term.Stdout, term.Stderr
	root.Flags = append(root.Flags,
		&cli.BoolFlag{Name: "json", Usage: "print one JSON envelope, also on failure", Destination: &call.wantsJSON},
		&cli.BoolFlag{Name: "describe", Usage: "print the commands as JSON Schema", Local: true},
	)
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {}
	root.OnUsageError = call.usageError
	cli.VersionFlag = &cli.BoolFlag{Name: "version", Usage: "print the version", Local: true}
	cli.VersionPrinter = func(cmd *cli.Command) { _, _ = fmt.Fprintln(cmd.Writer, cmd.Name, cmd.Version) }
	cli.HelpPrinter = printHelp
	call.adopt(root)
	os.Args = withNumbersApart(root, os.Args)
	err = root.Run(context.WithValue(ctx, invocationKey{}, call), os.Args)
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, fromCLI := errors.AsType[cli.ExitCoder](err); fromCLI && call.data == nil {
		return call.usageError(ctx, root, err, false) // help on a command that does not exist
	}
	return err
}

// adopt puts the shared checks before the action of cmd and of those below it.
func (call *invocation) adopt(cmd *cli.Command) {
	cmd.HideHelpCommand = len(cmd.Commands) == 0 // `llm help me` is a prompt
	cmd.DisableSliceFlagSeparator = true
	cmd.UseShortOptionHandling = true
	action := cmd.Action
	if action == nil {
		if cmd.Metadata == nil {
			cmd.Metadata = map[string]any{}
		}
		cmd.Metadata[onlyGroups] = true
	}
	cmd.Action = func(ctx context.Context, cmd *cli.Command) error {
		call.command, call.data = cmd, map[string]any{}
		cmd.Writer, cmd.ErrWriter = term.Stdout, term.Stderr
		if cmd.Root().Bool("describe") {
			call.wantsJSON = false
			return describe(cmd.Root())
		}
		if call.wantsJSON = call.wantsJSON || cmd.Metadata[alwaysJSON] != nil; call.wantsJSON {
			cmd.Writer = &call.text
			for _, other := range []string{"events", "rpc"} {
				if slices.Contains(cmd.FlagNames(), other) {
					return Usagef(cmd, "--json and --%s both decide what is printed", other)
				}
			}
		}
		if action == nil || len(cmd.Commands) > 0 && cmd.ArgsUsage == "" && cmd.Args().Present() {
			return NoCommand(cmd)
		}
		if err := checkArguments(cmd); err != nil {
			return err
		}
		return action(ctx, cmd)
	}
	for _, sub := range cmd.Commands {
		call.adopt(sub)
	}
}

func (call *invocation) usageError(_ context.Context, cmd *cli.Command, err error, _ bool) error {
	call.command = cmd
	// Parsing stopped at the fault, perhaps before it had reached --json.
	flags := os.Args[1:]
	if end := slices.Index(flags, "--"); end >= 0 {
		flags = flags[:end]
	}
	call.wantsJSON = slices.Contains(flags, "--json") || cmd.Metadata[alwaysJSON] != nil
	// The library spells even a long flag with one dash.
	err = Usagef(cmd, "%s", regexp.MustCompile(`(for flag|not defined:) -(\w[\w-]+)`).ReplaceAllString(err.Error(), "$1 --$2"))
	if slices.Contains(flags, "--events") && !call.wantsJSON {
		return rpc.Events(term.Stdout).Finish(nil, err)
	}
	return err
}

// Usagef returns an error of wrong usage that points to cmd's help.
func Usagef(cmd *cli.Command, format string, args ...any) error {
	return exit.Errorf(exit.Usage, "%s; see %s --help", fmt.Sprintf(format, args...), cmd.FullName())
}

// NoCommand is the error for a program that was given none of its commands.
func NoCommand(cmd *cli.Command) error {
	var names []string
	for _, sub := range cmd.VisibleCommands() {
		names = append(names, sub.Name)
	}
	cause := "no command given"
	if cmd.Args().Present() {
		cause = fmt.Sprintf("unknown command %.60q", cmd.Args().First())
	}
	return exit.Errorf(exit.Usage, "%s; use one of: %s", cause, strings.Join(names, ", "))
}
