package servers

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/config"
	"kumi/lib/wire"
)

// The keys of an entry that can be changed, in each of their spellings. A new one gets the first.
var (
	urlKeys    = []string{"url", "serverurl", "httpurl"}
	envKeys    = []string{"env"}
	headerKeys = []string{"headers", "httpheaders"}
)

// Definitions returns the entries of the user's file and a trusted project's, also those that are disabled or overridden.
func Definitions(settings *config.Settings) ([]wire.MCPDefinition, error) {
	user, project, err := filesInForce(settings)
	if err != nil {
		return nil, err
	}
	all := []wire.MCPDefinition{}
	for _, entry := range slices.Concat(user.Entries, project.Entries) {
		d := entry.define()
		shown := wire.MCPDefinition{
			Name: entry.Name, Source: entry.file.Path, Project: entry.file == project, Remote: d.isRemote(), Disabled: entry.Disabled(),
			Target: d.target(), Cwd: hideWord(d.cwd.text), Env: entry.shownPairs(envKeys, secretsOf), Headers: entry.shownPairs(headerKeys, headerSecrets),
		}
		if !shown.Remote {
			shown.Target = commandLine(d.hideWords(d.commandWords()))
		}
		if err := entry.resolve(settings).Err; err != nil {
			shown.Error = err.Error()
		}
		all = append(all, shown)
	}
	return all, nil
}

func (e Entry) shownPairs(keys []string, secrets func(name, value string) []string) (shown []wire.MCPPair) {
	for _, holder := range members(e.value, spelt(keys...)) {
		for name, value := range holder.value.ForEach {
			text := value.String()
			if !isReference(text) && len(secrets(name.Str, text)) > 0 {
				text = hidden
			}
			if value.Type != gjson.Null && name.Type == gjson.String {
				shown = append(shown, wire.MCPPair{Name: name.Str, Value: hideDefaults(text)})
			}
		}
	}
	return shown
}

func (d *definition) isRemote() bool { return d.transport != Stdio && d.url.text != "" }

// commandWords returns the command and its arguments. A command that may be a path with a blank in it stays whole.
func (d *definition) commandWords() (texts []string) {
	words := split(d.command)
	if len(words) > 1 && strings.ContainsAny(words[0].text, `/\`) {
		words = []word{d.command}
	}
	for _, word := range slices.Concat(words, d.args) {
		texts = append(texts, word.text)
	}
	return texts
}

// commandLine joins words so that splitLine parts them again.
func commandLine(words []string) string {
	quoted := slices.Clone(words)
	for i, text := range words {
		if parts, err := splitLine(text); err != nil || !slices.Equal(parts, []string{text}) {
			quoted[i] = "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func splitLine(line string) (texts []string, _ error) {
	// With a blank after it, only a line that split gives up on comes back whole.
	for _, word := range split(word{text: line + " "}) {
		if word.text == line+" " {
			return nil, errors.New("a quote or a ${ in the command is not closed")
		}
		texts = append(texts, word.text)
	}
	return texts, nil
}

var errHidden = errors.New("it is unclear what " + hidden + " stands for; leave it and the word before it as they were, or write out its value")

// reveal gives each word that is as Definitions showed it the text that it stood for.
func (d *definition) reveal(words []string) ([]string, error) {
	// A bare [hidden] is known by the option before it.
	mark := func(words []string, i int) string {
		if words[i] == hidden && i > 0 {
			return words[i-1] + " " + hidden
		}
		return words[i]
	}
	old := d.commandWords()
	shown := d.hideWords(old)
	behind := map[string][]string{}
	for i := range old {
		if shown[i] != old[i] {
			behind[mark(shown, i)] = append(behind[mark(shown, i)], old[i])
		}
	}
	revealed, used := slices.Clone(words), map[string]int{}
	for i := range words {
		if key := mark(words, i); used[key] < len(behind[key]) {
			revealed[i] = behind[key][used[key]]
			used[key]++
		} else if strings.Contains(words[i], hidden) {
			return nil, errHidden
		}
	}
	for key, count := range used {
		if count < len(behind[key]) { // of several that look alike, any may be the one that was taken out
			return nil, errHidden
		}
	}
	return revealed, nil
}
