package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/input"
	"kumi/lib/skillset"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/prompts"
	"kumi/util/skills/internal/catalogue"
	"kumi/util/skills/internal/shelf"
	"kumi/util/skills/internal/skill"
)

const (
	mostFilesShown = 40
	maxFileShown   = 16 << 20
)

func list(ctx context.Context, cmd *cli.Command) error {
	found, err := shelf.Open()
	if err != nil {
		return err
	}
	skills, warnings := []skillset.Skill{}, found.Skipped
	table := tabwriter.NewWriter(cmd.Writer, 0, 0, 2, ' ', 0)
	for _, entry := range found.Skills {
		scope := string(entry.Folder.Scope)
		if entry.UserOnly && term.InAgent() {
			continue
		} else if entry.UserOnly {
			scope += ",manual"
		}
		skills = append(skills, describe(entry))
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", entry.Name, scope, entry.Description)
		for _, note := range entry.Notes {
			warnings = append(warnings, fmt.Sprintf("%s, in %s: %s", entry.Name, skill.Line(entry.Path), note))
		}
	}
	if left := len(found.Skills) - len(skills); left > 0 {
		warnings = append(warnings, fmt.Sprintf("leaving out %d that only the user may start", left))
	} else if len(skills) == 0 {
		warnings = append(warnings, "there are no skills here; find some with skills search")
	}
	for _, warning := range warnings {
		term.Warn("%s", warning)
	}
	tool.SetData(ctx, "skills", skills)
	tool.SetData(ctx, "skipped", append([]string{}, found.Skipped...))
	tool.SetData(ctx, "readable", found.Readable())
	return table.Flush()
}

func describe(entry *shelf.Entry) skillset.Skill {
	described := skillset.Skill{Name: entry.Name, Description: entry.Description, Scope: entry.Folder.Scope, Path: entry.Path, UserOnly: entry.UserOnly, Notes: entry.Notes}
	if record := entry.Record(); record != nil {
		described.Source, described.Commit = skill.Line(record.Source), skill.Line(record.Commit)
	}
	return described
}

func show(ctx context.Context, cmd *cli.Command) error {
	found, err := shelf.Open()
	if err != nil {
		return err
	}
	name := cmd.Args().First()
	entry := found.Find(name)
	switch {
	case entry == nil && term.InAgent():
		return fmt.Errorf("there is no skill %.80q; see skills list, or for one installed during this session, outside skills show", name)
	case entry == nil:
		return fmt.Errorf("there is no skill %.80q; see skills list", name)
	case entry.Fault != nil:
		return fmt.Errorf("cannot load %s: %w", entry.Path, entry.Fault)
	}
	described := describe(entry)
	tool.SetData(ctx, "skill", described)
	if cmd.NArg() == 2 {
		return showFile(cmd.Writer, entry, cmd.Args().Get(1))
	}
	files, more := entry.Files(mostFilesShown)
	tool.SetData(ctx, "files", files)
	tool.SetData(ctx, "more_files", more)
	tool.SetData(ctx, "body", entry.Body)

	// All this goes above the instructions, since a long output is cut in the middle.
	lines := []string{prompts.Skills("skill", "name", entry.Name, "folder", skill.Line(entry.Path))}
	add := func(wanted bool, part, text string) {
		if wanted {
			lines = append(lines, prompts.Skills(part, "text", skill.Line(text), "name", entry.Name))
		}
	}
	add(described.Source != "", "source", described.Source+" "+described.Commit)
	add(entry.Compatibility != "", "compatibility", entry.Compatibility)
	add(len(files) > 0, "files", strings.Join(files, ", "))
	add(more, "more files", "")
	add(entry.UserOnly, "user only", "")
	_, err = fmt.Fprintf(cmd.Writer, "%s\n\n%s\n", strings.Join(lines, "\n"), cmp.Or(entry.Body, entry.Description))
	return err
}

func showFile(w io.Writer, entry *shelf.Entry, name string) error {
	file, err := entry.Open(name)
	if err != nil {
		return fmt.Errorf("%w; skills show %s lists its files", err, entry.Name)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileShown+1))
	if err != nil {
		return err
	}
	text, err := input.Decode(name, content)
	if len(content) > maxFileShown || errors.Is(err, input.ErrBinary) {
		return fmt.Errorf("%s is not UTF-8 text of at most %d MB; use it where it is: %s", name, maxFileShown>>20, file.Name())
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

func search(ctx context.Context, cmd *cli.Command) error {
	query := strings.TrimSpace(strings.Join(cmd.Args().Slice(), " "))
	if query == "" {
		return tool.Usagef(cmd, "there is nothing to search for")
	}
	settings, err := config.Load()
	if err != nil {
		return err
	}
	results, others, err := catalogueOf(cmd, settings).Search(ctx, query, cmd.Int("limit"))
	if err != nil {
		return err
	}
	if others > 0 {
		term.Warn("leaving out %d whose source is not a GitHub repository", others)
	} else if len(results) == 0 {
		term.Warn("the catalogue has nothing for %.80q", query)
	}
	tool.SetData(ctx, "skills", results)
	table := tabwriter.NewWriter(cmd.Writer, 0, 0, 2, ' ', 0)
	for _, result := range results {
		_, _ = fmt.Fprintf(table, "%s\t%d installs\n", result.Source, result.Installs)
	}
	return table.Flush()
}

func catalogueOf(cmd *cli.Command, settings *config.Settings) catalogue.Catalogue {
	return catalogue.Catalogue{Address: cmp.Or(cmd.String("catalogue"), catalogue.Default), Offline: settings.Offline}
}
