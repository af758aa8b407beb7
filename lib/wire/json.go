// Package wire holds the types that kumi's programs send each other as JSON Lines.
//
// The types are the bodies of lines: package rpc adds "type" and "id". They are
// coded with json/v2, which can pass a value on without decoding it; a long
// history would otherwise be unescaped and escaped again at every hop.
package wire

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Limits on what is sent.
const (
	MaxPrompt     = 64 << 20
	MaxEvent      = 16 << 20
	MaxAttachment = 200 << 20
)

// JSON is an encoded value.
type JSON = jsontext.Value

// Text from commands and models is not always valid, and must still get through.
var options = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

// Encode returns value as one line of JSON, with the keys of maps in order.
func Encode(value any) (JSON, error) { return json.Marshal(value, options) }

// Decode reads JSON into value, and ignores fields that value lacks.
func Decode(encoded []byte, value any) error { return json.Unmarshal(encoded, value, options) }

// AppendString appends text as a JSON string.
func AppendString[T ~string | ~[]byte](encoded []byte, text T) []byte {
	encoded, _ = jsontext.AppendQuote(encoded, text) // the only error is invalid UTF-8, which it replaces
	return encoded
}

// String returns text as a JSON string.
func String(text string) JSON { return AppendString(nil, text) }
