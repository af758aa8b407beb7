package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/suite"
	"kumi/lib/config"
	"kumi/lib/keys"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func listPrograms(ctx context.Context, root *cli.Command) error {
	listed := suite.Programs()
	for _, command := range root.VisibleCommands() {
		if command.Name != "help" {
			listed = append(listed, suite.Tool{Name: command.Name, Group: suite.Setup, Description: command.Usage})
		}
	}
	width := 0
	for _, own := range listed {
		width = max(width, len(own.Name))
	}
	listed = append(listed, slices.DeleteFunc(suite.Plugins(), func(plugin suite.Tool) bool { return isOwn(root, plugin.Name) })...)
	var page strings.Builder
	for i, entry := range listed {
		if i == 0 || entry.Group != listed[i-1].Group {
			fmt.Fprintf(&page, "%s\n", entry.Group)
		}
		fmt.Fprintf(&page, "  %-*s  %s\n", width, entry.Name, entry.Description)
	}
	page.WriteString("\nRun one as kumi NAME; kumi NAME --help has its options and examples.\n")
	tool.SetData(ctx, "tools", listed)
	if _, err := io.WriteString(root.Writer, page.String()); err != nil {
		return err
	}
	// The list is the same whatever the settings, so a fault in them is only mentioned.
	if settings, err := config.Load(); err != nil {
		term.Warn("%v", err)
	} else if !hasModel(settings) && !term.InAgent() {
		term.Warn("no model is set yet; run kumi configure")
	}
	return nil
}

// isOwn reports whether kumi NAME runs a command or program of kumi's, and so no plugin.
func isOwn(root *cli.Command, name string) bool {
	_, err := sibling.Path(name)
	return err == nil || root.Command(name) != nil
}

// hasModel leaves out a running Ollama, which only a request could find.
func hasModel(settings *config.Settings) bool {
	return settings.Model != "" || slices.ContainsFunc(config.BuiltIn, func(builtIn config.Provider) bool {
		provider, _ := settings.Provider(builtIn.Name)
		return provider.DefaultModel != "" && keys.Has(provider)
	})
}
