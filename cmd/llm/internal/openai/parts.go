package openai

import (
	"encoding/base64"
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

var audioFormats = map[string]string{"audio/wave": "wav", "audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3"}

// parts writes the content of a message that has attachments.
func (b *body) parts(message backend.Message) error {
	b.raw(`,"content":[`)
	for i, attachment := range message.Attachments {
		b.separate(i)
		if err := b.part(attachment); err != nil {
			return err
		}
	}
	if string(message.Content) != `""` {
		b.raw(`,{"type":"text"`)
		b.member("text", message.Content)
		b.raw("}")
	}
	b.raw("]")
	return nil
}

func (b *body) part(attachment wire.Attachment) error {
	kind, _, _ := strings.Cut(attachment.MIME, ";")
	switch {
	case attachment.URL != "":
		b.raw(`{"type":"image_url","image_url":{"url":`)
		b.string(attachment.URL)
	case strings.HasPrefix(kind, "image/"):
		b.raw(`{"type":"image_url","image_url":{"url":`)
		b.base64("data:"+kind+";base64,", attachment.Data)
	case kind == "application/pdf":
		b.raw(`{"type":"file","file":{"filename":"attachment.pdf","file_data":`)
		b.base64("data:"+kind+";base64,", attachment.Data)
	case audioFormats[kind] != "":
		b.raw(`{"type":"input_audio","input_audio":{"format":"` + audioFormats[kind] + `","data":`)
		b.base64("", attachment.Data)
	default:
		text, err := input.Decode("the attachment", attachment.Data)
		if err != nil {
			return exit.Errorf(exit.Usage, "cannot attach %s; attach an image, a PDF, WAV or MP3 audio, or text in UTF-8", kind)
		}
		b.raw(`{"type":"text"`)
		b.member("text", wire.String(text))
		b.raw("}")
		return nil
	}
	b.raw("}}")
	return nil
}

func (b *body) base64(prefix string, data []byte) {
	opened := wire.String(prefix)
	b.value(opened[:len(opened)-1])
	b.value(base64.StdEncoding.AppendEncode(nil, data))
	b.raw(`"`)
}
