package serve

import (
	"context"
	"path"
	"slices"
	"strings"

	"kumi/lib/described"
	"kumi/lib/exit"
	"kumi/lib/tool"
)

// Choose returns the tools that match the patterns, or with none the default ones.
func Choose(ctx context.Context, patterns []string) ([]*Tool, error) {
	programs, err := described.Programs(ctx)
	if err != nil {
		return nil, err
	}
	var all []*Tool
	for _, program := range programs {
		for _, command := range program.Commands {
			for _, offered := range described.Offered(command) {
				all = append(all, &Tool{offered})
			}
		}
	}
	if len(all) == 0 {
		return nil, exit.Errorf(exit.Missing, "no program beside mcp-bridge offers a tool; install kumi again")
	}
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	chosen := map[*Tool]bool{}
	for pattern := range strings.SplitSeq(strings.Join(patterns, ","), ",") {
		matched, err := match(strings.TrimSpace(pattern), all)
		if err != nil {
			return nil, err
		}
		for _, t := range matched {
			chosen[t] = true
		}
	}
	return slices.DeleteFunc(all, func(t *Tool) bool { return !chosen[t] }), nil
}

// match returns the tools that one pattern chooses, and opens the risky flag that it may name.
func match(pattern string, all []*Tool) (matched []*Tool, err error) {
	glob, flag, hasFlag := strings.Cut(pattern, ":")
	glob = described.Underscored(glob)
	if _, err := path.Match(glob, ""); err != nil {
		return nil, exit.Errorf(exit.Usage, "%.60q is not a pattern; use a name, with * for any characters", pattern)
	}
	var names, risky []string
	for _, t := range all {
		names = append(names, t.Name)
		// No wildcard stands for the name of a program that can do more than the default ones.
		mustBeNamed := t.Offer.Effect != tool.Reads && t.Offer.Effect != tool.Generates || t.Offer.Private || hasFlag
		if !t.Matches(glob) || mustBeNamed && !strings.HasPrefix(glob, t.Command[0]) {
			continue
		}
		for _, parameter := range t.Offer.Parameters {
			if parameter.Risky {
				risky = append(risky, t.Name+":"+parameter.Name)
			}
		}
		if !hasFlag || t.open(strings.TrimPrefix(flag, "--")) {
			matched = append(matched, t)
		}
	}
	switch {
	case len(matched) > 0:
		return matched, nil
	case len(risky) > 0:
		return nil, exit.Errorf(exit.Usage, "%.60q is no flag that can be added; use one of: %s", pattern, strings.Join(risky, ", "))
	}
	return nil, exit.Errorf(exit.Usage, "no tool matches %.60q; spell out one of: %s", pattern, strings.Join(names, ", "))
}
