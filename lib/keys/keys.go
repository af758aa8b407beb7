// Package keys finds a provider's key: in its variable, from its command, or in ./.env.
package keys

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"kumi/lib/config"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Key is a provider's key, and where it came from.
type Key struct{ Value, Source string }

// Find returns the provider's key, which is empty if it needs none and has none.
func Find(ctx context.Context, provider config.Provider) (key Key, err error) {
	key = Key{strings.TrimSpace(os.Getenv(provider.KeyEnv)), provider.KeyEnv}
	switch {
	case key.Value != "":
	case provider.KeyCommand != "":
		key, err = fromCommand(ctx, provider)
	case !provider.KeyOptional:
		key, err = fromDotEnv(provider)
	}
	if err == nil && strings.ContainsFunc(key.Value, func(r rune) bool { return r < ' ' || r > '~' }) {
		err = wire.Failf(wire.KindConfig, "the key from %s holds a character that no key has; copy it again", key.Source)
	}
	return key, err
}

func fromCommand(ctx context.Context, provider config.Provider) (Key, error) {
	key := Key{Source: "providers." + provider.Name + ".key_command"}
	command := exec.CommandContext(ctx, "/bin/sh", "-c", provider.KeyCommand)
	command.Stderr, command.WaitDelay = os.Stderr, time.Second
	output, err := command.Output()
	if ctx.Err() != nil {
		return key, context.Cause(ctx)
	}
	if command.ProcessState == nil || !command.ProcessState.Success() {
		return key, wire.Failf(wire.KindConfig, "%s failed (%v); run it by hand to see why", key.Source, err)
	}
	text, err := input.Decode(key.Source, output)
	// pass(1) and its like print notes below the secret.
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if key.Value = strings.TrimSpace(first); err != nil || key.Value == "" {
		return key, wire.Failf(wire.KindConfig, "%s printed no key; run it by hand to see why", key.Source)
	}
	return key, nil
}

func fromDotEnv(provider config.Provider) (Key, error) {
	key := Key{Source: provider.KeyEnv + " in ./.env"}
	remark := ""
	if info, err := os.Stat(".env"); err == nil && info.Mode().IsRegular() {
		text, readErr := input.File(".env")
		variables, parseErr := godotenv.Unmarshal(text)
		if readErr != nil || parseErr != nil {
			remark = " (./.env is not readable as NAME=VALUE lines)" // the parser's words would quote its secrets
		} else {
			key.Value = strings.TrimSpace(variables[provider.KeyEnv])
		}
	}
	if key.Value == "" {
		return key, wire.Failf(wire.KindConfig, "no key for %s%s; export %s, or run kumi config set providers.%[1]s.key_command COMMAND",
			provider.Name, remark, provider.KeyEnv)
	}
	term.Warn("using %s", key.Source)
	return key, nil
}
