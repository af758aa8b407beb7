package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestManualLinks follows each link within the project, and wants one from the README to each page.
func TestManualLinks(t *testing.T) {
	pages, inReadme := readManual(t), map[string]bool{}
	anchors, dropped := map[string][]string{}, regexp.MustCompile(`[^\pL\pN _-]`)
	for _, p := range pages {
		for _, heading := range p.headings {
			anchors[p.path] = append(anchors[p.path], strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
		}
	}
	for _, p := range pages {
		for _, link := range slices.DeleteFunc(p.links, func(link string) bool { return strings.Contains(link, "://") }) {
			file, anchor, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = filepath.Join(filepath.Dir(p.path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s.md links to %s, which is not there", p.name, link)
			}
			inReadme[target] = inReadme[target] || p.name == "README"
		}
	}
	for _, p := range pages {
		if p.name != "README" && !inReadme[p.path] {
			t.Errorf("the README has no link to %s.md", p.name)
		}
	}
}
