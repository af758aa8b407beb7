package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"kumi/cmd/kumi/internal/tree"
	"kumi/lib/scripttest"
	"kumi/lib/tool"
)

// programs are the built ones, by name.
type programs map[string]*tool.Description

func describePrograms(t *testing.T) programs {
	all, bin := programs{}, scripttest.Bin(t)
	entries, _ := os.ReadDir(bin)
	for _, entry := range slices.DeleteFunc(entries, os.DirEntry.IsDir) {
		var program tool.Description
		describe := exec.Command(filepath.Join(bin, entry.Name()), "--describe")
		describe.Env = []string{"HOME=" + t.TempDir()}
		printed, err := describe.Output()
		if err != nil || json.Unmarshal(printed, &program) != nil {
			t.Fatalf("%s --describe: %v: %.200s", entry.Name(), err, printed)
		}
		all[program.Name] = &program
	}
	return all
}

var (
	sharedFlags = []string{"-h", "--help", "--version", "--json", "--describe"}
	longFlag    = regexp.MustCompile(`--[a-z][a-z0-9-]*`)
	commandName = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// TestManualCommands holds each command line in the manual and in --help, and each page's options, to the programs' command trees.
func TestManualCommands(t *testing.T) {
	all, pages := describePrograms(t), readManual(t)
	check := func(where, script string) {
		if err := all.check(script); err != nil {
			t.Errorf("%s: %s: %v", where, script, err)
		}
	}
	for _, p := range pages {
		for _, e := range p.examples {
			check(p.name+".md", e.text)
		}
		for _, span := range p.spans {
			// A span need not be whole, or shell at all. The llm that has logs is simonw's.
			if _, err := parseShell(span); err == nil && !strings.Contains(span, "<<") && !strings.HasPrefix(span, "llm logs ") {
				check(p.name+".md", span)
			}
		}
	}
	for name, program := range all {
		told := sharedFlags
		for _, command := range slices.Concat(program.Groups, program.Commands) {
			for _, script := range command.Examples {
				check(name+" --help", script)
			}
		}
		for _, p := range pages {
			if p.name != name && (!strings.HasPrefix(p.name, name+"-") || all[p.name] != nil) {
				continue
			}
			told = slices.Concat(told, longFlag.FindAllString(p.text, -1))
			family, _, _ := strings.Cut(name, "-") // doc-pdf.md also has options of doc
			for _, flag := range longFlag.FindAllString(p.options, -1) {
				if !slices.Contains(slices.Concat(sharedFlags, flagsOf(program), flagsOf(all[family])), flag) {
					t.Errorf("%s.md lists %s, which %s lacks", p.name, flag, name)
				}
			}
		}
		for _, flag := range flagsOf(program) {
			if len(told) > len(sharedFlags) && !slices.Contains(told, flag) {
				t.Errorf("%s.md lacks %s", name, flag)
			}
		}
	}
}

func flagsOf(program *tool.Description) (flags []string) {
	if program == nil {
		return nil
	}
	for _, command := range slices.Concat(program.Groups, program.Commands) {
		for _, property := range command.Schema.Properties {
			if property.Flag != "" {
				flags = append(flags, property.Flag)
			}
		}
	}
	return flags
}

func TestManualCommandsFindsFaults(t *testing.T) {
	all := describePrograms(t)
	for script, fault := range map[string]string{
		`git diff | kumi llm -nm x --schema=y "--z" -j8`: "",
		`sandbox ls --all; job start -- ls --all`:        "",
		`echo "$(A=1 llm --mode x)"`:                     "llm has no --mode",
		`kumi chat meta sett a b`:                        "chat meta has no command sett",
		`job start -- python3 - <<END`:                   "a here-document has no end",
		`kumi dance`:                                     "kumi has no command dance",
		`ls | xargs memory forget -Z`:                    "memory forget has no -Z",
		`agent diff --yolo-mode`:                         "agent diff has no --yolo-mode",
	} {
		if err := all.check(script); (err == nil) != (fault == "") || err != nil && err.Error() != fault {
			t.Errorf("%s: got %v, want %q", script, err, fault)
		}
	}
}

// check returns a command or flag that a script gives to one of the programs, and that it lacks.
func (all programs) check(script string) error {
	file, err := parseShell(script)
	if err != nil {
		return err
	}
	for node := range syntax.Preorder(file) {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Op == syntax.Hdoc && redirect.Hdoc == nil {
			return errors.New("a here-document has no end")
		}
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		var words []string
		for _, word := range call.Args {
			start, _ := word.Parts[0].(*syntax.Lit) // what is quoted or expanded is a value
			if words = append(words, ""); start != nil {
				words[len(words)-1] = start.Value
			}
		}
		for len(words) > 1 && (words[0] == "xargs" || words[0] == "kumi" && all[words[1]] != nil) {
			words = words[1:]
		}
		if program := all[words[0]]; program != nil {
			if err := checkWords(tree.Of(program), words[1:]); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkWords(command *tree.Node, words []string) error {
	for i, arguments := 0, 0; i < len(words) && words[i] != "--"; i++ {
		word, name := words[i], strings.Join(command.Command, " ")
		below := slices.IndexFunc(command.Below, func(n *tree.Node) bool { return n.Word() == word || slices.Contains(n.Aliases, word) })
		switch {
		case len(word) > 1 && word[0] == '-':
			flags, hasValue := flagsIn(word)
			for _, flag := range flags {
				kind := typeOf(command, flag)
				if kind == "" {
					return fmt.Errorf("%s has no %s", name, flag)
				} else if kind != "boolean" && !hasValue {
					i++
				}
			}
		case below >= 0 && arguments == 0:
			command = command.Below[below]
		case word == "help" && len(command.Below) > 0:
			return nil
		case len(command.Below) > 0 && commandName.MatchString(word) && (command.Arguments == "" || name == "kumi"):
			return fmt.Errorf("%s has no command %s", name, word)
		case command.OptionsFirst || len(command.Below) > 0 && command.Arguments == "": // the latter is at a placeholder
			return nil
		default:
			arguments++
		}
	}
	return nil
}

// flagsIn takes apart --flag=VALUE, -nm and -j8.
func flagsIn(word string) (flags []string, hasValue bool) {
	word, _, hasValue = strings.Cut(word, "=")
	if strings.HasPrefix(word, "--") {
		return []string{word}, hasValue
	}
	for _, letter := range word[1:] {
		if len(flags) > 0 && unicode.IsDigit(letter) {
			return flags, true
		}
		flags = append(flags, "-"+string(letter))
	}
	return flags, hasValue
}

// typeOf is empty for a flag that the command lacks.
func typeOf(command *tree.Node, flag string) string {
	if slices.Contains(sharedFlags, flag) {
		return "boolean"
	}
	for _, property := range command.Schema.Properties {
		if property.Flag == flag || property.Short == flag {
			return property.Type
		}
	}
	return ""
}
