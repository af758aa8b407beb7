package html

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"kumi/util/doc/internal/markdown"
)

func isScript(n *html.Node) bool {
	kind := strings.ToLower(attribute(n, "type"))
	return is(n, "script") && (kind == "" || kind == "module" || strings.Contains(kind, "javascript"))
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(loading|please wait|just a moment|one moment)( \pL+){0,2}[ .…]*$|` +
		`(please|need to|must) (enable|turn on|activate) (javascript|js)\b|(this|the|our) (page|site|website|app|application) (requires|needs) javascript|` +
		`javascript (is disabled|is not (enabled|available)|must be enabled|is required to)`)
})

// awaitsScripts reports whether a tidied page is a shell that its scripts are to fill. Being short is not enough.
func awaitsScripts(page *html.Node) bool {
	var own strings.Builder
	var hasImage, hasProse, hasMount, hasSlot bool
	walk(page, func(n *html.Node) bool {
		if own.Len() > 2*shortNotice || isFrame(n) {
			return false
		}
		hasImage = hasImage || is(n, "img")
		hasSlot = hasSlot || is(n, "div") && has(n, "id") && n.FirstChild == nil
		hasMount = hasMount || isMount(n) && weight(textOf(n)) == 0
		for child := range childrenOf(n) {
			if child.Type == html.TextNode && weight(child.Data) > 0 {
				own.WriteString(markdown.OneLine(child.Data) + " ")
				hasProse = hasProse || is(n, "p", "pre", "td", "li", "body")
			}
		}
		return true
	})
	switch text := strings.TrimSpace(own.String()); {
	case text == "":
		return hasMount || !hasImage && (hasSlot || weight(textOf(page)) == 0)
	case len(text) > shortNotice:
		return false
	default:
		return hasMount && !hasProse && len(text) < 100 || placeholder().MatchString(text)
	}
}

// isFrame reports whether an element is of those that a shell may have around its empty middle.
func isFrame(n *html.Node) bool {
	return is(n, "nav", "footer") || is(n, "header") && first(n, named("p")) == nil || isHidden(n)
}

func isMount(n *html.Node) bool {
	return is(n, "app-root", "main") || slices.Contains([]string{"root", "app", "__next", "__nuxt", "___gatsby", "svelte", "swagger-ui"}, attribute(n, "id"))
}
