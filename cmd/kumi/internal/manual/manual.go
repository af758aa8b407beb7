// Package manual writes man pages from what the programs say to --describe.
//
// A program's page is kumi-NAME, since another llm or chat may have the page of that name. man finds it for `man kumi NAME` too.
package manual

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kumi/cmd/kumi/internal/tree"
	"kumi/lib/files"
	"kumi/lib/tool"
)

const front = "kumi"

func title(program *tool.Description) string {
	if program.Name == front {
		return front
	}
	return front + "-" + program.Name
}

// FileName is the name of a program's page.
func FileName(program *tool.Description) string { return title(program) + ".1" }

// Write puts the pages of some programs in dir.
func Write(dir string, some, all []*tool.Description) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, program := range some {
		path := filepath.Join(dir, FileName(program))
		if err := cmp.Or(files.Replace(path, []byte(Page(program, all))), os.Chmod(path, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// Page returns a program's page. kumi's own lists all the programs.
func Page(program *tool.Description, all []*tool.Description) string {
	var page roff
	root := tree.Of(program)
	shared := sharedFlags(program.Commands)
	page.start(title(program), front+" "+program.Version)
	page.section("NAME")
	page.line(literal(title(program)) + ` \- ` + prose(program.Description))
	page.section("SYNOPSIS")
	page.synopsis(root, shared)
	page.section("DESCRIPTION")
	page.paragraph(root.About)
	if program.Name != front {
		page.paragraph("Run it as " + front + " " + program.Name + ", or as " + program.Name + " where PATH leads to kumi's.")
	}
	if len(flagsOf(root, shared))+len(shared) > 0 {
		page.section("OPTIONS")
		page.flags(flagsOf(root, shared))
		if len(shared) > 0 {
			page.paragraph("For every command:")
			page.flags(shared)
		}
	}
	if len(root.Below) > 0 {
		page.section("COMMANDS")
		page.commands(root.Below, shared)
	}
	if program.Name == front {
		page.programs(all)
	}
	page.section("EXAMPLES")
	page.examples(root.Examples)
	page.conventions()
	page.section("SEE ALSO")
	if program.Name != front {
		page.line(bold(front) + "(1)")
	}
	page.paragraph("The whole manual is in lib/kumi/share/kumi/docs, under ~/.local or /usr.")
	return page.String()
}

// sharedFlags returns those that are the same in all of several commands.
func sharedFlags(commands []tool.DescribedCommand) []tool.Schema {
	if len(commands) < 2 {
		return nil
	}
	return slices.DeleteFunc(flagsOf(&tree.Node{DescribedCommand: commands[0]}, nil), func(flag tool.Schema) bool {
		return slices.ContainsFunc(commands, func(command tool.DescribedCommand) bool {
			return command.Schema.Properties[strings.TrimPrefix(flag.Flag, "--")].Description != flag.Description
		})
	})
}

func flagsOf(command *tree.Node, except []tool.Schema) (flags []tool.Schema) {
	for _, name := range slices.Sorted(maps.Keys(command.Schema.Properties)) {
		property := command.Schema.Properties[name]
		if property.Flag != "" && !slices.ContainsFunc(except, func(other tool.Schema) bool { return other.Flag == property.Flag }) {
			flags = append(flags, property)
		}
	}
	return flags
}

func (r *roff) synopsis(root *tree.Node, shared []tool.Schema) {
	name := root.Name
	if name != front {
		name = front + " " + name
	}
	var forms []string
	if len(root.Below) == 0 || root.Arguments != "" || len(flagsOf(root, shared)) > 0 {
		forms = append(forms, bold(name)+" "+placeholders("[OPTIONS] "+root.Arguments))
	}
	if len(root.Below) > 0 {
		forms = append(forms, bold(name)+" "+placeholders("COMMAND [OPTIONS] [ARG…]"))
	}
	r.line(strings.Join(forms, "\n.br\n"))
}

func (r *roff) commands(commands []*tree.Node, shared []tool.Schema) {
	for _, command := range commands {
		r.line(".SS " + quoted(strings.TrimSpace(strings.Join(command.Command, " ")+" "+command.Arguments)))
		about := sentence(command.Description) + "\n" + command.About
		if len(command.Aliases) > 0 {
			about += "\nAlso called " + strings.Join(command.Aliases, " or ") + "."
		}
		r.paragraph(about)
		if len(command.Below) == 0 {
			r.flags(flagsOf(command, shared))
			r.examples(command.Examples)
		}
		r.commands(command.Below, shared)
	}
}

func sentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + phrase[size:] + "."
}

func (r *roff) flags(flags []tool.Schema) {
	for _, flag := range flags {
		tag, about := bold(flag.Flag), flag.Description
		if flag.Short != "" {
			tag = bold(flag.Short) + ", " + tag
		}
		if flag.Value != "" {
			tag += " " + placeholders(flag.Value)
		}
		if flag.Type == "array" {
			about += "; may be repeated"
		}
		r.item(tag, about)
	}
}

func (r *roff) programs(all []*tool.Description) {
	r.section("PROGRAMS")
	for _, program := range all {
		if program.Name != front {
			r.item(bold(title(program))+"(1)", program.Description)
		}
	}
}

func (r *roff) conventions() {
	r.section("COMMON OPTIONS")
	r.item(bold("--json"), "print one JSON envelope, also on failure")
	r.item(bold("--describe"), "print the commands as JSON Schema")
	r.item(bold("-h")+", "+bold("--help")+", "+bold("--version"), "print help, or the version")
	r.section("EXIT STATUS")
	r.paragraph("Unless said above, 0 if the whole job was done; 1 if it failed or is incomplete; 2 for wrong usage; 3 if a setting or key is missing or wrong; " +
		"4 if a program that it needs is missing; 130 if it was interrupted.")
}
