package tool

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
)

// LiteralVariable is set for a program whose arguments were made from JSON. The programs that it starts do not get it.
const LiteralVariable = "KUMI_LITERAL"

var literal bool

func takeLiteral() {
	if _, literal = os.LookupEnv(LiteralVariable); literal {
		_ = os.Unsetenv(LiteralVariable)
	}
}

// Literal reports whether a text among the arguments is only text, and names no file.
func Literal() bool { return literal }

type argument struct {
	name               string
	optional, repeated bool
}

func argumentsOf(cmd *cli.Command) []argument {
	var arguments []argument
	for word := range strings.FieldsSeq(cmd.ArgsUsage) {
		arguments = append(arguments, argument{
			name:     strings.Trim(word, "[]…"),
			optional: strings.HasPrefix(word, "["),
			repeated: strings.Contains(word, "…"),
		})
	}
	return arguments
}

func checkArguments(cmd *cli.Command) error {
	arguments := argumentsOf(cmd)
	for i, argument := range arguments {
		if i >= cmd.NArg() && !argument.optional {
			return Usagef(cmd, "%s is missing", argument.name)
		}
		if argument.repeated {
			return nil
		}
	}
	if cmd.NArg() > len(arguments) {
		return Usagef(cmd, "unexpected argument %.60q", cmd.Args().Get(len(arguments)))
	}
	return nil
}

// TimeoutFlag returns --timeout, which is in seconds everywhere.
func TimeoutFlag(usage string) cli.Flag {
	return &cli.FloatFlag{Name: "timeout", Usage: usage, HideDefault: true, Validator: Positive[float64]}
}

// Positive validates a flag that must be above zero.
func Positive[T int | float64](value T) error {
	if value > 0 {
		return nil
	}
	return errors.New("it must be above 0")
}

// Between validates a flag that must lie in a range, both ends included.
func Between[T int | float64](least, most T) func(T) error {
	return func(value T) error {
		if value >= least && value <= most {
			return nil
		}
		return fmt.Errorf("it must be from %v to %v", least, most)
	}
}

// NotNegative validates a flag that may be zero.
func NotNegative(value int) error {
	if value < 0 {
		return errors.New("it must be 0 or more")
	}
	return nil
}

// NotEmpty validates a flag for which an empty value, as from a variable that is not set, would mean its default.
func NotEmpty(value string) error {
	if strings.TrimSpace(value) == "" {
		return errors.New("it is empty")
	}
	return nil
}

// OneOf validates a flag that takes one of a few words.
func OneOf(choices ...string) func(string) error {
	return func(value string) error {
		if slices.Contains(choices, value) {
			return nil
		}
		return errors.New("give one of: " + strings.Join(choices, ", "))
	}
}

// Seconds converts a number of seconds, however large, to a duration.
func Seconds(seconds float64) time.Duration {
	return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
}

// Words returns the arguments as one text. It refuses an option in their midst,
// which is likely a part of the text: the -n in `llm what does sort -n do`.
func Words(cmd *cli.Command) (string, error) {
	words := cmd.Args().Slice()
	together := func(typed []string) bool {
		return strings.Contains("\x00"+strings.Join(typed, "\x00")+"\x00", "\x00"+strings.Join(words, "\x00")+"\x00")
	}
	typed := slices.Clone(os.Args)
	if end := slices.Index(typed, "--"); end >= 0 {
		typed = slices.Delete(typed, end, end+1)
	}
	if len(words) > 1 && !together(typed) {
		return "", Usagef(cmd, "an option stands in the middle of the text: put the text in quotes, or the options first")
	}
	return strings.Join(words, " "), nil
}

// WithTimeout returns a context that ends with cause once --timeout has passed.
// If that does not end the program, as when a write to stdout blocks, the program is ended.
func WithTimeout(ctx context.Context, cmd *cli.Command, cause error) (context.Context, context.CancelFunc) {
	if !cmd.IsSet("timeout") {
		return ctx, func() {}
	}
	limit := Seconds(cmd.Float("timeout"))
	time.AfterFunc(limit+rpc.CancelGrace+time.Second, func() {
		term.Warn("%v", cause)
		os.Exit(exit.Status(cause))
	})
	return context.WithTimeoutCause(ctx, limit, cause)
}

// withNumbersApart makes -j 8 of -j8, as make and xargs have taught people to type it.
func withNumbersApart(root *cli.Command, args []string) []string {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if len(arg) < 3 || arg[0] != '-' || strings.Trim(arg[2:], "0123456789") != "" {
			continue
		}
		for _, flag := range root.Flags {
			if _, isNumber := flag.(*cli.IntFlag); isNumber && slices.Contains(flag.Names(), arg[1:2]) {
				return slices.Concat(args[:i], []string{arg[:2], arg[2:]}, args[i+1:])
			}
		}
	}
	return args
}
