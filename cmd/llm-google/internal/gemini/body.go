package gemini

import (
	"maps"
	"slices"
	"strings"

	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

type object = driver.Object

type declaration struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitzero"`
	Parameters  wire.JSON `json:"parametersJsonSchema,omitzero"`
}

// compose returns the body of a request to generate.
func compose(r driver.Request, thinking object, signed bool) (object, error) {
	h, err := translate(r, signed)
	if err != nil {
		return nil, err
	}
	body := object{"contents": h.contents}
	if len(h.system) > 0 {
		body["systemInstruction"] = content{wire.User, h.system}
	}
	if len(r.Tools) > 0 {
		var declarations []declaration
		for _, spec := range r.Tools {
			declarations = append(declarations, declaration(spec))
		}
		body["tools"] = []object{{"functionDeclarations": declarations}}
	}
	config := object{}
	if len(r.Schema) > 0 {
		config["responseMimeType"], config["responseJsonSchema"] = "application/json", r.Schema
	}
	thoughts := maps.Clone(thinking)
	if err := (levels{body, config, thoughts}).set(r.Params); err != nil {
		return nil, err
	}
	if len(thoughts) > 0 {
		config["thinkingConfig"] = thoughts
	}
	if len(config) > 0 {
		body["generationConfig"] = config
	}
	return body, nil
}

// levels are the three objects that a param may belong to.
type levels struct{ top, generation, thinking object }

func (l levels) set(params map[string]wire.JSON) error {
	// Objects go first, so that a member which is given by itself wins.
	for _, objectsNow := range []bool{true, false} {
		for _, given := range slices.Sorted(maps.Keys(params)) {
			name := camelCase(given)
			if (name == "generationConfig" || name == "thinkingConfig") != objectsNow {
				continue
			}
			if err := l.place(given, name, params[given]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l levels) place(given, name string, value wire.JSON) error {
	into := l.generation
	switch name {
	case "generationConfig", "thinkingConfig":
		var members map[string]wire.JSON
		if wire.Decode(value, &members) != nil {
			return exit.Errorf(exit.Usage, "%s is not an object; give each option by itself, as in -o temperature=0", given)
		}
		if value.Kind() == 'n' {
			if clear(l.thinking); name == "generationConfig" {
				clear(l.generation)
			}
		}
		return l.set(members)
	case "n", "candidateCount", "contents", "systemInstruction", "continuationToken":
		if string(value) == "1" || value.Kind() == 'n' {
			return nil
		}
		return exit.Errorf(exit.Usage, "the option %s is llm's own to set; leave it out", given)
	case "maxTokens", "maxCompletionTokens":
		name = "maxOutputTokens"
	case "stop":
		name, value = "stopSequences", driver.Listed(value)
	case "thinkingLevel", "thinkingBudget":
		delete(l.thinking, "thinkingLevel") // the API refuses the two together
		delete(l.thinking, "thinkingBudget")
		into = l.thinking
	case "includeThoughts":
		into = l.thinking
	case "safetySettings", "toolConfig", "cachedContent", "labels", "serviceTier", "store", "cacheControl", "modelArmorConfig", "outputConfig":
		into = l.top
	}
	into.Set(name, value)
	return nil
}

// camelCase gives each member one name: the API takes top_k for topK, but not both.
func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
