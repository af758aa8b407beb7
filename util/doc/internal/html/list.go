package html

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"kumi/util/doc/internal/markdown"
)

// labelItems writes out the labels of a list that Markdown would number wrongly: one that has letters, skips or counts down.
func labelItems(list *html.Node) {
	items := outermost(list, named("li"))
	number, step := 1, 1
	if has(list, "reversed") {
		number, step = len(items), -1
	}
	number = numberOr(list, "start", number)
	isPlain, labels := step > 0, make([]string, len(items))
	for i, item := range items {
		own := numberOr(item, "value", number)
		labels[i] = label(own, attribute(list, "type"))
		isPlain = isPlain && labels[i] == strconv.Itoa(number)
		number = own + step
	}
	if isPlain {
		return
	}
	rename(list, "ul")
	for i, item := range items {
		start := item.FirstChild
		for start != nil && start.Type == html.TextNode && weight(start.Data) == 0 {
			start = start.NextSibling
		}
		if is(start, "p") {
			item = start
		}
		surround(item, "("+labels[i]+") ", "")
	}
}

func numberOr(n *html.Node, name string, otherwise int) int {
	if number, err := strconv.Atoi(strings.TrimSpace(attribute(n, name))); err == nil {
		return number
	}
	return otherwise
}

// label writes a number in the style that a list's type names.
func label(number int, style string) (text string) {
	switch lower := strings.ToLower(style); {
	case lower == "a" && number > 0:
		for ; number > 0; number = (number - 1) / 26 {
			text = string(rune('a'+(number-1)%26)) + text
		}
	case lower == "i" && number > 0 && number < 4000:
		text = strings.ToLower(markdown.Roman(number))
	default:
		return strconv.Itoa(number)
	}
	if style == "A" || style == "I" {
		return strings.ToUpper(text)
	}
	return text
}
