// Package code highlights a block of code line by line.
package code

import (
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"kumi/lib/styled"
)

const (
	// maxLine is the longest line that gets colours: some lexers take quadratic time over one.
	maxLine = 1000
	// maxHeld is how many lines may wait for the end of a comment or string.
	maxHeld = 40
)

// Block is code under way. A copy of it goes on by itself.
type Block struct {
	lexer *lexer
	// states is where the lexer stopped.
	states []string
	held   string
}

// Start begins a block with the info string of its fence, such as "go" or "python title=x".
func Start(info string) Block {
	name, _, _ := strings.Cut(strings.Map(func(r rune) rune {
		if strings.ContainsRune("\t,:{}", r) {
			return ' '
		}
		return r
	}, strings.TrimLeft(info, "{.")), " ")
	return Block{lexer: find(strings.ToLower(name))}
}

// Add takes a line, and returns the rows whose colours are now settled.
func (b *Block) Add(line string) []styled.Row {
	line = styled.Safe(line)
	if b.lexer == nil || len(line) > maxLine {
		return append(b.Flush(), styled.Row{{Text: line}})
	}
	b.held += line + "\n"
	if isUnfinished(b.held) && strings.Count(b.held, "\n") < maxHeld && len(b.held) < 4*maxLine {
		return nil
	}
	return b.Flush()
}

// isUnfinished guesses whether code ends inside a comment or string of several
// lines. Many lexers know one only when they see both its ends. A wrong yes
// costs no more than a wait.
func isUnfinished(code string) bool {
	return slices.ContainsFunc([]string{"`", `"""`, "'''"}, func(quote string) bool { return strings.Count(code, quote)%2 == 1 }) ||
		strings.LastIndex(code, "/*") > strings.LastIndex(code, "*/") ||
		strings.LastIndex(code, "<!--") > strings.LastIndex(code, "-->")
}

// Flush returns the rows of the lines that are held.
func (b *Block) Flush() (rows []styled.Row) {
	if b.held == "" {
		return nil
	}
	var tokens []chroma.Token
	tokens, b.states = b.lexer.tokens(b.held, b.states)
	b.held = ""
	var row styled.Row
	for _, token := range tokens {
		for part := range strings.Lines(token.Value) {
			text, ends := strings.CutSuffix(part, "\n")
			if row = append(row, styled.Span{Text: text, Style: styleOf(token.Type)}); ends {
				rows, row = append(rows, row), nil
			}
		}
	}
	return rows
}

var styles = map[chroma.TokenType]styled.Style{
	chroma.Comment:           styled.Dim,
	chroma.CommentPreproc:    styled.Magenta,
	chroma.Keyword:           styled.Magenta,
	chroma.OperatorWord:      styled.Magenta,
	chroma.KeywordType:       styled.Cyan,
	chroma.KeywordConstant:   styled.Cyan,
	chroma.LiteralNumber:     styled.Cyan,
	chroma.NameBuiltin:       styled.Cyan,
	chroma.NameAttribute:     styled.Cyan,
	chroma.NameDecorator:     styled.Cyan,
	chroma.LiteralString:     styled.Green,
	chroma.NameFunction:      styled.Blue,
	chroma.NameClass:         styled.Blue,
	chroma.NameTag:           styled.Blue,
	chroma.GenericInserted:   styled.Green,
	chroma.GenericDeleted:    styled.Red,
	chroma.GenericHeading:    styled.Bold,
	chroma.GenericSubheading: styled.Cyan,
	chroma.GenericPrompt:     styled.Dim,
	chroma.GenericStrong:     styled.Bold,
	chroma.GenericEmph:       styled.Italic,
}

func styleOf(kind chroma.TokenType) styled.Style {
	for _, each := range []chroma.TokenType{kind, kind.SubCategory(), kind.Category()} {
		if style, found := styles[each]; found {
			return style
		}
	}
	return 0
}
