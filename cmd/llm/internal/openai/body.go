package openai

import (
	"encoding/base64"
	"maps"
	"slices"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/wire"
)

// ownPiece is the size from which content is sent from where it lies, not copied.
const ownPiece = 256 << 10

// body is a JSON document in pieces.
type body struct {
	pieces [][]byte
	tail   []byte
}

func (b *body) raw(text string)    { b.tail = append(b.tail, text...) }
func (b *body) string(text string) { b.tail = wire.AppendString(b.tail, text) }

func (b *body) value(encoded wire.JSON) {
	if len(encoded) < ownPiece {
		b.tail = append(b.tail, encoded...)
		return
	}
	b.pieces, b.tail = append(b.pieces, b.tail, encoded), nil
}

func (b *body) member(name string, encoded wire.JSON) {
	b.raw(",")
	b.string(name)
	b.raw(":")
	b.value(encoded)
}

// separate puts a comma before all but the first element of a list.
func (b *body) separate(index int) {
	if index > 0 {
		b.raw(",")
	}
}

// newBody opens a request's body with the model and the members that params holds.
func newBody(request backend.Request, params map[string]wire.JSON) *body {
	size := 2 << 10
	for _, message := range request.Messages {
		size += 256 + min(len(message.Content), ownPiece)
	}
	b := &body{tail: make([]byte, 0, size)}
	b.raw(`{"model":`)
	b.string(request.Model)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if params[name].Kind() != 'n' { // null takes a default away
			b.member(name, params[name])
		}
	}
	return b
}

// end closes the list of messages, which comes last, and the body.
func (b *body) end() [][]byte {
	b.raw("]}")
	return append(b.pieces, b.tail)
}

// function writes the members that describe a tool.
func (b *body) function(tool wire.ToolSpec) {
	b.raw(`"name":`)
	b.string(tool.Name)
	b.member("description", wire.String(tool.Description))
	if len(tool.Parameters) > 0 {
		b.member("parameters", tool.Parameters)
	}
}

// dataURL writes an attachment as a string.
func (b *body) dataURL(attachment wire.Attachment) {
	b.base64("data:"+attachment.MIME+";base64,", attachment.Data)
}

func (b *body) base64(prefix string, data []byte) {
	opened := wire.String(prefix)
	b.value(opened[:len(opened)-1])
	b.value(base64.StdEncoding.AppendEncode(nil, data))
	b.raw(`"`)
}

// keptWith returns the opaque block of a message.
func keptWith(message backend.Message) (kept opaque, err error) {
	if message.Opaque != nil {
		if err := wire.Decode(message.Opaque.Data, &kept); err != nil {
			return kept, wire.Failf(wire.KindOther, "a message's opaque block is damaged: %v; remove it", err)
		}
	}
	return kept, nil
}
