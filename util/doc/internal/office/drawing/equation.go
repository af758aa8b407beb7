package drawing

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/office/xmltree"
)

// Equation returns Office Math as LaTeX between dollar signs. Letters and operators stay the Unicode that they are.
func Equation(node *xmltree.Node) string {
	text := markdown.OneLine(latex(node))
	switch {
	case text == "":
		return ""
	case node.Name == "oMathPara" || node.Child("oMathPara") != nil:
		return "$$" + text + "$$"
	}
	return "$" + text + "$"
}

var texEscapes = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "<", "< ", "`", "‘")

var commands = map[string]string{
	"∑": `\sum`, "∏": `\prod`, "∫": `\int`, "∬": `\iint`, "∭": `\iiint`, "∮": `\oint`, "⋃": `\bigcup`, "⋂": `\bigcap`,
	"\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`, "\u0307": `\dot`, "\u0308": `\ddot`, "\u20d7": `\vec`,
	"⏟": `\underbrace`, "⏞": `\overbrace`,
}

func latex(node *xmltree.Node) string {
	if node == nil {
		return ""
	}
	part := func(name string) string { return latex(node.Child(name)) }
	script := func(sign, name string) string {
		if text := part(name); text != "" {
			return sign + "{" + text + "}"
		}
		return ""
	}
	setting := func(name, fallback string) string {
		if given := node.Child(node.Name+"Pr", name); given != nil {
			return texEscapes.Replace(given.Attr("val"))
		}
		return fallback
	}
	switch node.Name {
	case "t":
		return texEscapes.Replace(node.Text())
	case "del", "moveFrom":
		return ""
	case "f":
		if setting("type", "") == "noBar" {
			return "{" + part("num") + `\atop ` + part("den") + "}"
		}
		return `\frac{` + part("num") + "}{" + part("den") + "}"
	case "sSub", "sSup", "sSubSup":
		return group(part("e")) + script("_", "sub") + script("^", "sup")
	case "sPre":
		return "{}" + script("_", "sub") + script("^", "sup") + part("e")
	case "rad":
		return strings.TrimSuffix(`\sqrt[`+part("deg")+"]", "[]") + "{" + part("e") + "}"
	case "nary":
		sign := setting("chr", "∫")
		return cmp.Or(commands[sign], sign) + script("_", "sub") + script("^", "sup") + " " + part("e")
	case "d":
		return setting("begChr", "(") + join(node, "e", setting("sepChr", "|")) + setting("endChr", ")")
	case "func":
		return " " + part("fName") + " " + part("e")
	case "limLow":
		return group(part("e")) + script("_", "lim")
	case "limUpp":
		return group(part("e")) + script("^", "lim")
	case "acc", "groupChr":
		sign := setting("chr", map[string]string{"acc": "\u0302", "groupChr": "⏟"}[node.Name])
		return cmp.Or(commands[sign], `\overset{`+sign+"}") + "{" + part("e") + "}"
	case "bar":
		if setting("pos", "") == "top" {
			return `\overline{` + part("e") + "}"
		}
		return `\underline{` + part("e") + "}"
	case "m":
		if node.Child("mr") != nil {
			return `\begin{matrix}` + join(node, "mr", ` \\ `) + `\end{matrix}`
		}
	case "mr":
		return join(node, "e", " & ")
	case "eqArr":
		return `\begin{aligned}` + join(node, "e", ` \\ `) + `\end{aligned}`
	case "oMathPara":
		return join(node, "oMath", ` \\ `)
	}
	return join(node, "", "")
}

func join(node *xmltree.Node, name, separator string) string {
	var parts []string
	for child := range node.Children(name) {
		parts = append(parts, latex(child))
	}
	return strings.Join(parts, separator)
}

func group(text string) string {
	if utf8.RuneCountInString(text) == 1 {
		return text
	}
	return "{" + text + "}"
}
