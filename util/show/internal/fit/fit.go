// Package fit keeps an attachment within what the strictest provider takes.
//
// An attachment is sent again with every later request, perhaps to another
// provider, so one that is refused would end the whole conversation.
package fit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"kumi/lib/attach"
	"kumi/lib/wire"
)

// Attachment checks a loaded file, converts it if need be, and describes the result.
// An error's text follows the file's name.
func Attachment(file *wire.Attachment) (string, error) {
	switch family, _, _ := strings.Cut(file.MIME, "/"); {
	case file.MIME == "application/pdf":
		return checkPDF(file.Data)
	case family == "image":
		return fitImage(file)
	case family == "video":
		return "", errors.New("is a video; show a frame of it, as from ffmpeg -ss SECONDS -i FILE -frames:v 1 frame.png")
	case file.MIME != attach.Text:
		return "", fmt.Errorf("is %s, not an image or PDF; turn it into one, or into text for cat", file.MIME)
	case bytes.Contains(file.Data[:min(len(file.Data), 1<<10)], []byte("<svg")):
		return "", errors.New("is SVG; read it with cat, or draw it with rsvg-convert FILE | show -")
	default:
		return "", errors.New("is text, not an image or PDF; read it with cat")
	}
}
