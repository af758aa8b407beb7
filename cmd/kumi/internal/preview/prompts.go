package preview

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/template"
)

func ofPrompts(project *config.Project, before, after *config.Settings) (effects Effects) {
	existing := template.All(before)
	for _, file := range project.Names() {
		if !strings.HasPrefix(file, "prompts") {
			continue
		}
		effect := Effect{Kind: addsPrompts, Subject: fmt.Sprintf("%s (%d bytes)", file, len(project.Files[file]))}
		name := strings.TrimSuffix(path.Base(file), ".md")
		// Load would take a name that ends in .md for a path.
		if file != "prompts/"+name+".md" || strings.HasSuffix(name, ".md") {
			effect.Notes = []string{"is not used"}
			effects = append(effects, effect)
			continue
		}
		if effect.Notes = []string{"adds the template " + name}; slices.Contains(existing, name) {
			effect.Notes = []string{"replaces the template " + name}
		}
		if loaded, err := template.Load(after, name); err != nil {
			effect.Notes = append(effect.Notes, "cannot be used as it is: "+err.Error())
		} else if loaded.Model != "" {
			effect.Notes = append(effect.Notes, "asks the model "+loaded.Model)
		}
		effects = append(effects, effect)
	}
	return effects
}
