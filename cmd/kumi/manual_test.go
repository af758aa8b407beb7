package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"mvdan.cc/sh/v3/syntax"

	"kumi/lib/scripttest"
)

// page is what the tests take from README.md or a page in docs.
type page struct {
	name, text string
	examples   []*example
	// spans are the pieces of code within sentences and tables.
	spans []string
	// options is the synopsis, and the first column of each table of options.
	options string
	path    string
	// headings are what links may name after a #.
	links, headings []string
}

// example is a line of shell, or the lines of one compound command.
type example struct {
	text string
	// shown is what the page says that it prints.
	shown []string
}

func readManual(t *testing.T) (pages []*page) {
	paths, _ := filepath.Glob(filepath.Join(scripttest.Root(), "docs", "*.md"))
	for _, path := range append(paths, filepath.Join(scripttest.Root(), "README.md")) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		p := &page{path: path, name: strings.TrimSuffix(filepath.Base(path), ".md"), text: string(source)}
		if err := p.read(source); err != nil {
			t.Errorf("%s.md has a block that is not shell: %v; mend it, or fence it as ```text", p.name, err)
		}
		pages = append(pages, p)
	}
	return pages
}

func (p *page) read(source []byte) error {
	heading := ""
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	return ast.Walk(document, func(node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		lines := func(node ast.Node) string { return string(node.Lines().Value(source)) }
		switch node := node.(type) {
		case *ast.Heading:
			heading = lines(node)
			p.headings = append(p.headings, heading)
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.CodeSpan:
			span := source[node.FirstChild().(*ast.Text).Segment.Start:node.LastChild().(*ast.Text).Segment.Stop]
			p.spans = append(p.spans, strings.NewReplacer("\n", " ", `\|`, "|").Replace(string(span)))
		case *extended.TableRow:
			if first := lines(node.FirstChild()); strings.HasPrefix(first, "`-") {
				p.options += first + "\n"
			}
		case *ast.CodeBlock:
			if heading == "Synopsis" {
				p.options += lines(node)
			} else {
				err = p.addExamples(lines(node))
			}
		case *ast.FencedCodeBlock:
			switch string(node.Language(source)) {
			case "", "sh", "bash", "shell", "console":
				err = p.addExamples(lines(node))
			}
		}
		return ast.WalkContinue, err
	})
}

func (p *page) addExamples(block string) error {
	if strings.HasPrefix(block, "$ ") {
		for line := range strings.Lines(block) {
			if command, typed := strings.CutPrefix(strings.TrimSpace(line), "$ "); typed {
				p.examples = append(p.examples, &example{text: command})
			} else {
				last := p.examples[len(p.examples)-1]
				last.shown = append(last.shown, command)
			}
		}
		return nil
	}
	file, err := parseShell(block)
	if err != nil {
		return err
	}
	starts := map[int]bool{}
	for _, statement := range file.Stmts {
		starts[int(statement.Pos().Line())] = true
	}
	var last *example
	for i, line := range strings.Split(block, "\n") {
		if starts[i+1] {
			last = &example{text: line}
			p.examples = append(p.examples, last)
		} else if last != nil {
			last.text += "\n" + line
		}
	}
	return nil
}

func parseShell(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}
