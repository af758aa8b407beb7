package prompts

import _ "embed" // for go:embed

// Compact asks for the summary of a conversation. It has {{summary}}, {{messages}} and {{words}} to fill in.
//
//go:embed compact.md
var Compact string
