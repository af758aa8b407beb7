package keys

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/joho/godotenv"

	"kumi/lib/config"
	"kumi/lib/files"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const maxDotEnv = 64 << 20

func fromDotEnv(provider config.Provider) (string, error) {
	value, unreadable := inDotEnv(provider)
	switch {
	case value != "":
		term.Warn("using %s", Source(provider, DotEnv))
	case !provider.KeyOptional && unreadable != nil:
		return "", wire.Failf(wire.KindConfig, "no key for %s (%v); %s", provider.Name, unreadable, Advice(provider))
	case !provider.KeyOptional:
		return "", wire.Failf(wire.KindConfig, "no key for %s; %s", provider.Name, Advice(provider))
	case unreadable != nil:
		term.Warn("going on with no key for %s: %v", provider.Name, unreadable)
	}
	return value, nil
}

func inDotEnv(provider config.Provider) (value string, unreadable error) {
	// A cloud has credentials of its own, which a cloned project's file must not displace.
	if provider.KeyEnv == "" || provider.HasCloudCredentials() {
		return "", nil
	}
	if info, _ := os.Stat(".env"); info == nil || !info.Mode().IsRegular() { // a folder of that name is often Python's
		return "", nil
	}
	var text string
	content, err := files.ReadPlain("./.env", maxDotEnv)
	if err == nil {
		text, err = input.Lines("./.env", content)
	}
	if provider.KeyOptional && !strings.Contains(text, provider.KeyEnv) { // then its faults are no concern of this call
		return "", nil
	}
	if err != nil {
		return "", err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n") + "\n"
	variables, err := godotenv.Unmarshal(text)
	if err != nil {
		return "", fmt.Errorf("./.env:%d: the line is not NAME=VALUE, or a quote is left open", faultyLine(text, err))
	}
	value = strings.TrimSpace(variables[provider.KeyEnv])
	if strings.HasPrefix(value, "#") && (strings.Contains(text, " "+value) || strings.Contains(text, "\t"+value)) {
		return "", nil // the library takes a comment after an empty value for the value
	}
	return value, nil
}

// faultyLine finds the text that the library's error quotes. That gives no line, and would show the secrets.
func faultyLine(text string, err error) int {
	quoted, isOpen := strings.CutPrefix(err.Error(), "unterminated quoted value ")
	if !isOpen {
		_, quoted, _ = strings.Cut(quoted, " near ")
		quoted, _ = strconv.Unquote(quoted)
	}
	return 1 + strings.Count(text[:max(0, strings.LastIndex(text, quoted))], "\n")
}
