package store

import (
	"cmp"
	"strings"

	"kumi/lib/wire"
)

// FormatCall puts the tool and its other arguments on line 1, and the command,
// as it would be typed, below.
func FormatCall(call wire.ToolCall) string {
	arguments := parseArguments(call.Arguments)
	command := ""
	if arguments["command"].Kind() == '"' && wire.Decode(arguments["command"], &command) == nil && isPlain(command) {
		delete(arguments, "command")
	} else {
		command = ""
	}
	head := cmp.Or(strings.Join(strings.Fields(strings.ReplaceAll(call.Name, "\x00", "")), "_"), "unnamed")
	if len(arguments) > 0 {
		encoded, _ := wire.Encode(arguments) // they were decoded from JSON
		head += " " + string(encoded)
	}
	if command == "" {
		return head + "\n"
	}
	return head + "\n" + command + "\n"
}

// isPlain reports whether a command reads back the same from a text file.
func isPlain(command string) bool {
	return command != "" && !strings.Contains(command, "\x00") && !strings.HasSuffix(command, "\r")
}

func parseCall(id, text string) wire.ToolCall {
	head, command, _ := strings.Cut(text, "\n")
	name, others, _ := strings.Cut(strings.TrimSpace(head), " ")
	arguments := parseArguments(others)
	if command != "" {
		arguments["command"] = wire.String(command)
	}
	encoded, _ := wire.Encode(arguments) // they were decoded from JSON
	return wire.ToolCall{ID: id, Name: name, Arguments: string(encoded)}
}

// parseArguments always returns an object, since providers refuse a history with anything else.
func parseArguments(text string) map[string]wire.JSON {
	var arguments map[string]wire.JSON
	if strings.TrimSpace(text) == "" {
		return map[string]wire.JSON{}
	}
	if wire.Decode([]byte(text), &arguments) != nil || arguments == nil {
		return map[string]wire.JSON{"malformed": wire.String(text)}
	}
	return arguments
}
