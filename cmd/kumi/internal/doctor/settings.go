package doctor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/keys"
	"kumi/lib/term"
)

func (d *Doctor) checkSettings(context.Context) []Finding {
	if d.unreadable != nil {
		return []Finding{d.unreadableSettings()}
	}
	path, _ := config.UserFile() // the settings were read from there
	findings := []Finding{fine("%s", path)}
	holdsSecret := slices.ContainsFunc(d.settings.Values, func(v config.Value) bool { return v.Source == path && settings.HoldsSecret(v) })
	if info, err := os.Stat(path); err != nil {
		findings[0].Detail = "there is no " + path + ", so the defaults hold"
	} else if holdsSecret && info.Mode()&0o044 != 0 {
		findings[0] = Finding{Status: Warning, Detail: path + " holds a credential, and others may read it", Fix: "run chmod 600 " + term.ShellWord(path)}
	}
	for _, name := range slices.Sorted(maps.Keys(d.settings.Providers)) {
		if provider, _ := d.settings.Provider(name); provider.BaseURL == "" && !provider.HasDriver() {
			table := config.Key{"providers", name}.String()
			findings = append(findings, Finding{
				Subject: name, Status: Warning, Detail: "has settings, but no address",
				Fix: "run kumi config set " + term.ShellWord(table+".base_url") + " URL, or if its name is misspelt, kumi config unset " + term.ShellWord(table),
			})
		}
	}
	if d.settings.Project == "" {
		return findings
	}
	switch project, err := config.ReadProject(d.settings.Project); {
	case err != nil:
		findings = append(findings, Finding{Status: Warning, Detail: err.Error() + ", so the project's settings are ignored", Fix: "mend or remove it"})
	case d.settings.Digest != "":
		findings = append(findings, fine("%s is trusted", project.Dir))
	case len(project.Files) > 0:
		findings = append(findings, Finding{Status: Warning, Detail: project.Dir + " is new or changed, and is ignored", Fix: "run kumi trust"})
	}
	return findings
}

func (d *Doctor) unreadableSettings() Finding {
	edit := "kumi config edit"
	if project := config.FindProject(); project != "" && strings.HasPrefix(d.unreadable.Error(), project) {
		edit += " --project"
	}
	finding := faultOf(d.unreadable, "run "+edit)
	if strings.HasPrefix(finding.Fix, "the nearest is") || finding.Fix == "mend that line" {
		finding.Detail, finding.Fix = strings.TrimSuffix(d.unreadable.Error(), "; mend that line"), "run "+edit
	}
	return finding
}

// checkKeys gets each key as llm would, and sends none: only the model's check tries one.
func (d *Doctor) checkKeys(ctx context.Context) []Finding {
	var names []string
	providers := map[string]config.Provider{}
	for _, provider := range d.settings.KeyHolders() {
		if keys.Locate(provider) != keys.None || d.settings.Providers[provider.Name] != nil && !provider.KeyOptional {
			names, providers[provider.Name] = append(names, provider.Name), provider
		}
	}
	if len(names) == 0 {
		return skipped("there are none")
	}
	slices.Sort(names)
	asks := func(name string) bool { return keys.Locate(providers[name]) == keys.Command }
	return d.tryEach(ctx, names, asks, func(ctx context.Context, name string) Finding {
		provider := providers[name]
		key, err := keys.Find(ctx, provider)
		switch {
		case err == nil:
			return fine("from %s", key.Source)
		case keys.Locate(provider) == keys.None:
			return warningOf(err, keys.Advice(provider))
		default:
			return faultOf(err, fmt.Sprintf("check %s", key.Source))
		}
	})
}
