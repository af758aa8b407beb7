// Package mask keeps the values of secrets out of what the model, the conversation and the logs get.
//
// It guards against accidents, such as a program that prints its settings. A
// command that can read a secret can also disguise it: against that there is the sandbox.
package mask

import (
	"context"
	"slices"
	"sync"

	"kumi/lib/config"
	"kumi/lib/secret"
)

// Secrets is a set of values. It is safe for concurrent use.
type Secrets struct {
	// gathered is closed once the first search has ended.
	gathered     chan struct{}
	keyVariables []string

	mutex sync.Mutex
	known collection
	// stamps holds the .env files, and the folders that are watched for new ones, which end in a slash.
	stamps map[string]stamp
	// rests are what is missing of the forms that texts ended within, and may start a later text.
	// Output that is both previewed and returned leaves each twice, and takes each twice.
	rests []form
}

// Gather starts to collect, in the background, the secrets of this process's
// environment, of the providers, and of the .env files under roots. The methods wait for it.
func Gather(ctx context.Context, settings *config.Settings, roots []string) *Secrets {
	s := &Secrets{gathered: make(chan struct{}), keyVariables: settings.KeyVariables(), stamps: map[string]stamp{}}
	go func() {
		defer close(s.gathered)
		s.gather(ctx, settings, roots)
		s.index()
	}()
	return s
}

// Refresh reads again the .env files that have changed. Values that were known stay known.
func (s *Secrets) Refresh() {
	<-s.gathered
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for path := range s.stamps {
		s.look(path)
	}
}

func (s *Secrets) index() *index {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.known.indexed()
}

// Text masks a whole text, which may be a head and a tail with the middle left out.
func (s *Secrets) Text(text string) string {
	stream := s.Stream()
	return stream.next(text) + stream.End()
}

// IsSecret reports whether a variable must not be saved, by its name or by its value.
func (s *Secrets) IsSecret(name, value string) bool {
	if slices.Contains(s.keyVariables, name) || secret.IsVariable(name, value) {
		return true
	}
	<-s.gathered
	return len(s.index().whole(nil, value)) > 0
}

// Stream starts one.
func (s *Secrets) Stream() *Stream { return &Stream{secrets: s} }
