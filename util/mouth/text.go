package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/frontmatter"
	"kumi/lib/input"
	"kumi/lib/source"
	"kumi/lib/term"
	"kumi/lib/tool"
)

// mostCharacters is about 18 hours of speech, which is near all that a WAV file can hold.
const mostCharacters = 1_000_000

var errTooLong = exit.Errorf(exit.Usage, "the text is over the limit of a million characters; divide it")

func isStdin(cmd *cli.Command) bool {
	return cmd.NArg() == 1 && cmd.Args().First() == "-" && !tool.Literal()
}

// textOf returns the text that the arguments are, or name.
func textOf(ctx context.Context, cmd *cli.Command) (text string, err error) {
	if isStdin(cmd) {
		text, err = input.Prompt{}.Read(ctx)
	} else if text, err = tool.Words(cmd); err == nil {
		text, err = input.Text(text)
	}
	return checked(text, err)
}

// documentOf is textOf for a text so long that it is seldom typed: the bare name of a file will do.
func documentOf(ctx context.Context, cmd *cli.Command) (string, error) {
	name := cmd.Args().First()
	if isStdin(cmd) || tool.Literal() || strings.HasPrefix(name, "@") {
		return textOf(ctx, cmd)
	}
	switch info, err := os.Stat(name); {
	case err == nil && info.IsDir():
		return "", exit.Errorf(exit.Usage, "%s is a folder; name a file in it", name)
	case err == nil:
		return checked(input.File(name))
	case source.IsWeb(name) && !strings.ContainsAny(name, " \n"):
		return "", exit.Errorf(exit.Usage, "%s takes no URL; run fetch URL | %[1]s -", cmd.FullName())
	case looksLikePath(name):
		return "", exit.Errorf(exit.Usage, "there is no file %.200s; if that is the text itself, give it on stdin", name)
	}
	return textOf(ctx, cmd)
}

// looksLikePath finds the mistyped name of a file, which would else be paid for and spoken in place of its text.
func looksLikePath(text string) bool {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(text), "."))
	if strings.ContainsAny(text, " \n") {
		return !strings.Contains(text, "\n") && slices.Contains([]string{"md", "markdown", "txt", "rst"}, extension)
	}
	return strings.Contains(text, "/") || extension != "" && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
}

func checked(text string, err error) (string, error) {
	if err == nil && utf8.RuneCountInString(text) > mostCharacters {
		err = errTooLong
	}
	return text, err
}

// withoutFrontMatter leaves alone a text that only starts with a rule.
func withoutFrontMatter(text string) string {
	front, body, found := frontmatter.Split(text)
	key, _, isPair := strings.Cut(front, ":")
	if !found || !isPair || strings.ContainsAny(key, " \n") {
		return text
	}
	term.Warn("the front matter is not spoken; --plain reads all of a text")
	return body
}
