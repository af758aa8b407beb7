package html

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"kumi/util/doc/internal/markdown"
)

// replaceMath leaves MathML as its TeX source, or else as one line.
func replaceMath(n *html.Node) {
	source := first(n, func(n *html.Node) bool { return attribute(n, "encoding") == "application/x-tex" })
	tex := markdown.OneLine(textOf(source))
	if alternative := attribute(n, "alttext"); tex == "" && strings.ContainsAny(alternative, `\^_{`) { // else it may be a placeholder
		tex = markdown.OneLine(alternative)
	}
	if tex != "" {
		become(n, "code", textNode(tex))
	} else {
		become(n, "span", textNode(formula(n)))
	}
}

// signs stand between the parts of an element.
var signs = map[string]string{"msup": "^", "msub": "_", "msubsup": "_^", "mfrac": "/", "munder": "_", "mover": "^", "munderover": "_^"}

// invisibleOperators mark a call, a product and the like.
const invisibleOperators = "\u2061\u2062\u2063\u2064"

// formula writes MathML on one line. Run together, x squared would read as x2.
func formula(n *html.Node) string {
	name := n.Data[strings.IndexByte(n.Data, ':')+1:]
	if n.Type == html.TextNode {
		return strings.Trim(markdown.OneLine(n.Data), invisibleOperators)
	} else if n.Type != html.ElementNode || strings.HasPrefix(name, "annotation") || name == "mphantom" {
		return ""
	}
	between := signs[name]
	var parts []string
	for child := range childrenOf(n) {
		// An empty base keeps its place, or an isotope's mass would become the base.
		if part := formula(child); part != "" || between != "" && child.Type == html.ElementNode {
			parts = append(parts, part)
		}
	}
	switch {
	case name == "mfrac" && strings.HasPrefix(attribute(n, "linethickness"), "0") && !strings.ContainsAny(attribute(n, "linethickness"), "123456789"):
		return strings.Join(parts, " choose ")
	case between != "":
		for i, part := range parts {
			if parts[i] = grouped(part); i > 0 && i <= len(between) && part != "" {
				parts[i] = between[i-1:i] + parts[i]
			}
		}
	case name == "msqrt":
		return "√(" + sideBySide(parts) + ")"
	case name == "mroot":
		return "root(" + strings.Join(parts, ", ") + ")"
	case name == "mtable":
		return strings.Join(parts, "; ")
	case name == "mtr", name == "mfenced":
		return cmp.Or(attribute(n, "open"), "(") + strings.Join(parts, ", ") + cmp.Or(attribute(n, "close"), ")")
	}
	return sideBySide(parts)
}

// grouped puts parentheses around all but a name, a number or a single sign.
func grouped(part string) string {
	if utf8.RuneCountInString(part) > 1 && strings.ContainsFunc(part, func(r rune) bool { return !isWordy(r) && r != '.' }) {
		return "(" + part + ")"
	}
	return part
}

// sideBySide keeps names and numbers apart, so that x^2 y is not x^2y.
func sideBySide(parts []string) string {
	var line strings.Builder
	for _, part := range parts {
		last, _ := utf8.DecodeLastRuneInString(line.String())
		if next, _ := utf8.DecodeRuneInString(part); isWordy(last) && isWordy(next) {
			line.WriteByte(' ')
		}
		line.WriteString(part)
	}
	return line.String()
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
