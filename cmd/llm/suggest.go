package main

import (
	"maps"
	"slices"

	"kumi/cmd/llm/internal/catalogue"
	"kumi/cmd/llm/internal/route"
	"kumi/lib/config"
	"kumi/lib/template"
	"kumi/lib/tool"
)

func suggesters() map[string]tool.Suggester {
	return map[string]tool.Suggester{"model": suggestModels, "template": suggestTemplates}
}

// suggestModels has the aliases, and what is remembered of the providers that can be called, however old.
func suggestModels(string, []string) (suggestions []tool.Suggestion, err error) {
	settings, err := config.Load()
	if err != nil {
		return nil, err
	}
	for _, alias := range slices.Sorted(maps.Keys(settings.Aliases)) {
		suggestions = append(suggestions, tool.Suggestion{Value: alias, Note: settings.Aliases[alias]})
	}
	names := slices.Collect(maps.Values(settings.Aliases))
	if settings.Aliases[settings.Model] == "" {
		names = append(names, settings.Model)
	}
	for _, source := range (&route.Router{Settings: settings}).Sources("") {
		if source.DefaultModel != "" && !source.IfRunning {
			names = append(names, source.Name+"/"+source.DefaultModel)
		}
		models := catalogue.Listed(source.Provider).All()
		if len(models) == 0 {
			models = catalogue.Public(source.Provider).All()
		}
		for _, model := range models {
			names = append(names, source.Name+"/"+model.ID)
		}
	}
	slices.Sort(names)
	return append(suggestions, tool.Suggestions(slices.Compact(names)...)...), nil
}

func suggestTemplates(string, []string) ([]tool.Suggestion, error) {
	settings, err := config.Load()
	if err != nil {
		return nil, err
	}
	return tool.Suggestions(template.All(settings)...), nil
}
