package policy

import (
	"slices"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/secret"
)

// markStrangers marks the repository that git would talk to, unless that is one of the project's remotes.
// Any other word is a host of the model's choice, or a folder whose hooks it can write.
func markStrangers(marks []bool, command []arg, dir string) {
	git := slices.IndexFunc(command, func(a arg) bool { return nameOf(a) == "git" })
	if git < 0 {
		return
	}
	verb := git + 1 + slices.IndexFunc(command[git+1:], func(a arg) bool { return !strings.HasPrefix(a.text, "-") })
	if !among(command[verb].text, "push fetch pull ls-remote") {
		return
	}
	const bare = "--set-upstream --force --force-with-lease --quiet --verbose --dry-run --delete --prune --tags " +
		"--follow-tags --no-tags --all --atomic --no-verify --rebase --no-rebase --ff-only --autostash --no-edit --unshallow --heads"
	for i := verb + 1; i < len(command); i++ {
		switch word, before := command[i].text, command[i-1].text; {
		case word == "--":
			marks[i] = true // the repository's name may then start with a dash
		case strings.HasPrefix(word, "-") && word != "-":
		case among(before, "-o --push-option --depth --deepen -j --jobs") && !strings.HasPrefix(command[i-2].text, "-"):
		default:
			marks[i] = marks[i] || !hasRemote(dir, word)
			// After an option that is not known, this may be its value, and the repository still to come.
			if !strings.HasPrefix(before, "-") || strings.Contains(before, "=") || among(before, bare) || only(before[1:], "ufqvndpt") {
				return
			}
		}
	}
}

// hasRemote reads the settings itself, since a git from the user's PATH may be one in the workspace.
func hasRemote(dir, name string) bool {
	folder := dirs.Repository(resolve(dir))
	if folder == "" {
		return false
	}
	_, folder = dirs.Git(folder)
	settings, _ := secret.Read(folder + "/config") // with none, there is no remote
	return strings.Contains(string(settings), "\n[remote \""+name+"\"]")
}
