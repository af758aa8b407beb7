package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"kumi/lib/dirs"
	"kumi/lib/input"
	"kumi/lib/keys"
	"kumi/lib/skillset"
	"kumi/util/configure/internal/screen"
)

func (s *session) mainMenu() (screen.List, error) {
	servers, skills, err := s.installed()
	submenu := func(build func() (screen.List, error)) func() error { return func() error { return s.menu(build) } }
	compaction := s.settings.Compaction
	return screen.List{Items: []screen.Item{
		{Label: "Model", Detail: cmp.Or(s.settings.Model, "not set"), Help: "Choose a provider and a model, and try them.", Do: s.changeModel},
		{Label: "Keys", Detail: s.keysInUse(), Help: "Keys of providers, and of search and media services.", Do: submenu(s.keysMenu)},
		{Label: "Mode", Detail: s.modeInUse(), Help: "What the agent may do without asking you.", Do: s.chooseMode},
		{Label: "Features", Detail: s.featuresInUse(), Help: "What the agent is offered.", Do: submenu(s.featuresMenu)},
		{
			Label: "Compaction", Detail: fmt.Sprintf("at %s%% of the context, keeping %s", percent(compaction.Ratio), count(compaction.Keep, "message")),
			Help: "When a long conversation is summarised.", Do: submenu(s.compactionMenu),
		},
		{Label: "Instructions", Detail: instructionsSize(), Help: "What the agent is told in every task. Opens $VISUAL or $EDITOR.", Do: s.editInstructions},
		{Label: "MCP servers", Detail: servers, Help: "Add, edit, test and delete servers that give the agent more tools.", Do: submenu(s.serversMenu)},
		{Label: "Skills", Detail: skills, Help: "Search, install, refresh and remove instructions for one kind of task.", Do: submenu(s.skillsMenu)},
		{Label: "Quit", Help: "Each change is saved as you make it.", Do: func() error { return errClose }},
	}}, err
}

// installed names the servers and the skills. A fault in their files is for their own menus to explain.
func (s *session) installed() (servers, skills string, _ error) {
	var defined definitions
	var listing skillset.Listing
	var serversErr, skillsErr error
	err := s.Wait("Reading the settings", func(ctx context.Context, _ func(string)) error {
		var both sync.WaitGroup
		both.Go(func() { _, serversErr = listServers.Into(&defined).Run(ctx, func(string) {}) })
		both.Go(func() { _, skillsErr = listSkills.Into(&listing).Run(ctx, func(string) {}) })
		both.Wait()
		return nil
	})
	var serverNames, skillNames []string
	for _, server := range defined.Servers {
		serverNames = append(serverNames, server.Name)
	}
	for _, skill := range listing.Skills {
		skillNames = append(skillNames, skill.Name)
	}
	return summary(serverNames, serversErr), summary(skillNames, skillsErr), err
}

func summary(names []string, err error) string {
	if err != nil {
		return "cannot be read"
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (s *session) keysInUse() string {
	var names []string
	for _, provider := range s.settings.KeyHolders() {
		if keys.Has(provider) {
			names = append(names, provider.Name)
		}
	}
	return summary(names, nil)
}

const instructionsFile = "instructions.md"

func instructionsSize() string {
	path, _ := dirs.Config(instructionsFile)
	text, err := input.File(path)
	if _, missing := os.Stat(path); errors.Is(missing, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return "none"
	}
	return summary([]string{count(strings.Count(strings.TrimSpace(text), "\n")+1, "line") + " in " + dirs.Abbreviate(path)}, err)
}

func (s *session) editInstructions() error {
	path, err := dirs.Config(instructionsFile)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), dirs.DirMode)
	}
	if err != nil {
		return err
	}
	return s.Lend(func(context.Context) error {
		if err := input.Edit(path); err != nil {
			return fmt.Errorf("%w; VISUAL or EDITOR names the editor", err)
		}
		return nil
	})
}
