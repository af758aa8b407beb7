package route

import (
	"kumi/lib/keys"
	"kumi/lib/wire"
)

// Explain returns err in the provider's name, with its secrets hidden: some
// providers quote a wrong key back.
func (r *Route) Explain(err error) *wire.Failure {
	failure := wire.AsFailure(err)
	if failure.Kind == wire.KindCancelled {
		return failure
	}
	failure.Text = r.Provider.Name + ": " + r.Provider.Mask(failure.Text, r.Key.Value)
	if failure.Kind == wire.KindAuth && r.Key.Value != "" {
		failure.Text += "; check the key in " + r.Key.Source + ", and what it may use"
	} else if failure.Kind == wire.KindAuth && !r.Provider.HasCloudCredentials() { // for which the driver has advice
		failure.Text += "; no key was sent: " + keys.Advice(r.Provider)
	}
	return failure
}
