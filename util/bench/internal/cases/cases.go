// Package cases declares what is measured, and checks that it was really done.
//
// Fixtures are made on first use, so a run pays only for its own cases.
package cases

import (
	"path"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/util/bench/internal/measure"
)

// All is every case, in the order in which they run.
var All = append([]measure.Case{oneShot, oneShotHTTPS, stream, largeStdin, drivers, driversUsual, driversLarge, eachLine, agentSteps, agentOutputs, agentSandboxed, agentPrompt, agentLong, smallCalls, kumiList, kumiUsage, kumiDoctor, kumiTools, kumiCall, kumiComplete, chatGenerate, chatList, chatSearch, render, packTree, packRules, packTenfold, packSmall, applyOne, applyMany, checkpointTree, checkpointSmall, sandboxSmall, sandboxTree, mcpCall, mcpLarge, mcpTools, docSmall, docLarge, fetchSmall, fetchLarge, browseSmall, browseLarge, handsStart, handsResize, mouthStart, mouthEspeak, channelInMemory, channelOnDisk, channelIdle, channelMemory, wikiKeyword, wikiFused, wikiFusedWide, eyesSmall, eyesPhoto, acpStart, acpEvents, webStart, webOpen, webOpenLong, webStream, configureStart}, growthCases()...)

// Names lists the cases.
func Names() string {
	var names []string
	for _, c := range All {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// Named returns the cases that those names or globs match, or all of them for none.
func Named(names []string) ([]measure.Case, error) {
	if len(names) == 0 {
		return slices.Clone(All), nil
	}
	var chosen []measure.Case
	for _, name := range names {
		before := len(chosen)
		for _, c := range All {
			if matches, _ := path.Match(name, c.Name); matches {
				chosen = append(chosen, c)
			}
		}
		if len(chosen) == before {
			return nil, exit.Errorf(exit.Usage, "unknown case %.60q; use one of: %s", name, Names())
		}
	}
	return chosen, nil
}
