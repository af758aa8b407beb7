package system

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"kumi/lib/input"
	"kumi/lib/sibling"
	"kumi/lib/skillset"
	"kumi/lib/term"
	"kumi/prompts"
)

// The sizes are in bytes. A description shorter than the least would not say when its skill is of use.
const (
	maxSkillLines    = 8000
	mostDescription  = 1024
	leastDescription = 100
	mostSkillNotes   = 10
	skillsPatience   = 10 * time.Second
)

// Skills returns the part of the system prompt that lists the skills, or "", and
// the paths that a sandbox must let the model read for it to use them.
func Skills(ctx context.Context) (section string, readable []string) {
	places, err := skillset.Here()
	if err != nil || !slices.ContainsFunc(places.Folders, func(folder skillset.Folder) bool {
		_, err := os.Lstat(folder.Path)
		return err == nil
	}) {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, skillsPatience)
	defer cancel()
	var listing skillset.Listing
	if err := (sibling.Call{}).Ask(ctx, &listing, "skills", "list"); err != nil {
		term.Warn("going on without skills: %v", err)
		return "", nil
	}
	for i, note := range listing.Skipped {
		if i == mostSkillNotes {
			term.Warn("%d more skills are skipped; skills list names them", len(listing.Skipped)-i)
			break
		}
		term.Warn("%s", note)
	}
	return skillSection(slices.DeleteFunc(listing.Skills, func(skill skillset.Skill) bool { return skill.UserOnly })), listing.Readable
}

// skillSection shortens the longest descriptions before it leaves out a skill, and leaves out the project's last.
func skillSection(skills []skillset.Skill) string {
	if len(skills) == 0 {
		return ""
	}
	slices.SortStableFunc(skills, func(a, b skillset.Skill) int { return strings.Compare(string(a.Scope), string(b.Scope)) })
	width := mostDescription - sort.Search(mostDescription-leastDescription, func(less int) bool {
		_, listed, _ := skillLines(skills, mostDescription-less)
		return listed == len(skills)
	})
	lines, listed, shortened := skillLines(skills, width)
	section := prompts.Skills("list") + "\n" + lines
	if shortened {
		section += prompts.Skills("shortened") + "\n"
	}
	if left := len(skills) - listed; left > 0 {
		section += prompts.Skills("left out", "count", strconv.Itoa(left)) + "\n"
		term.Warn("the prompt has room for %d of the %d skills; the model is told that skills list has the rest", listed, len(skills))
	}
	return section
}

// noTags keeps a description from passing for a tag of the prompt, or of a model's chat template.
var noTags = strings.NewReplacer("<", "‹", ">", "›")

// skillLines lists as many skills as fit, with descriptions of at most width bytes.
func skillLines(skills []skillset.Skill, width int) (lines string, listed int, shortened bool) {
	var text strings.Builder
	for _, skill := range skills {
		description := noTags.Replace(skill.Description)
		cut := len(description) > width
		if cut {
			description = string(input.WholeRunes([]byte(description[:width-len("…")]))) + "…"
		}
		line := fmt.Sprintf("- %s: %s\n", skill.Name, description)
		if text.Len()+len(line) > maxSkillLines {
			break
		}
		text.WriteString(line)
		listed, shortened = listed+1, shortened || cut
	}
	return text.String(), listed, shortened
}
