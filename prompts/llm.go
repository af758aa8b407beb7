package prompts

import "embed"

// Schema tells a model of the JSON Schema that follows it.
//
//go:embed schema.md
var Schema string

// Templates holds templates/NAME.md for each template of llm -t.
//
//go:embed templates
var Templates embed.FS
