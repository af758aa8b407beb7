// Package wire holds the types that kumi's programs send each other as JSON Lines.
//
// The types are the bodies of lines: package rpc adds "type" and "id". They are
// coded with json/v2, which can pass a value on without decoding it; a long
// history would otherwise be unescaped and escaped again at every hop.
package wire

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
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
func Decode(encoded []byte, value any) error {
	err := json.Unmarshal(encoded, value, options)
	// The library's own words are about Go's types.
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		if mismatch.JSONPointer == "" {
			return errors.New("it is not a JSON object")
		}
		return fmt.Errorf("%s has the wrong kind of value", mismatch.JSONPointer[1:])
	}
	if malformed, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("it is not JSON (%w)", malformed.Err)
	}
	return err
}

// AppendString appends text as a JSON string.
func AppendString[T ~string | ~[]byte](encoded []byte, text T) []byte {
	encoded, _ = jsontext.AppendQuote(encoded, text) // the only error is invalid UTF-8, which it replaces
	return encoded
}

// String returns text as a JSON string.
func String(text string) JSON { return AppendString(nil, text) }

// Unquoted returns the text of a JSON string.
func Unquoted(encoded JSON) string { return gjson.ParseBytes(encoded).Str }
