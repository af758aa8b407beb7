// Package claude holds what the two ways to Claude share: Anthropic's Messages
// API, and Bedrock's Converse, which spells the same blocks and rules differently.
//
// What a model takes is read from its name, since asking would cost each call a
// round trip. Where the name misleads, the API's refusal puts it right.
package claude

import (
	"strconv"
	"strings"
)

// Model is what a name says of a model. It is zero for any but Claude.
type Model struct {
	// version is 45 for 4.5.
	version int
	// line is opus, sonnet, haiku and so on.
	line string
}

// newest stands for the version of a name that has none.
const newest = 50

// Named reads names such as claude-3-5-haiku-latest and us.anthropic.claude-opus-4-1-20250805-v1:0.
func Named(name string) Model {
	_, rest, found := strings.Cut(strings.ToLower(name), "claude-")
	if !found {
		return Model{}
	}
	var m Model
	place := 10
	rest, _, _ = strings.Cut(rest, ":")
	for word := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune("-.@", r) }) {
		number, err := strconv.Atoi(word)
		switch {
		case err != nil && m.line == "":
			m.line = word
		case err == nil && len(word) == 1:
			m.version, place = m.version+number*place, place/10
		}
	}
	if m.version == 0 {
		m.version = newest
	}
	return m
}

// IsClaude reports whether the name was that of a Claude model.
func (m Model) IsClaude() bool { return m.version > 0 }

// CachesOnBedrock reports whether Bedrock takes cache points for the model.
func (m Model) CachesOnBedrock() bool { return m.version >= 37 || m == Model{35, "haiku"} }

func (m Model) before(version int) bool { return m.IsClaude() && m.version < version }

func (m Model) alwaysThinks() bool { return m.line == "fable" || m.line == "mythos" }

// maxOutput is the most that the model writes, or for an unknown one, what nearly all allow.
func (m Model) maxOutput() int {
	switch {
	case m.before(35):
		return 4096
	case m.version < 37:
		return 8192
	case m.version < 45 && m.line == "opus":
		return 32000
	case m.version < 46:
		return 64000
	default:
		return 128000
	}
}
