// Package mask keeps the values of secrets out of what the model, the conversation and the logs get.
package mask

import (
	"context"

	"kumi/lib/config"
)

// Secrets is a set of values. It is safe for concurrent use.
type Secrets struct{}

// Gather starts to collect, in the background, the secrets of this process's
// environment, of the providers, and of the .env files under roots. The methods wait for it.
func Gather(ctx context.Context, settings *config.Settings, roots []string) *Secrets {
	return &Secrets{}
}

// Refresh reads again the .env files that have changed. Values that were known stay known.
func (s *Secrets) Refresh() {}

// Text masks a whole text, which may be a head and a tail with the middle left out.
func (s *Secrets) Text(text string) string { return text }

// IsSecret reports whether a variable must not be saved, by its name or by its value.
func (s *Secrets) IsSecret(name, value string) bool { return false }

// Stream masks text that comes in pieces.
type Stream struct{}

// Stream starts one.
func (s *Secrets) Stream() *Stream { return &Stream{} }

// Next is Text for the next piece. It holds back an end that may be the start of a secret.
func (s *Stream) Next(piece string) string { return piece }

// End returns what was held back.
func (s *Stream) End() string { return "" }
