package preview

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

func ofServers(ctx context.Context, project *config.Project, exact bool) (effects Effects, _ error) {
	content := project.Files[config.MCPFile]
	if len(content) == 0 {
		return nil, nil
	}
	args := []string{"preview", filepath.Join(project.Dir, config.MCPFile)}
	if exact {
		args = append(args, "--show-values")
	}
	var listed struct {
		Servers []wire.MCPPreview `json:"servers"`
	}
	if err := (sibling.Call{Stdin: bytes.NewReader(content)}).Ask(ctx, &listed, "mcp-bridge", args...); err != nil {
		return nil, err
	}
	for _, server := range listed.Servers {
		effects = append(effects, ofServer(server)...)
	}
	return effects, nil
}

func ofServer(server wire.MCPPreview) Effects {
	name := "MCP server " + server.Name
	if server.Disabled {
		return Effects{ofDisabled(server)}
	}
	effects := Effects{{sendsKeys, name + ": " + server.Target, server.Details}}
	own := &effects[0]
	if server.Replaces {
		own.Notes = append(own.Notes, "replaces your server of that name")
	}
	if server.Error != "" {
		own.Notes = append(own.Notes, "cannot be used as it is: "+server.Error)
	}
	given := "your variables " + strings.Join(server.Variables, ", ")
	if len(server.Variables) == 1 {
		given = "your variable " + server.Variables[0]
	}
	if server.Starts {
		own.Kind = startsPrograms
	}
	if len(server.Variables) > 0 {
		if server.Starts {
			effects = append(effects, Effect{Kind: sendsKeys, Subject: name + " is given " + given})
		} else {
			own.Notes = append(own.Notes, "is given "+given)
		}
	}
	if server.Helper != "" {
		effects = append(effects, Effect{startsPrograms, "the headersHelper of " + name + ": " + server.Helper, []string{"is run by sh at each connection"}})
	}
	return effects
}

// ofDisabled says all that it would do, since the project stays trusted when the user enables it.
func ofDisabled(server wire.MCPPreview) Effect {
	off := Effect{Kind: other, Subject: "MCP server " + server.Name + " is disabled"}
	if server.Replaces {
		off.Notes = []string{"so yours of that name is off here"}
	}
	if server.Target == "" && server.Helper == "" && len(server.Details) == 0 { // it is there only to turn the user's off
		return off
	}
	server.Disabled, server.Replaces = false, false
	for _, effect := range ofServer(server) {
		off.Notes = slices.Concat(off.Notes, []string{"once you enable it, " + effect.Subject}, effect.Notes)
	}
	return off
}
