package explorer

import (
	"context"
	"io"
	"mime"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"kumi/lib/convert"
	"kumi/lib/fence"
	"kumi/lib/input"
	"kumi/lib/wire"
)

const (
	// mostText is how much of a text is shown, and mostDocument the size of the largest file that is given to doc.
	mostText     = 512 << 10
	mostDocument = 20 << 20
	onlyStart    = "Only the start of the text is shown."
	// inert is the policy of all that comes from a file: an origin of its own, no script, and no request.
	inert = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; media-src data: 'self'; form-action 'none'; frame-ancestors 'self'"
)

// Preview says how to show a file.
type Preview struct {
	// Path is from the top of the workspace.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Modified is in milliseconds.
	Modified int64 `json:"modified"`
	// Media is image, audio, video or page, if a browser can show it.
	Media string `json:"media,omitzero"`
	// Source is the text as code, and Document what Markdown or a document says; both as HTML.
	Source   string `json:"source,omitzero"`
	Document string `json:"document,omitzero"`
	// Note says what is not shown.
	Note string `json:"note,omitzero"`
}

// mediaOf returns image, audio or video, and the type, for content that is one.
func mediaOf(start []byte) (family, kind string) {
	kind, _, _ = strings.Cut(mimetype.Detect(start).String(), ";")
	if family, _, _ = strings.Cut(kind, "/"); !slices.Contains([]string{"image", "audio", "video"}, family) {
		return "", ""
	}
	return family, kind
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// Preview has toHTML turn Markdown into what a page shows.
func (w Workspace) Preview(ctx context.Context, path string, toHTML func(context.Context, string) string) (preview Preview, _ error) {
	file, info, err := w.openFile(path)
	if err != nil {
		return preview, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, mostText))
	if err != nil {
		return preview, err
	}
	preview = Preview{Path: filepath.Clean(w.within(path)), Size: info.Size(), Modified: info.ModTime().UnixMilli()}
	family, kind := mediaOf(start)
	whole := info.Size() <= mostText
	if !whole {
		start = input.WholeRunes(start)
	}
	text, notText := input.Lines(filepath.Base(path), start)
	switch {
	case notText == nil && !convert.Applies(start):
		preview.Source = toHTML(ctx, strings.Replace(fence.Around(text), "\n", strings.ReplaceAll(strings.Join(strings.Fields(filepath.Base(path)), ""), "`", "")+"\n", 1))
		switch {
		case hasExtension(path, ".html", ".htm"):
			preview.Media = "page"
		case hasExtension(path, ".md", ".markdown"):
			preview.Document = toHTML(ctx, text)
		case kind == "image/svg+xml":
			preview.Media = family
		}
		if !whole {
			preview.Note = onlyStart
		}
	case family != "":
		preview.Media = family
	case !convert.Applies(start):
		preview.Note = wire.Cause(notText.Error())
	case info.Size() > mostDocument:
		preview.Note = "This file is too large to show."
	default:
		content, err := io.ReadAll(io.NewSectionReader(file, 0, info.Size()))
		if err != nil {
			return preview, err
		}
		text, preview.Note = readDocument(ctx, filepath.Base(path), content)
		preview.Document = toHTML(ctx, text)
	}
	return preview, nil
}

func readDocument(ctx context.Context, name string, content []byte) (markdown, note string) {
	read, err := convert.Read(ctx, name, content)
	switch {
	case err != nil:
		return "", wire.Cause(err.Error())
	case len(read.Text) > mostText:
		return string(input.WholeRunes([]byte(read.Text[:mostText]))), onlyStart
	case read.Gaps != nil:
		note = wire.Cause(read.Gaps.Error())
	}
	return read.Text, note
}

// Serve sends a file's bytes: media to be shown, and all else to be saved under name.
func (w Workspace) Serve(out http.ResponseWriter, r *http.Request, path, name string) error {
	file, info, err := w.openFile(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start := make([]byte, 4<<10)
	size, _ := file.ReadAt(start, 0) // ServeContent reports a file that cannot be read
	_, kind := mediaOf(start[:size])
	disposition := "inline"
	if kind == "" {
		kind, disposition = "application/octet-stream", "attachment"
	}
	out.Header().Set("Content-Security-Policy", inert)
	out.Header().Set("Content-Type", kind)
	out.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": filepath.Base(name)}))
	http.ServeContent(out, r, "", info.ModTime(), file)
	return nil
}
