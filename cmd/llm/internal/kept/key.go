// Package kept holds answers that were paid for: a cache for those who ask for
// one, and a journal from which an unfinished run resumes.
//
// Neither holds a prompt, only its hash. Neither waits for the disk, since an
// entry that is torn is recognised, and costs no more than one request.
package kept

import (
	"crypto/sha256"
	"slices"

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

// Digests holds the hashes of attachments that many requests share, by where their bytes are.
type Digests map[*byte]Key

// Add hashes data, which is not empty and will not change.
func (d Digests) Add(data []byte) { d[&data[0]] = sha256.Sum256(data) }

// Request returns the key of a prepared request within k.
func (k Key) Request(request backend.Request, known Digests) Key {
	// None of these changes a whole answer, and the limit comes and goes with the catalogue.
	request.AllowCut, request.MaxOutput, request.Repeats = false, 0, ""
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		attachments := slices.Clone(request.Messages[i].Attachments)
		for j, attachment := range attachments {
			digest, found := known[&attachment.Data[0]]
			if !found {
				digest = sha256.Sum256(attachment.Data)
			}
			attachments[j].Data = digest[:]
		}
		request.Messages[i].Attachments = attachments
	}
	return k.With(request)
}
