// Package kept holds answers that were paid for: a cache for those who ask for
// one, and a journal from which an unfinished run resumes.
//
// Neither holds a prompt, only its hash. Neither waits for the disk, since an
// entry that is torn is recognised, and costs no more than one request.
package kept

import (
	"crypto/sha256"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/config"
	"kumi/lib/wire"
)

// Key stands for all that decides an answer.
type Key [sha256.Size]byte

// Scope returns the key of a provider and of what several requests share.
func Scope(provider config.Provider, shared ...any) Key {
	return Key{}.With([]any{provider.Name, provider.API, provider.BaseURL, provider.Region, provider.Project, provider.Headers, shared})
}

// With returns the key of value within k.
func (k Key) With(value any) Key {
	encoded, err := wire.Encode(value)
	if err != nil {
		panic(err) // all of it is about to be sent as JSON, and a wrong key would be a wrong answer
	}
	return sha256.Sum256(append(encoded, k[:]...))
}

// Request returns the key of a prepared request within k.
func (k Key) Request(request backend.Request) Key {
	// Neither changes a whole answer, and the limit comes and goes with the catalogue.
	request.AllowCut, request.MaxOutput = false, 0
	return k.With(request)
}
