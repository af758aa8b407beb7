package session

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// parseCall takes null and "" as absent, since some models fill in every argument.
func parseCall(call wire.ToolCall) (wire.Action, error) {
	action := wire.Action{CallID: call.ID}
	arguments := gjson.Parse(call.Arguments)
	if call.Name != "shell" {
		return action, fmt.Errorf("there is no tool %.40q", call.Name)
	}
	if !gjson.Valid(call.Arguments) || !arguments.IsObject() {
		return action, errors.New("the arguments are not a JSON object")
	}
	for name, value := range arguments.ForEach {
		switch {
		case value.String() == "":
		case name.Str == "command" && value.Type == gjson.String:
			action.Command = value.Str
		case name.Str == "input" && value.Type == gjson.String:
			action.Input = value.Str
		case name.Str == "command", name.Str == "input":
			return action, fmt.Errorf("%s is not a string", name.Str)
		case name.Str == "timeout":
			seconds, err := strconv.ParseFloat(value.String(), 64)
			if action.Timeout = min(seconds, 1e9); err != nil || !(seconds >= 0) {
				return action, errors.New("timeout is not a number of seconds")
			}
		default: // such as a directory to run in, which it would be unsafe to ignore
			return action, fmt.Errorf("there is no argument %.40q", name.Str)
		}
	}
	switch {
	case action.Command != "" && action.Input != "":
		return action, errors.New("command and input cannot go together")
	case action.ShellRequest == wire.ShellRequest{}:
		return action, errors.New("there is no command")
	}
	return action, nil
}

// joined makes lines of the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
