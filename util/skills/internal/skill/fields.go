package skill

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// fields are the texts in front matter, by key. Those one level down are under PARENT.KEY.
type fields map[string]string

// readFields reads front matter as YAML. Where that fails or finds no
// description, as with a colon in a plain value, each entry is read by itself,
// and one that YAML cannot read as text is taken as it is written.
func readFields(front string) fields {
	found := fields{}
	if found.addYAML(front); found["description"] != "" {
		return found
	}
	for _, entry := range entries(front) {
		found.addYAML(entry)
		key, value, _ := strings.Cut(entry, ":")
		key = strings.ToLower(strings.TrimSpace(key))
		if _, read := found[key]; !read {
			found[key] = asWritten(value)
		}
	}
	return found
}

// addYAML goes by nodes, so that aliases are not expanded and 1.10 stays 1.10.
func (f fields) addYAML(text string) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) == 1 {
		f.addMapping("", document.Content[0])
	}
}

func (f fields) addMapping(prefix string, mapping *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		key, value := prefix+strings.ToLower(mapping.Content[i].Value), mapping.Content[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		switch {
		case value.Tag == "!!null":
			f[key] = ""
		case value.Kind == yaml.ScalarNode:
			f[key] = value.Value
		case key == "metadata":
			f.addMapping("metadata.", value)
		}
	}
}

// entries cuts front matter before each line that starts with a key.
func entries(front string) (found []string) {
	start, end := 0, 0
	for line := range strings.Lines(front) {
		key, _, isEntry := strings.Cut(line, ":")
		if key = strings.TrimRight(key, " "); isEntry && key != "" && !strings.ContainsAny(key, " \t<#") {
			found, start = append(found, front[start:end]), end
		}
		end += len(line)
	}
	return append(found, front[start:])
}

func asWritten(value string) string {
	first, rest, _ := strings.Cut(value, "\n")
	if strings.Trim(first, " \t|>+-") == "" {
		first = ""
	}
	lines := []string{first}
	for line := range strings.Lines(rest) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	value = strings.TrimSpace(strings.Join(lines, " "))
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
		return value[1:last]
	}
	return value
}
