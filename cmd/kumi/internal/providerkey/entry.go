// Package providerkey keeps providers' keys in the store, and words its faults in terms of `kumi key`.
//
// No error here repeats a word that the user typed, since it may be a key in the wrong place.
package providerkey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"kumi/cmd/kumi/internal/secrets"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/keys"
)

// Entry is one provider's place in the store.
type Entry struct {
	Provider config.Provider
	Secret   keys.Secret
	store    *secrets.Store
}

// Open returns the entry of a provider.
func Open(name string) (*Entry, error) {
	entries, err := List(name)
	if err != nil {
		return nil, err
	}
	return entries[0], nil
}

// List returns the entries of the providers and services that are named, or else of all. A
// provider that has left the settings counts while it has a stored key.
func List(names ...string) ([]*Entry, error) {
	settings, err := config.Load()
	if err != nil {
		return nil, err
	}
	store, err := secrets.Open()
	if err != nil {
		return nil, err
	}
	stored, err := store.Names(keys.ProviderKind)
	if err != nil {
		return nil, err
	}
	var known []string
	var all, named []*Entry
	for _, holder := range settings.KeyHolders(stored...) {
		all, known = append(all, &Entry{holder, keys.Of(holder), store}), append(known, holder.Name)
	}
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(e *Entry) bool {
			return name == e.Provider.Name || e.Provider.Service != "" && name == e.Provider.Table()
		})
		if i < 0 {
			return nil, exit.Errorf(exit.Usage, "unknown provider; the nearest is %s, and kumi key list shows all", nearest(name, known))
		}
		named = append(named, all[i])
	}
	return named, nil
}

// byBrand holds what people call some providers.
var byBrand = map[string]string{"claude": "anthropic", "gemini": "google", "grok": "xai", "kimi": "moonshot", "aws": "bedrock"}

func nearest(name string, known []string) string {
	name, _, _ = strings.Cut(strings.TrimSuffix(strings.ToLower(name), "_api_key"), "/")
	name = cmp.Or(byBrand[name], name)
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
}

// Choose returns the store that the key will go to, given the user's word for it or "".
func (e *Entry) Choose(ctx context.Context, word string) (keys.Origin, error) {
	asked := keys.Origin(word)
	if asked != "" && asked != keys.Keyring && asked != keys.File {
		return "", exit.Errorf(exit.Usage, "unknown store; write keyring or file")
	}
	store, err := e.store.Choose(ctx, e.Secret, asked)
	return store, e.explain(err, "cannot store")
}

// Set stores the key.
func (e *Entry) Set(ctx context.Context, key string, store keys.Origin) error {
	return e.explain(e.store.Set(ctx, e.Secret, key, store), "cannot store")
}

// Get returns the stored key.
func (e *Entry) Get(ctx context.Context) (string, error) {
	key, err := e.store.Get(ctx, e.Secret)
	return key, e.explain(err, "cannot read")
}

// Unreadable words the error of reading a provider's key for another of kumi's programs, which has read the settings already.
func Unreadable(secret keys.Secret, err error) error {
	kind, name, _ := secret.Split()
	if kind == keys.ServiceKind {
		name = config.ServicePrefix + name
	}
	return (&Entry{Provider: config.Provider{Name: name}, Secret: secret}).explain(err, "cannot read")
}

// Remove takes the key out of every store, and returns those that it was taken from.
func (e *Entry) Remove(ctx context.Context) ([]keys.Origin, error) {
	stores, err := e.store.Remove(ctx, e.Secret)
	if fault, ok := errors.AsType[*secrets.KeyringError](err); ok {
		err = exit.Errorf(exit.Config, "cannot remove the key for %s from the keyring: %v and run this again, or, if that keyring is gone for good, delete %s",
			e.Provider.Name, fault, e.store.KeyringNote(e.Secret))
	} else if err == nil && len(stores) == 0 {
		err = fmt.Errorf("no key for %s is stored; kumi key list %[1]s says where it gets one", e.Provider.Name)
	}
	return stores, err
}

func (e *Entry) explain(err error, failed string) error {
	name := e.Provider.Name
	_, fromKeyring := errors.AsType[*secrets.KeyringError](err)
	switch {
	case fromKeyring:
		return exit.Errorf(exit.Config, "%s the key for %s: %w, or run kumi key set --store file %[2]s", failed, name, err)
	case errors.Is(err, secrets.ErrDamaged):
		return exit.Errorf(exit.Config, "%w; restore it, or run kumi key rm %s and set the key again", err, name)
	case errors.Is(err, secrets.ErrNotStored) && e.Secret.Store() == keys.Keyring:
		return exit.Errorf(exit.Config, "the key for %s is no longer in the keyring; run kumi key set %[1]s, or kumi key rm %[1]s", name)
	case errors.Is(err, secrets.ErrNotStored):
		return exit.Errorf(exit.Config, "no key for %s is stored; run kumi key set %[1]s", name)
	default:
		return err
	}
}
