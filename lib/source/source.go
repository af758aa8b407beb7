// Package source reads a SOURCE: a path, an http(s) URL, a data URI, or - for stdin.
package source

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Content is what a SOURCE holds.
type Content struct {
	// Name is the path, or a URL's host and path: its query may hold a signature.
	Name string
	Data []byte
	// URL is where a download ended, after redirects.
	URL *url.URL
	// Type is the media type that a server or a data URI has declared, with any charset.
	Type string
	// Status and Header are those of a download's last response.
	Status int
	Header http.Header
}

func hasScheme(source, scheme string) bool {
	return len(source) > len(scheme) && strings.EqualFold(source[:len(scheme)+1], scheme+":")
}

// IsWeb reports whether a source is an http(s) URL.
func IsWeb(source string) bool { return hasScheme(source, "http") || hasScheme(source, "https") }

// IsURL reports whether a source is that, or a data URI.
func IsURL(source string) bool { return IsWeb(source) || hasScheme(source, "data") }

// Read returns the content of any SOURCE, up to the limit of an attachment.
func Read(ctx context.Context, source string, offline bool) (Content, error) {
	switch {
	case source == "-":
		return stdin(ctx)
	case IsWeb(source):
		web, err := NewWeb(offline)
		if err != nil {
			return Content{}, err
		}
		return web.Get(ctx, source)
	case IsURL(source):
		return decodeDataURI(source)
	}
	return File(source)
}

func stdin(ctx context.Context) (Content, error) {
	var data []byte
	if err := input.Cancellable(ctx, func() (err error) {
		data, err = readAll("stdin", os.Stdin, 0, wire.MaxAttachment)
		return err
	}); err != nil {
		return Content{}, err
	}
	return Content{Name: "stdin", Data: data}, nil
}

// File returns the content at a path, whatever that looks like.
func File(path string) (Content, error) {
	file, err := os.Open(path)
	if err != nil {
		return Content{}, exit.Errorf(exit.Usage, "%w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Content{}, err
	}
	data, err := readAll(path, file, info.Size(), wire.MaxAttachment)
	if err != nil {
		return Content{}, exit.Errorf(exit.Usage, "%w", err)
	}
	return Content{Name: path, Data: data}, nil
}

// readAll refuses at once if the announced size is over the limit.
func readAll(name string, r io.Reader, announced, limit int64) ([]byte, error) {
	if data, err := wire.ReadAll(r, announced, limit); !errors.Is(err, wire.ErrTooLarge) {
		return data, err
	}
	return nil, exit.Errorf(exit.Usage, "%s is larger than the limit of %d MB; use a part of it", name, limit>>20)
}

func decodeDataURI(uri string) (Content, error) {
	head, payload, _ := strings.Cut(uri[len("data:"):], ",")
	payload, err := url.PathUnescape(payload)
	content := Content{Name: "the data URI", Data: []byte(payload)}
	var encoded bool
	if content.Type, encoded = strings.CutSuffix(strings.ToLower(head), ";base64"); err == nil && encoded {
		// Browsers need no padding, and pass over spaces.
		content.Data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(payload), ""), "="))
	}
	if err != nil {
		return Content{}, exit.Errorf(exit.Usage, "a data URI is damaged: %w", err)
	}
	return content, nil
}
