package main

import (
	"slices"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/tool"
)

func suggesters() map[string]tool.Suggester {
	return map[string]tool.Suggester{
		"conversation": suggestConversations,
		"name": func(command string, _ []string) ([]tool.Suggestion, error) {
			if slices.Contains([]string{"chat.new", "chat.fork", "chat.import"}, command) { // there the name is a new one
				return nil, nil
			}
			return suggestConversations(command, nil)
		},
	}
}

func suggestConversations(string, []string) (suggestions []tool.Suggestion, err error) {
	listings, err := store.List(nil, nil)
	for _, listing := range listings {
		suggestions = append(suggestions, tool.Suggestion{Value: listing.Name, Note: listing.Title})
	}
	return suggestions, err
}
