// Package attach reads the files that go with a message.
package attach

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"
	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/input"
	"kumi/lib/version"
	"kumi/lib/wire"
)

// Text is the type of every attachment that is text.
const Text = "text/plain"

// downloadLimit bounds a server that accepts and then stalls.
const downloadLimit = 5 * time.Minute

// Flag returns -a.
func Flag() cli.Flag {
	return &cli.StringSliceFlag{Name: "attach", Aliases: []string{"a"}, Usage: "attach `SOURCE`: an image, PDF, audio or text file"}
}

// All loads the attachments that sources name.
func All(ctx context.Context, sources []string, offline bool) ([]wire.Attachment, error) {
	var attachments []wire.Attachment
	for _, source := range sources {
		attachment, err := Named(ctx, source)
		if err == nil {
			err = Load(ctx, &attachment, offline)
		}
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, attachment)
	}
	return attachments, nil
}

// Named returns the attachment that a SOURCE names: a path, an http(s) URL, a data URI, or - for stdin.
func Named(ctx context.Context, source string) (wire.Attachment, error) {
	scheme, _, _ := strings.Cut(strings.ToLower(source), ":")
	switch {
	case source == "-":
		var data []byte
		err := input.Cancellable(ctx, func() (err error) {
			data, err = readAll("stdin", os.Stdin, 0)
			return err
		})
		if err != nil {
			return wire.Attachment{}, err
		}
		return wire.Attachment{Data: data}, nil
	case scheme != source && (scheme == "http" || scheme == "https" || scheme == "data"):
		return wire.Attachment{URL: source}, nil
	default:
		return wire.Attachment{Path: source}, nil
	}
}

// Load leaves an attachment as data with a type, and refuses what no model
// takes. A URL is downloaded here, since only its content says what it is, and
// few providers would fetch it.
func Load(ctx context.Context, attachment *wire.Attachment, offline bool) (err error) {
	name := ""
	switch {
	case attachment.Path != "":
		name = attachment.Path
		attachment.Data, err = readFile(attachment.Path)
	case strings.HasPrefix(strings.ToLower(attachment.URL), "data:"):
		attachment.Data, err = decodeDataURI(attachment.URL)
	case attachment.URL != "":
		name, attachment.Data, err = download(ctx, attachment.URL, offline)
	}
	if err != nil {
		return err
	}
	if attachment.Path, attachment.URL = "", ""; attachment.Name == "" && name != "" {
		attachment.Name = path.Base(name)
	}
	return setType(attachment)
}

func setType(attachment *wire.Attachment) error {
	name := cmp.Or(attachment.Name, "an attachment")
	if len(attachment.Data) == 0 {
		return exit.Errorf(exit.Usage, "%s is empty; attach something with content", name)
	}
	kind, _, _ := strings.Cut(mimetype.Detect(attachment.Data).String(), ";")
	family, _, _ := strings.Cut(kind, "/")
	const pdf = "application/pdf"
	if kind == pdf && bytes.HasPrefix(attachment.Data, []byte("%PDF-")) { // which may well be all ASCII
		attachment.MIME = pdf
		return nil
	}
	err := checkText(name, attachment.Data)
	switch {
	case err == nil: // text goes first: a short signature, such as a bitmap's BM, also starts sentences
		attachment.MIME = Text
	case kind == pdf, family == "image", family == "audio", family == "video":
		attachment.MIME, err = kind, nil
	case family != "text":
		err = exit.Errorf(exit.Usage, "cannot attach %s, which is %s; attach an image, a PDF, audio or text", name, kind)
	}
	return err
}

// checkText looks at the start first, which rules most media out and spares a copy of the rest.
func checkText(name string, data []byte) error {
	_, err := input.Decode(name, input.WholeRunes(data[:min(len(data), 4<<10)]))
	if err == nil {
		_, err = input.Decode(name, data)
	}
	return err
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot attach: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := readAll(path, file, info.Size())
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot attach: %w", err)
	}
	return data, nil
}

// readAll refuses at once if the announced size is over the limit.
func readAll(name string, r io.Reader, announced int64) ([]byte, error) {
	if announced <= wire.MaxAttachment {
		data, err := io.ReadAll(io.LimitReader(r, wire.MaxAttachment+1))
		if err != nil || len(data) <= wire.MaxAttachment {
			return data, err
		}
	}
	return nil, exit.Errorf(exit.Usage, "%s is larger than the limit of %d MB; attach a part of it", name, wire.MaxAttachment>>20)
}

func decodeDataURI(uri string) ([]byte, error) {
	head, payload, _ := strings.Cut(uri, ",")
	payload, err := url.PathUnescape(payload)
	data := []byte(payload)
	if err == nil && strings.HasSuffix(strings.ToLower(head), ";base64") {
		data, err = base64.StdEncoding.DecodeString(payload)
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "a data URI is damaged: %w", err)
	}
	return data, nil
}

// download names the file without its query, which may hold a signature.
func download(ctx context.Context, address string, offline bool) (name string, data []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", nil, exit.Errorf(exit.Usage, "cannot attach %.80q, which is not a URL", address)
	}
	name = request.URL.Host + request.URL.Path
	request.Header.Set("User-Agent", "kumi/"+version.Number)
	response, err := httpapi.Public(offline, downloadLimit).Do(request)
	if err != nil {
		return "", nil, httpapi.NotDownloaded(ctx, name, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", nil, wire.Failf(wire.KindOther, "cannot download %s: HTTP %s; check the URL", name, response.Status)
	}
	if data, err = readAll(name, response.Body, response.ContentLength); err != nil && exit.Status(err) != exit.Usage {
		err = httpapi.NotDownloaded(ctx, name, err)
	}
	return name, data, err
}
