// Package preview says what a project's files would do once they are trusted.
//
// It works on the bytes that were read once, and that trust would seal. Each
// setting, server and prompt gets a line, known to be harmless or not.
package preview

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/term"
)

// Kind sorts effects by what is at stake.
type Kind string

const (
	sendsKeys      Kind = "keys"
	startsPrograms Kind = "programs"
	runsUnasked    Kind = "unasked"
	opensAccess    Kind = "access"
	choosesModels  Kind = "models"
	addsPrompts    Kind = "prompts"
	other          Kind = "other"
)

type heading struct {
	kind  Kind
	title string
}

var headings = []heading{
	{sendsKeys, "Where your keys and text would go"},
	{startsPrograms, "Programs that would start as you, with no sandbox"},
	{runsUnasked, "What would run unasked"},
	{opensAccess, "What the agent could reach"},
	{choosesModels, "Which models would be asked"},
	{addsPrompts, "Prompts"},
	{other, "Other settings"},
}

// Effect is one setting, server or prompt as it is written, and what follows from it.
type Effect struct {
	Kind    Kind     `json:"kind"`
	Subject string   `json:"subject"`
	Notes   []string `json:"notes,omitempty"`
}

// Effects are in the order of their headings.
type Effects []Effect

// Of returns a project's effects. Unless they are exact, what looks like a credential of the project's is hidden.
func Of(ctx context.Context, project *config.Project, exact bool) (Effects, error) {
	before, err := config.LoadUsers()
	if err != nil {
		return nil, err
	}
	after, err := project.Settings()
	if err != nil {
		return nil, err
	}
	servers, err := ofServers(ctx, project, exact)
	if err != nil {
		return nil, err
	}
	effects := slices.Concat(change{before, after}.effects(exact), servers, ofPrompts(project, before, after))
	rank := func(e Effect) int {
		return slices.IndexFunc(headings, func(h heading) bool { return h.kind == e.Kind })
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return rank(a) - rank(b) })
	return effects, nil
}

// String draws the effects under their headings. No text of the project's can start a line, or move the cursor.
func (effects Effects) String() string {
	var page strings.Builder
	for _, h := range headings {
		title := "\n" + h.title + "\n"
		for _, effect := range effects {
			if effect.Kind != h.kind {
				continue
			}
			fmt.Fprintf(&page, "%s  %s\n", title, term.ExactLine(effect.Subject))
			for _, note := range effect.Notes {
				fmt.Fprintf(&page, "      %s\n", term.ExactLine(note))
			}
			title = ""
		}
	}
	if len(effects) == 0 {
		return "\nIt sets nothing.\n"
	}
	return page.String()
}
