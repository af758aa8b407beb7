package vault

import (
	"fmt"
	"path"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/wire"
	"kumi/util/wiki/internal/page"
)

// Sources is which page each source has. Finding that out reads every page, so a run of additions shares one.
type Sources struct {
	files []string
	names names
	pages map[string]string
}

func (v *Vault) readSources(s *Sources) {
	s.files, s.pages = v.files(), map[string]string{}
	s.names = newNames(s.files)
	for _, file := range s.files {
		if source := v.sourceOf(file); source != "" && s.pages[source] == "" {
			s.pages[source] = file
		}
	}
}

// sourceOf is "" also for a page that cannot be read, which is then never replaced.
func (v *Vault) sourceOf(file string) string {
	properties, _ := v.properties(file)
	return properties.Source
}

// Add stores a source's text in the page that it has, wherever that has been moved, or else in a new one.
func (v *Vault) Add(change wire.WikiChange, known *Sources) (wire.WikiChanged, error) {
	if strings.TrimSpace(change.Text) == "" || change.Source == "" {
		return wire.WikiChanged{}, exit.Errorf(exit.Failed, "it has no text, or no source")
	}
	if err := checkInside(change.Page); err != nil {
		return wire.WikiChanged{}, err
	}
	file, isNew := known.place(change)
	// Another writer may have been at work since the last addition.
	if known.pages == nil || isNew && v.checkFree(file) != nil || !isNew && v.sourceOf(file) != change.Source {
		v.readSources(known)
		file, isNew = known.place(change)
	}
	if !isNew {
		return v.update(file, func(old string, unreadable error) (string, error) {
			return page.FromSource(old, change.Text, change.Source, change.Title), unreadable
		}, false)
	}
	changed, err := v.create(file, page.FromSource("", change.Text, change.Source, change.Title))
	if err == nil {
		known.files, known.pages[change.Source] = append(known.files, file), file
		known.names.add(file)
	}
	return changed, err
}

// DraftAhead drafts the new pages that these additions will make. It leaves any trouble for Add to tell.
func (v *Vault) DraftAhead(changes []wire.WikiChange, known *Sources) {
	if known.pages == nil {
		v.readSources(known)
	}
	var drafted []string
	for _, change := range changes {
		file, isNew := known.place(change)
		// Add would not use a folder that an earlier page has spelt in another case.
		if !isNew || checkInside(change.Page) != nil || inKnownFolder(file, drafted) != file || v.checkFree(file) != nil {
			continue
		}
		drafted = append(drafted, file)
		v.draftIn(v.Drafts, content{file, page.FromSource("", change.Text, change.Source, change.Title)})
	}
}

// place numbers a name that is taken. At the top it must be new to the whole wiki, or it would take another page's links.
func (s *Sources) place(change wire.WikiChange) (file string, isNew bool) {
	if file = s.pages[change.Source]; file != "" {
		return file, false
	}
	stem := inKnownFolder(path.Clean(change.Page), s.files)
	file = stem + extension
	for number := 2; s.names.ending(file, ".") != nil; number++ {
		file = fmt.Sprintf("%s %d%s", stem, number, extension)
	}
	return file, true
}
