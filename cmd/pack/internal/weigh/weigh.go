// Package weigh shows where a prompt's tokens go.
package weigh

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kumi/cmd/pack/internal/notes"
)

const largestNamed = 5

// Weight is the estimated tokens of a file or folder.
type Weight struct {
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
}

func heaviestFirst(a, b Weight) int {
	return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Path, b.Path))
}

// Prompt is the weights of its files, and of all of it.
type Prompt struct {
	Files []Weight
	Total int
}

// Check fails if the prompt is larger than budget.
func (p Prompt) Check(budget int) error {
	if p.Total <= budget {
		return nil
	}
	var largest strings.Builder
	for _, file := range slices.SortedFunc(slices.Values(p.Files), heaviestFirst)[:min(largestNamed, len(p.Files))] {
		fmt.Fprintf(&largest, "\n%*d  %s", len(strconv.Itoa(p.Total))+2, file.Tokens, notes.Name(file.Path))
	}
	return fmt.Errorf("the prompt is about %d tokens, over the budget of %d; --exclude some of the largest files:%s", p.Total, budget, &largest)
}

type node struct {
	Weight
	children map[string]*node
}

// WriteTree prints the files in their folders, the heaviest first.
func (p Prompt) WriteTree(w io.Writer) error {
	var root node
	for _, file := range p.Files {
		at := &root
		for name := range strings.SplitAfterSeq(file.Path, "/") {
			if at.children == nil {
				at.children = map[string]*node{}
			}
			if at.children[name] == nil {
				at.children[name] = &node{Weight: Weight{Path: name}}
			}
			at = at.children[name]
			at.Tokens += file.Tokens
		}
	}
	var tree strings.Builder
	row := func(tokens int, label string) {
		fmt.Fprintf(&tree, "%*d %3.0f%%  %s\n", len(strconv.Itoa(p.Total)), tokens, 100*float64(tokens)/float64(p.Total), label)
	}
	row(p.Total, "tokens in all, by estimate")
	root.draw("", row)
	_, err := io.WriteString(w, tree.String())
	return err
}

func (n *node) draw(margin string, row func(tokens int, label string)) {
	children := slices.SortedFunc(maps.Values(n.children), func(a, b *node) int { return heaviestFirst(a.Weight, b.Weight) })
	for i, child := range children {
		branch, below := "├── ", "│   "
		if i == len(children)-1 {
			branch, below = "└── ", "    "
		}
		row(child.Tokens, margin+branch+notes.Name(child.Path))
		child.draw(margin+below, row)
	}
}
