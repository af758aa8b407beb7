package html

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"kumi/util/doc/internal/document"
	"kumi/util/doc/internal/markdown"
)

func convert(t *testing.T, page string) string {
	t.Helper()
	var text strings.Builder
	out := markdown.NewWriter(&text)
	if err := Read(t.Context(), &document.Document{Name: "page", Data: []byte(page)}, out); err != nil {
		t.Fatalf("%v\n%.500s", err, page)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// shown returns the page that a reader of the Markdown sees.
func shown(t *testing.T, text string) *html.Node {
	t.Helper()
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe())).Convert([]byte(text), &page); err != nil {
		t.Fatal(err)
	}
	tree, err := html.Parse(strings.NewReader(page.String()))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func pick(random *rand.Rand, choices []string) string { return choices[random.IntN(len(choices))] }

func TestNoWordIsLostInAnyTangleOfTags(t *testing.T) {
	tags := strings.Fields("p div span b i a code pre ul ol li table tr td th caption blockquote h1 h3 dl dt dd sup del br hr details summary font button kbd")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var page strings.Builder
		words := 0
		for range 5 + random.IntN(40) {
			switch tag := pick(random, tags); random.IntN(4) {
			case 0:
				words++
				fmt.Fprintf(&page, "w%dw%s", words, pick(random, []string{"", " ", "\n"}))
			case 1:
				page.WriteString("</" + tag + ">")
			default:
				if tag == "button" && strings.Contains(page.String(), "<pre") { // which is one for copying the code
					continue
				}
				page.WriteString("<" + tag + pick(random, []string{"", " href=/x", " rowspan=2", " colspan=2"}) + ">")
			}
		}
		text := convert(t, page.String()+"end")
		seen := textOf(shown(t, text))
		for word := 1; word <= words; word++ {
			if !strings.Contains(seen, fmt.Sprintf("w%dw", word)) || strings.Contains(text, "\uf002") {
				t.Fatalf("word %d is lost\n%s\n%s", word, &page, text)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	pieces := []string{"a", "b_c", " ", "*", "**", "_", "`", "[", "]", "(", ")", "!", "&lt;", "&lt;i", "&gt;", "&amp;", "amp;", "#", "-", "1.", `\`, "|", "~~", "<span>", "</span>", "<!-- -->"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 4000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pick(random, pieces))
		}
		frame := pick(random, []string{"<p>%sz", "<p>y<br>%sz", "<p>y%s", "<ul><li>%sz", "<blockquote>%sz", "<h2>y%s</h2>", "<p><a href=/x>y%sz</a>", "<p>y%s<a href=/x>z</a>",
			"<p><a href=/x>y</a>%s", "<table><tr><th>y<th>%sz</table>", "<pre>y\n%s</pre>", "<ul><li><blockquote><pre>y\n%s</pre>"})
		page := fmt.Sprintf(frame, &text)
		tree, _ := html.Parse(strings.NewReader(page))
		converted := convert(t, page)
		if got, want := markdown.OneLine(textOf(shown(t, converted))), markdown.OneLine(textOf(tree)); got != want {
			t.Fatalf("%s\n%s\nshows %q, want %q", page, converted, got, want)
		}
	}
}

func TestDeepNestingKeepsEveryLine(t *testing.T) {
	for _, open := range []string{"<div>", "<div><font color=red>", "<blockquote>", "<ul><li>", "<table><tr><td>", "<p><font id=%d>"} {
		var page strings.Builder
		for i := range 3000 {
			page.WriteString(strings.ReplaceAll(open, "%d", fmt.Sprint(i)) + "line ")
		}
		if text := convert(t, page.String()); strings.Count(text, "line") != 3000 || len(text) > 200_000 {
			t.Errorf("%s: %d lines in %d bytes", open, strings.Count(text, "line"), len(text))
		}
	}
}
