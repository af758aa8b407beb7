package openai

import (
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// joinDetails puts OpenRouter's reasoning blocks back together. A block's text
// streams in pieces with one type and index, and its signature, which comes
// last, covers the whole text.
func joinDetails(pieces []wire.JSON) []wire.JSON {
	var blocks []wire.JSON
	for len(pieces) > 0 {
		first := gjson.ParseBytes(pieces[0])
		kind, index := first.Get("type").Str, first.Get("index").Raw
		field, streamed := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
		run := 1
		for streamed && run < len(pieces) && gjson.GetBytes(pieces[run], "type").Str == kind && gjson.GetBytes(pieces[run], "index").Raw == index {
			run++
		}
		blocks, pieces = append(blocks, joinBlock(pieces[:run], field)), pieces[run:]
	}
	return blocks
}

func joinBlock(pieces []wire.JSON, field string) wire.JSON {
	if len(pieces) == 1 {
		return pieces[0]
	}
	members := map[string]wire.JSON{}
	var text strings.Builder
	for _, piece := range pieces {
		for key, value := range gjson.ParseBytes(piece).ForEach {
			if key.Str == field {
				text.WriteString(value.Str)
			} else if value.String() != "" {
				members[key.Str] = wire.JSON(value.Raw)
			}
		}
	}
	members[field] = wire.String(text.String())
	block, _ := wire.Encode(members) // every member came from valid JSON
	return block
}
