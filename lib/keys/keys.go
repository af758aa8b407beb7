// Package keys finds the key of a provider or service: in its variable, from its
// command, in the key store, or in ./.env.
//
// The store is kumi's. This package only sees from its folder whether a key is
// there, and then asks kumi: linking age and D-Bus would slow every call of llm.
package keys

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"kumi/lib/config"
	"kumi/lib/input"
	"kumi/lib/process"
	"kumi/lib/wire"
)

// Key is a provider's key, and where it came from.
type Key struct{ Value, Source string }

// Origin is a kind of place that holds keys.
type Origin string

// The origins, strongest first.
const (
	Variable Origin = "variable"
	Command  Origin = "command"
	File     Origin = "file"
	Keyring  Origin = "keyring"
	DotEnv   Origin = ".env"
	None     Origin = "none"
)

// Has reports whether the provider's variable, a key_command or the store has a key.
// It runs and decrypts nothing, and ignores ./.env, which never chooses a provider.
func Has(provider config.Provider) bool { return usersOwn(provider) != None }

// Locate returns where Find would take the provider's key from.
func Locate(provider config.Provider) Origin {
	origin := usersOwn(provider)
	if origin == None {
		if value, _ := inDotEnv(provider); value != "" {
			return DotEnv
		}
	}
	return origin
}

func usersOwn(provider config.Provider) Origin {
	switch {
	case strings.TrimSpace(os.Getenv(provider.KeyEnv)) != "":
		return Variable
	case provider.KeyCommand != "":
		return Command
	default:
		return Of(provider).Store()
	}
}

// Source names the place where a provider's key of that origin is.
func Source(provider config.Provider, origin Origin) string {
	switch origin {
	case Variable:
		return provider.KeyEnv
	case Command:
		return provider.Table() + ".key_command"
	case DotEnv:
		return provider.KeyEnv + " in ./.env"
	case File:
		return "kumi's encrypted file"
	case Keyring:
		return "the system's keyring"
	default:
		return ""
	}
}

// Find returns the provider's key, which is empty if it needs none and has none.
func Find(ctx context.Context, provider config.Provider) (key Key, err error) {
	origin := usersOwn(provider)
	switch origin {
	case Variable:
		key.Value = strings.TrimSpace(os.Getenv(provider.KeyEnv))
	case Command:
		key.Value, err = fromCommand(ctx, provider)
	case File, Keyring:
		key.Value, err = Of(provider).Fetch(ctx)
	default:
		origin = DotEnv
		key.Value, err = fromDotEnv(provider)
	}
	key.Source = Source(provider, origin)
	if err == nil && !Printable(key.Value) {
		err = wire.Failf(wire.KindConfig, "the key from %s holds a character that no key has; copy it again", key.Source)
	}
	return key, err
}

// Printable reports whether key can stand in a header as it is.
func Printable(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
}

func fromCommand(ctx context.Context, provider config.Provider) (string, error) {
	source := Source(provider, Command)
	command := exec.CommandContext(ctx, "/bin/sh", "-c", provider.KeyCommand)
	command.Stderr, command.WaitDelay = os.Stderr, time.Second
	// It has no group of its own, since it may ask on the terminal. What sh has started would go on reading there.
	command.Cancel = func() error {
		for _, started := range process.Families(func(p process.Process) bool { return p.PID == command.Process.Pid }) {
			_ = syscall.Kill(started.PID, syscall.SIGTERM)
		}
		return nil
	}
	output, err := command.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if command.ProcessState == nil || !command.ProcessState.Success() {
		return "", wire.Failf(wire.KindConfig, "%s failed (%v); run it by hand to see why", source, err)
	}
	text, err := input.Decode(source, output)
	// pass(1) and its like print notes below the secret.
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if err != nil || first == "" {
		return "", wire.Failf(wire.KindConfig, "%s printed no key; run it by hand to see why", source)
	}
	return strings.TrimSpace(first), nil
}

// Advice says how to give the provider a key.
func Advice(provider config.Provider) string {
	advice := "run kumi key set " + provider.Name
	if provider.KeyEnv != "" {
		advice += ", or export " + provider.KeyEnv
	}
	return advice
}
