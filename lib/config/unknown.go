package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns the error for a key that is no setting, naming the nearest that is.
func Unknown(key Key) error {
	nearest, least := "", 0
	for _, setting := range Known {
		candidate := Key(strings.Split(setting.Pattern, "."))
		for i, part := range candidate {
			if part == "*" {
				candidate[i] = "NAME"
				if i < len(key) {
					candidate[i] = key[i]
				}
			}
		}
		// A misspelt table is compared with the tables, and a setting that has
		// strayed below a table's heading with the bare settings.
		distance := levenshtein.ComputeDistance(strings.ToLower(key.String()), strings.ToLower(candidate[:min(len(key), len(candidate))].String()))
		if len(candidate) == 1 && candidate[0] == key[len(key)-1] {
			distance = 0
		}
		if nearest == "" || distance < least {
			nearest, least = candidate.String(), distance
		}
	}
	const typo = 2
	switch name := key[len(key)-1]; {
	case least > typo && IsSecretName(name) && !strings.HasPrefix(name, "key_") && !strings.HasSuffix(name, "tokens"):
		return fmt.Errorf("unknown setting %s; a key is not kept in the file: run kumi key set PROVIDER, or set key_env or key_command", key)
	case least > typo && len(key) == 3 && key[0] == "providers":
		return fmt.Errorf("unknown setting %s; the nearest is %s, and a member of the request is %s", key, nearest, Key{key[0], key[1], "params", name})
	}
	return fmt.Errorf("unknown setting %s; the nearest is %s", key, nearest)
}
