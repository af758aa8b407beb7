package source

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"kumi/util/skills/internal/skill"
)

const (
	maxDepth   = 6
	maxFolders = 50_000
)

// notSearched are folders whose skills are other people's, or samples.
var notSearched = []string{"node_modules", "vendor", "dist", "build", "__pycache__", ".venv", "test", "tests", "testdata", "fixtures"}

// Offer is a skill in a source.
type Offer struct {
	// Skill is nil if there is a Fault.
	*skill.Skill
	Fault error
	// Path is its folder in the source.
	Path string
}

// Is reports whether the skill, or its folder, has that name.
func (o Offer) Is(name string) bool {
	return o.Fault == nil && o.Name == skill.Slug(name) || path.Base(o.Path) == name
}

// Find returns the skills at or under a folder of the source, the nearest first, and
// those in agents' hidden folders last. Only a deep search looks past a skill at the very start.
func (s *Source) Find(ctx context.Context, start string, deep bool) (offers []Offer, err error) {
	first, err := s.resolve(start)
	if err != nil || !first.mode.IsDir() {
		return nil, fmt.Errorf("%s has no folder %q; check the path", s.Public(), start)
	}
	seen := map[string]bool{first.path: true}
	level := []node{first}
	for depth := 0; depth <= maxDepth; depth++ {
		var next []node
		for _, folder := range level {
			if len(seen) > maxFolders || ctx.Err() != nil {
				return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%s has more than %d folders; give the path of the skills in it", s.Public(), maxFolders))
			}
			inside, err := s.children(folder.path)
			if err != nil {
				offers = append(offers, Offer{Path: folder.path, Fault: err})
			}
			file := slices.IndexFunc(inside, func(file node) bool { return skill.IsFile(file.name()) })
			if file >= 0 {
				offers = append(offers, s.offer(folder, inside[file], len(inside) == 1))
			}
			if file >= 0 && (depth > 0 || !deep) || depth > 0 && slices.Contains(notSearched, folder.name()) {
				continue
			}
			for _, child := range inside {
				end, err := s.follow(child)
				if err != nil && s.nameOf(folder) == "skills" {
					offers = append(offers, Offer{Path: child.path, Fault: err})
				}
				if err == nil && end.mode.IsDir() && !seen[end.path] {
					seen[end.path], next = true, append(next, end)
				}
			}
		}
		level = next
	}
	hidden := func(offer Offer) int { return strings.Count(strings.TrimSuffix("/"+offer.Path, "."), "/.") }
	slices.SortStableFunc(offers, func(a, b Offer) int { return cmp.Compare(hidden(a), hidden(b)) })
	return offers, nil
}

func (s *Source) nameOf(folder node) string {
	if folder.path == "." {
		return strings.TrimSuffix(path.Base(s.Public()), ".git")
	}
	return folder.name()
}

// offer reads a skill. A folder with only a link to another SKILL.md stands for that skill, which has the other files.
func (s *Source) offer(folder, file node, alone bool) Offer {
	offer := Offer{Path: folder.path}
	switch file, offer.Fault = s.follow(file); {
	case offer.Fault != nil:
	case !file.mode.IsRegular():
		offer.Fault = fmt.Errorf("its %s is not a plain file", skill.FileName)
	case file.size > skill.MaxFile:
		offer.Fault = skill.ErrTooLarge
	default:
		if alone && skill.IsFile(file.name()) {
			folder.path = path.Dir(file.path)
			offer.Path = folder.path
		}
		var content []byte
		if content, offer.Fault = s.read(file); offer.Fault == nil {
			offer.Skill, offer.Fault = skill.Parse(s.nameOf(folder), content)
		}
	}
	return offer
}
