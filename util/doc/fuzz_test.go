package main

import (
	"strings"
	"testing"
	"unicode/utf8"

	"kumi/util/doc/internal/csv"
	"kumi/util/doc/internal/document"
	"kumi/util/doc/internal/html"
	"kumi/util/doc/internal/json"
	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/notebook"
	"kumi/util/doc/internal/xml"
)

// No reader of text panics, which convert would report as a damaged file, or writes what is not UTF-8.
func FuzzTextFormats(f *testing.F) {
	f.Add("<title>T</title><main><h1>a</h1><ol start=3><li><a href=b><code>c</code></a></ol><table><tr><td rowspan=2 colspan=2>d<tr><th>e</table><math><mfrac><mi>x<mn>2</math>")
	f.Add(`{"nbformat":4,"cells":[{"cell_type":"code","source":["a"],"outputs":[{"output_type":"stream","text":"b"}]}]}`)
	f.Add("a;b\r\n\"c\"\"\";d\r\n")
	f.Add(`<?xml version="1.0"?><rss><channel><item><title>a</title></item></channel></rss>`)
	f.Fuzz(func(t *testing.T, data string) {
		for i, read := range []document.Reader{html.Read, notebook.Read, json.Read, csv.Read, xml.Read} {
			var text strings.Builder
			out := markdown.NewWriter(&text)
			_ = read(t.Context(), &document.Document{Name: "f", Data: []byte(data), Page: document.WebPage{Main: len(data)%2 == 0}}, out)
			if _ = out.Flush(); !utf8.ValidString(text.String()) {
				t.Errorf("reader %d wrote %q", i, text.String())
			}
		}
	})
}
