package providerkey

import (
	"context"
	"strings"

	"kumi/lib/keys"
)

// Status says where a provider's key comes from.
type Status struct {
	Provider string      `json:"provider"`
	Source   keys.Origin `json:"source"`
	// Variable is set if the key comes from that variable, in the environment or ./.env.
	Variable string `json:"variable,omitzero"`
	// Unused lists the stores that hold a key which Source overrides.
	Unused []keys.Origin `json:"unused,omitzero"`
	Error  string        `json:"error,omitzero"`
}

// Status also tries a stored key that is in use, and returns what keeps it from being read.
func (e *Entry) Status(ctx context.Context) (status Status, fault error) {
	status = Status{Provider: e.Provider.Name, Source: keys.Locate(e.Provider)}
	switch status.Source {
	case keys.Variable, keys.DotEnv:
		status.Variable = e.Provider.KeyEnv
	case keys.File, keys.Keyring:
		if _, fault = e.Get(ctx); fault != nil {
			status.Error = fault.Error()
		}
	}
	if status.Source != keys.File && e.Secret.Listed(keys.FileSuffix) {
		status.Unused = append(status.Unused, keys.File)
	}
	if status.Source != keys.Keyring && e.Secret.Listed(keys.KeyringSuffix) {
		status.Unused = append(status.Unused, keys.Keyring)
	}
	return status, fault
}

// String returns a row for a tabwriter.
func (s Status) String() string {
	words := []string{s.Provider + "\t" + string(s.Source)}
	if s.Variable != "" {
		words = append(words, s.Variable)
	}
	if s.Error != "" {
		words = append(words, "(cannot be read)")
	}
	for _, store := range s.Unused {
		words = append(words, "(overrides a key in the "+string(store)+")")
	}
	return strings.Join(words, " ")
}
