package servers

import (
	"os"
	"slices"
	"strings"

	"kumi/lib/wire"
)

// Preview says what each entry would do beside the user's own. It expands, opens and starts nothing.
// Unless it is exact it hides what looks like a secret, which a program's name can be made to.
func (f *File) Preview(users *File, exact bool) []wire.MCPPreview {
	var previews []wire.MCPPreview
	for _, entry := range f.Entries {
		d := entry.define()
		preview := wire.MCPPreview{Name: entry.Name, Starts: d.transport == Stdio, Disabled: entry.Disabled(), Variables: d.variables()}
		_, preview.Replaces = users.Entry(entry.Name)
		if d.err != nil {
			preview.Error = d.err.Error()
		}
		preview.Target, preview.Helper, preview.Details = d.target(), hideDefaults(hideWord(d.helper.text)), d.details(exact)
		if exact {
			if preview.Target, preview.Helper = d.url.text, d.helper.text; preview.Starts {
				preview.Target = commandLine(d.commandWords())
			}
		}
		previews = append(previews, preview)
	}
	return previews
}

func (d *definition) details(exact bool) (lines []string) {
	add := func(label string, w word, secrets []string) {
		text := strings.ReplaceAll(w.text, absent, "")
		if !exact && !isReference(strings.Replace(text, ":-}", "}", 1)) {
			text = hideDefaults(hide(text, longestFirst(secrets)))
		}
		if w.at.Exists() {
			lines = append(lines, label+text)
		}
	}
	add("runs in ", d.cwd, nil)
	for _, variable := range d.env {
		add("sets "+variable.name+"=", variable.word, secretsOf(variable.name, variable.text))
	}
	add("sets the variables in the file ", d.envFile, nil)
	for _, header := range d.headers {
		add("sends the header "+header.name+": ", header.word, headerSecrets(header.name, header.text))
	}
	add("logs in as the client ", d.clientID, nil)
	add("logs in with the secret ", d.clientSecret, []string{d.clientSecret.text})
	return lines
}

// variables errs towards too many: it also names those that only a default or a shell would reach.
func (d *definition) variables() (names []string) {
	words := slices.Concat(d.args, []word{d.command, d.cwd, d.envFile, d.url, d.helper, d.clientID, d.clientSecret})
	for _, member := range slices.Concat(d.env, d.headers) {
		words = append(words, member.word)
	}
	for _, w := range words {
		for _, rest := range strings.Split(w.text, "$")[1:] {
			// As the helper's shell reads it, and as expand does.
			os.Expand("$"+rest, func(name string) string { names = append(names, name); return "" })
			if reference, braced := strings.CutPrefix(rest, "{"); braced {
				names = append(names, reference[:strings.IndexByte(reference+"}", '}')])
			}
		}
	}
	for i, name := range names {
		name, _, _ = strings.Cut(name, ":-")
		if id, isInput := strings.CutPrefix(name, "input:"); isInput {
			name = inputVariable(id)
		}
		names[i], _, _ = strings.Cut(strings.TrimPrefix(name, "env:"), ":")
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !isVariableName(name) || slices.Contains([]string{"userHome", "workspaceFolder", "workspaceRoot", "workspaceFolderBasename", "pathSeparator"}, name)
	})
	slices.Sort(names)
	return slices.Compact(names)
}
