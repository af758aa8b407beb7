package main

import (
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/source"
	"kumi/lib/webtext"
)

// typeOf returns the declared media type and charset, or the type that the content has if none is declared.
func typeOf(content source.Content) (mediaType, charset string) {
	mediaType, parameters, _ := mime.ParseMediaType(content.Type)
	if mediaType == "" {
		mediaType, _, _ = strings.Cut(http.DetectContentType(content.Data), ";")
	}
	return mediaType, parameters["charset"]
}

func isPage(content source.Content) bool {
	mediaType, _ := typeOf(content)
	return mediaType == "text/html" || mediaType == "application/xhtml+xml"
}

// isFinished reports whether content is declared as text that no conversion would improve.
func isFinished(content source.Content) bool {
	mediaType, _ := typeOf(content)
	return strings.HasSuffix(mediaType, "json") && !strings.Contains(mediaType, "ipynb") || strings.HasSuffix(mediaType, "yaml") || strings.HasSuffix(mediaType, "javascript") ||
		strings.HasPrefix(mediaType, "text/") && !slices.Contains([]string{"text/html", "text/csv", "text/tab-separated-values", "text/xml"}, mediaType)
}

// decode returns content in UTF-8, unless it is binary, whatever the server calls it.
func decode(content source.Content) (text []byte, doubt string, isText bool) {
	mediaType, charset := typeOf(content)
	seen := http.DetectContentType(content.Data)
	if seen == "application/pdf" || !strings.HasPrefix(seen, "text/") && !utf8.Valid(content.Data) && !strings.HasPrefix(strings.ToLower(charset), "utf-16") {
		return nil, "", false
	}
	text, doubt = webtext.Decode(content.Data, charset, strings.HasSuffix(mediaType, "html") || strings.HasSuffix(mediaType, "xml"))
	return text, doubt, bytes.IndexByte(text, 0) < 0
}

func (j *job) convert(ctx context.Context, content source.Content, p *page) error {
	if j.exact {
		p.text = content.Data
		return nil
	}
	if j.raw || isFinished(content) && !j.links && j.selector == "" {
		text, doubt, isText := decode(content)
		if isText {
			if p.text, p.Format = text, "text"; doubt != "" {
				p.notes = append(p.notes, p.name+" "+doubt)
			}
			return nil
		} else if j.raw {
			return fmt.Errorf("%s is not text; leave out --raw to read a document, or save it alone with fetch --raw URL > FILE", p.name)
		}
	}
	return j.runDoc(ctx, content, p)
}

func (j *job) runDoc(ctx context.Context, content source.Content, p *page) error {
	// No link takes over a page's query, and its user is not to be handed on.
	base := url.URL{Scheme: content.URL.Scheme, Host: content.URL.Host, Path: content.URL.Path, RawPath: content.URL.RawPath}
	args := []string{"--name=" + p.name, "--base=" + base.String()}
	if mediaType, _, _ := strings.Cut(content.Type, ";"); strings.Contains(mediaType, "/") { // doc refuses what is no type
		args = append(args, "--type="+content.Type)
	}
	if j.selector != "" {
		args = append(args, "--select="+j.selector)
	}
	if j.links {
		args = append(args, "--links")
	} else {
		args = append(args, "--main")
	}
	var notes strings.Builder
	var result struct {
		Text   string `json:"text"`
		Format string `json:"format"`
		Title  string `json:"title"`
		Kind   string `json:"kind"`
	}
	err := sibling.Call{Stdin: bytes.NewReader(content.Data), Stderr: &notes}.Ask(ctx, &result, "doc", append(args, "-")...)
	p.text, p.Format, p.Title, p.Kind = []byte(result.Text), result.Format, result.Title, result.Kind
	for line := range strings.Lines(notes.String()) {
		if note := strings.TrimPrefix(strings.TrimSpace(line), "doc: "); err == nil || !strings.Contains(err.Error(), note) {
			p.notes = append(p.notes, note)
		}
	}
	if j.render && p.Kind == "scripted" {
		return exit.Errorf(exit.Failed, "%s shows no content even in a browser; look at it with browse open", p.name)
	}
	return err
}
