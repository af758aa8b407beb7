package pdf

import (
	"slices"
	"strconv"
	"strings"

	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/pdf/content"
)

func write(out *markdown.Writer, pages []content.Page, outline []content.Bookmark) {
	findHeadings(pages, outline)
	w := writer{out, learnSpelling(pages)}
	for _, page := range pages {
		out.Mark("page " + strconv.Itoa(page.Number))
		for _, f := range flaws {
			if f.flaw == page.Flaw {
				out.Mark("not read: " + f.mark)
			}
		}
		for blocks := page.Blocks; len(blocks) > 0; {
			blocks = blocks[w.block(blocks):]
		}
		if page.HasLargePicture && page.Flaw == 0 {
			out.Mark("picture left out")
		}
	}
}

type writer struct {
	out *markdown.Writer
	*spelling
}

// block writes the first, or the list that it starts, and returns how many it took.
func (w writer) block(blocks []content.Block) int {
	switch block := blocks[0]; {
	case block.Kind == content.Item:
		return w.list(blocks)
	case block.Kind == content.Code:
		w.out.Code("", block.Text)
	case block.Kind == content.Comment:
		w.out.Block("> " + markdown.Comment(block.Label, markdown.Inline(block.Text)))
	case block.Kind == content.Table:
		for _, row := range block.Rows {
			for i, cell := range row {
				row[i] = w.text(cell, markdown.Inline)
			}
		}
		w.out.Table(block.Rows)
	case block.Level > 0:
		w.out.Heading(block.Level, w.text(block.Text, markdown.Inline))
	default:
		w.out.Block(w.text(block.Text, markdown.Escape))
	}
	return 1
}

func (w writer) list(blocks []content.Block) (count int) {
	var list strings.Builder
	// indents has that of the text of each open item.
	indents := []string{""}
	for ; count < len(blocks) && blocks[count].Kind == content.Item; count++ {
		item := blocks[count]
		marker, text := "- ", item.Text
		if _, err := strconv.Atoi(item.Label[:max(len(item.Label)-1, 0)]); err == nil {
			marker = item.Label + " "
		} else if item.Label != "" {
			text = item.Label + " " + text
		}
		indents = indents[:min(max(item.Level-blocks[0].Level, 0)+1, len(indents))]
		outer := indents[len(indents)-1]
		inner := outer + strings.Repeat(" ", len(marker))
		indents = append(indents, inner)
		list.WriteString(outer + marker + strings.ReplaceAll(w.text(text, markdown.Escape), "\n", "\n"+inner) + "\n")
	}
	w.out.Block(list.String())
	return count
}

// text returns that of a block or a cell as Markdown.
func (w writer) text(text string, escape func(string) string) string {
	pieces := strings.Split(w.unwrap(text), content.Link)
	text = withoutLeaders(pieces[0])
	if len(pieces) == 1 {
		return escape(text)
	}
	// The text is escaped whole, with marks for the links' brackets, since markup may reach across a link.
	var marked strings.Builder
	marked.WriteString(text)
	var brackets []string
	for _, piece := range pieces[1:] {
		url, label, _ := strings.Cut(piece, content.LinkText)
		if label = withoutLeaders(label); isWorthLinking(url, label) && !strings.HasSuffix(marked.String(), "!") && !strings.HasSuffix(marked.String(), `\`) {
			label, brackets = content.Link+label+content.Link, append(brackets, "[", "]("+markdown.Destination(url)+")")
		}
		marked.WriteString(label)
	}
	pieces = strings.Split(escape(marked.String()), content.Link)
	for i, bracket := range brackets {
		pieces[i] += bracket
	}
	return strings.Join(pieces, "")
}

// isWorthLinking is false for a script, and for a label that spells out its address.
func isWorthLinking(url, label string) bool {
	scheme, address, _ := strings.Cut(url, ":")
	return slices.Contains([]string{"http", "https", "ftp", "mailto"}, strings.ToLower(scheme)) &&
		!strings.Contains(label, strings.Trim(address, "/")) && !strings.ContainsAny(label, `[]\`)
}

// withoutLeaders shortens the rows of dots in a table of contents or a form.
func withoutLeaders(text string) string {
	const fewest = 6
	if !strings.Contains(text, ". . . .") && !strings.Contains(text, "......") {
		return text
	}
	var short strings.Builder
	for {
		at := strings.IndexByte(text, '.')
		if at < 0 {
			return short.String() + text
		}
		rest := strings.TrimLeft(text[at:], ". ")
		if dots := text[at : len(text)-len(rest)]; strings.Count(dots, ".") < fewest {
			short.WriteString(text[:at] + dots)
		} else {
			short.WriteString(strings.TrimRight(text[:at], " ") + " … ")
		}
		text = rest
	}
}
