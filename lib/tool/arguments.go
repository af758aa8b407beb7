package tool

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/urfave/cli/v3"
)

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

// Seconds converts a number of seconds, however large, to a duration.
func Seconds(seconds float64) time.Duration {
	return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
}
