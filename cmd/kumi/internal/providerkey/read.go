package providerkey

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/keys"
	"kumi/lib/term"
)

// maxInput is several times the longest keys, Bedrock's short-term ones.
const maxInput = 16 << 10

// Read asks for the provider's key if stdin is a terminal, and else reads it from stdin.
func Read(ctx context.Context, provider config.Provider) (string, error) {
	given, err := readInput(ctx, provider.Name)
	if errors.Is(err, term.ErrNobody) {
		return "", exit.Errorf(exit.Usage, "%w; give the key on stdin", err)
	}
	if err != nil {
		return "", err
	}
	text, err := input.Decode("the key", given)
	key, fault := strings.TrimSpace(text), ""
	switch {
	case len(given) > maxInput:
		fault = "the input is longer than the limit of 16 KB"
	case err != nil:
		fault = "the input is not text"
	case key == "":
		fault = "the input is empty"
	case strings.ContainsAny(key, "\r\n"):
		fault = "the input has more than one line"
	case provider.KeyEnv != "" && strings.Contains(key, provider.KeyEnv+"="):
		fault = "the input holds the variable's name"
	case !keys.Printable(key) || strings.ContainsAny(key, ` "'`):
		fault = "the input holds a space, a quote or another character that no key has"
	default:
		return key, nil
	}
	return "", exit.Errorf(exit.Usage, "%s, so nothing was saved; give the key alone", fault)
}

func readInput(ctx context.Context, name string) ([]byte, error) {
	if term.Is(os.Stdin) {
		typed, err := term.AskSecret(ctx, "Key for "+name+" (not shown): ")
		return []byte(typed), err
	}
	var piped []byte
	if err := input.Cancellable(ctx, func() (err error) {
		piped, err = io.ReadAll(io.LimitReader(os.Stdin, maxInput+1))
		return err
	}); err != nil {
		return nil, err
	}
	return piped, nil
}
