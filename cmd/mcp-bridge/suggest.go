package main

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/mcp-bridge/internal/arguments"
	"kumi/cmd/mcp-bridge/internal/content"
	"kumi/cmd/mcp-bridge/internal/keeper"
	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/config"
	"kumi/lib/tool"
)

func suggesters() map[string]tool.Suggester {
	return map[string]tool.Suggester{
		"server": suggestServers, "tool": suggestTools, "key=value": suggestKeys,
		"name": func(command string, _ []string) ([]tool.Suggestion, error) {
			if command != "mcp-bridge.remove" && command != "mcp-bridge.edit" {
				return nil, nil
			}
			return suggestServers(command, nil)
		},
	}
}

func definedServers() (*servers.Catalogue, error) {
	settings, err := config.Load()
	if err != nil {
		return nil, err
	}
	return servers.Load(settings, nil)
}

func suggestServers(string, []string) ([]tool.Suggestion, error) {
	catalogue, err := definedServers()
	if err != nil {
		return nil, err
	}
	return tool.Suggestions(catalogue.Names()...), nil
}

// rememberedTools returns what a server listed when it last ran.
func rememberedTools(name string) ([]gjson.Result, error) {
	catalogue, err := definedServers()
	if err != nil {
		return nil, err
	}
	server, err := catalogue.Find(name)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(gjson.ParseBytes(keeper.Tools.Load(server)).Array(), func(t gjson.Result) bool { return !server.Offers(t.Get("name").Str) }), nil
}

func suggestTools(_ string, typed []string) (suggestions []tool.Suggestion, err error) {
	if len(typed) == 0 {
		return nil, nil
	}
	tools, err := rememberedTools(typed[0])
	for _, t := range tools {
		suggestions = append(suggestions, tool.Suggestion{Value: t.Get("name").Str, Note: content.Summary(t.Get("description").Str)})
	}
	return suggestions, err
}

func suggestKeys(command string, typed []string) (suggestions []tool.Suggestion, err error) {
	if command != "mcp-bridge.call" || len(typed) < 2 {
		return nil, nil
	}
	tools, err := rememberedTools(typed[0])
	at := slices.IndexFunc(tools, func(t gjson.Result) bool { return t.Get("name").Str == typed[1] })
	if at < 0 {
		return nil, err
	}
	for name, about := range arguments.Read(tools[at].Get("inputSchema").Raw).Members {
		if !slices.ContainsFunc(typed[2:], func(word string) bool { return strings.HasPrefix(word, name+"=") }) {
			suggestions = append(suggestions, tool.Suggestion{Value: name + "=", Note: about})
		}
	}
	return suggestions, nil
}
