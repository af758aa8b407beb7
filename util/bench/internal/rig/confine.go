package rig

import (
	"context"
	"net/url"
	"os"
	"slices"
	"syscall"
)

// Confine runs a command in kumi's sandbox, where it can write only to the scratch home and reach only
// the provider, and returns all that it printed.
func (r *Rig) Confine(ctx context.Context, argv []string) ([]byte, error) {
	provider, err := url.Parse(r.Provider.BaseURL)
	if err != nil {
		return nil, err
	}
	sandbox := Kumi("sandbox", "--workspace", r.home, "--allow-port", provider.Port())
	if _, err := os.Stat(r.folders.Peers); err == nil {
		sandbox = sandbox.With("--read", r.folders.Peers)
	}
	cmd, err := r.Command(ctx, sandbox.With(slices.Concat([]string{"--", "env", "-i"}, r.env, argv)...))
	if err != nil {
		return nil, err
	}
	// The sandbox needs the user's own environment, to hide their credentials and open the runtimes of the peers.
	// What it would keep for a workspace is thrown away.
	kept, err := os.MkdirTemp("", "kumi-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(kept)
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+kept, "XDG_STATE_HOME="+kept)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it cleans up
	return cmd.CombinedOutput()
}
