package flow

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/skillset"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

var listSkills = call.Of("skills list").Quietly()

const trustWarning = "The agent will follow a skill and run its scripts, so take only one that you trust."

func (s *session) skillsMenu() (screen.List, error) {
	var listing skillset.Listing
	err := s.do("Reading the skills", listSkills.Into(&listing))
	list := screen.List{Page: screen.Page{Title: "Skills"}, Items: []screen.Item{
		{Label: "Search…", Detail: "in the public catalogue", Do: s.searchSkills},
		{Label: "Install…", Detail: "from a repository or a folder", Do: s.askSource},
	}}
	if refreshable := slices.DeleteFunc(slices.Clone(listing.Skills), func(skill skillset.Skill) bool { return skill.Source == "" }); len(refreshable) > 0 {
		list.Items = append(list.Items, screen.Item{Label: "Refresh all", Detail: "from their sources", Do: func() error {
			for _, skill := range refreshable {
				if err := s.refreshSkill(skill); isLeaving(err) {
					return err
				} else if err != nil {
					s.Failed(err)
				}
			}
			return nil
		}})
	}
	for _, skill := range listing.Skills {
		list.Items = append(list.Items, screen.Item{Label: skill.Name, Detail: skill.Description, Do: func() error { return s.openSkill(skill) }})
	}
	if len(listing.Skipped) > 0 {
		list.Items = append(list.Items, screen.Item{Label: "Skipped", Detail: count(len(listing.Skipped), "skill") + ", broken or hidden", Do: func() error {
			return s.Read(screen.Page{Title: "Skipped skills", Text: strings.Join(listing.Skipped, "\n\n")})
		}})
	}
	return list, err
}

func (s *session) searchSkills() error {
	var words string
	var found struct {
		Skills []struct {
			Source   string `json:"source"`
			Installs int    `json:"installs"`
		} `json:"skills"`
	}
	var chosen screen.Item
	return inTurn(func() error {
		return s.Ask(screen.Question{Page: screen.Page{Title: "Search for skills", Text: "What should the skill be about?"}, Value: words, Hint: "such as: pdf forms"}, func(typed string) error {
			words, found.Skills = typed, nil
			err := s.do("Searching", call.Of("skills search --limit 50", words).Into(&found).Quietly())
			if err == nil && len(found.Skills) == 0 {
				return errors.New("the catalogue has nothing for that; try other words")
			}
			return err
		})
	}, func() (err error) {
		list := screen.List{Page: screen.Page{Title: "Skills for " + words}, Selected: chosen.Label}
		for _, skill := range found.Skills {
			list.Items = append(list.Items, screen.Item{Label: skill.Source, Detail: count(skill.Installs, "install")})
		}
		chosen, err = s.Choose(list)
		return err
	}, func() error {
		err := s.Confirm(screen.Page{Title: "Install a skill", Text: "Install " + chosen.Label + "? " + trustWarning}, "install it")
		if err == nil {
			err = s.install(chosen.Label)
		}
		if err != nil {
			return cmp.Or(s.Report(err), screen.ErrBack)
		}
		return nil
	})
}

func (s *session) askSource() error {
	page := screen.Page{Title: "Install a skill", Text: "Where is it? " + trustWarning}
	return s.Ask(screen.Question{Page: page, Hint: "OWNER/REPO, a git URL or a folder"}, func(source string) error { return s.install(dirs.Expand(source)) })
}

func (s *session) install(source string) error {
	doing, install := "Installing the skill", reaching(source, call.Of("skills install", source))
	choices, err := s.changeSkills(doing, install)
	if exit.Status(err) != exit.Usage || len(choices) == 0 {
		return err
	}
	with := func(option string) func() error {
		return func() error {
			_, err := s.changeSkills(doing, install.With(option))
			return err
		}
	}
	list := screen.List{Page: screen.Page{Title: "Install a skill", Text: "The source has " + count(len(choices), "skill") + ". Which do you want?"}}
	for _, name := range choices {
		list.Items = append(list.Items, screen.Item{Label: name, Do: with("--skill=" + name)})
	}
	list.Items = append(list.Items, screen.Item{Label: "All of them", Do: with("--all")})
	return s.pick(list)
}

// reaching leaves SSH the terminal, where it may ask for a passphrase, or about a new host.
func reaching(source string, c call.Call) call.Call {
	host, _, hasColon := strings.Cut(source, ":")
	if host == "ssh" || hasColon && strings.Contains(host, "@") {
		c.Attended, c.Watched = true, true
	}
	return c
}

// changeSkills asks before it forces a change by which something is lost. It returns the skills to choose from, if one must be.
func (s *session) changeSkills(doing string, c call.Call) (choices []string, _ error) {
	var data struct {
		Skills []struct {
			Name   string `json:"name"`
			Action string `json:"action"`
		} `json:"skills"`
		Choices []string `json:"choices"`
	}
	err := s.do(doing, c.Into(&data))
	if err != nil && strings.Contains(err.Error(), "; --force ") {
		loss := strings.ReplaceAll(err.Error(), "; --force ", ". Going ahead ")
		if err = s.Confirm(screen.Page{Title: "Skills", Text: loss + "."}, "go ahead"); err == nil {
			err = s.do(doing, c.With("--force").Into(&data).Quietly())
		}
	}
	for _, skill := range data.Skills {
		s.Done(skill.Name + " is " + skill.Action)
	}
	return data.Choices, err
}

func onSkill(command string, skill skillset.Skill) call.Call {
	if skill.Scope == skillset.Project {
		command += " --project"
	}
	return call.Of(command, skill.Name)
}

func (s *session) refreshSkill(skill skillset.Skill) error {
	_, err := s.changeSkills("Refreshing "+skill.Name, reaching(skill.Source, onSkill("skills update", skill)))
	return err
}

func (s *session) openSkill(skill skillset.Skill) error {
	title := "Skill " + skill.Name
	items := []screen.Item{{Label: "Read", Detail: dirs.Abbreviate(skill.Path), Do: func() error {
		var shown struct {
			Body string `json:"body"`
		}
		if err := s.do("Reading "+skill.Name, call.Of("skills show", skill.Name).Into(&shown)); err != nil {
			return err
		}
		return s.Read(screen.Page{Title: title, Text: shown.Body})
	}}}
	if skill.Source != "" {
		items = append(items, screen.Item{Label: "Refresh", Detail: "from " + dirs.Abbreviate(skill.Source), Do: func() error { return closing(s.refreshSkill(skill)) }})
	}
	items = append(items, screen.Item{Label: "Remove", Do: func() error {
		if err := s.Confirm(screen.Page{Title: title, Text: "Delete " + dirs.Abbreviate(skill.Path) + "?"}, "remove it"); err != nil {
			return err
		}
		_, err := s.changeSkills("Removing "+skill.Name, onSkill("skills remove", skill))
		return closing(err)
	}})
	return s.menu(func() (screen.List, error) {
		return screen.List{Page: screen.Page{Title: title, Text: skill.Description}, Items: items}, nil
	})
}
