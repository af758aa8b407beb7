package request

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Attachment returns the attachment that a SOURCE names.
func Attachment(ctx context.Context, source string) (wire.Attachment, error) {
	switch {
	case source == "-":
		data, err := input.AttachmentStdin(ctx)
		return wire.Attachment{Data: data}, err
	case strings.HasPrefix(source, "http://"), strings.HasPrefix(source, "https://"), strings.HasPrefix(source, "data:"):
		return wire.Attachment{URL: source}, nil
	default:
		return wire.Attachment{Path: source}, nil
	}
}

// load leaves an attachment as data with a type, or as an http(s) URL for the provider to fetch.
func load(attachment *wire.Attachment) (err error) {
	if uri, isData := strings.CutPrefix(attachment.URL, "data:"); isData && attachment.Path == "" {
		if attachment.Data, err = decodeDataURI(uri); err != nil {
			return err
		}
		attachment.URL = ""
	}
	if err = input.Load(attachment); err == nil && attachment.URL == "" && attachment.MIME == "" {
		attachment.MIME = http.DetectContentType(attachment.Data)
	}
	return err
}

func decodeDataURI(uri string) ([]byte, error) {
	head, payload, _ := strings.Cut(uri, ",")
	payload, err := url.PathUnescape(payload)
	data := []byte(payload)
	if err == nil && strings.HasSuffix(head, ";base64") {
		data, err = base64.StdEncoding.DecodeString(payload)
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "a data URI is damaged: %w", err)
	}
	return data, nil
}
