package prompts

import _ "embed" // for go:embed

// Edit is the system prompt of edit.
//
//go:embed edit.md
var Edit string
