package export

import (
	"bufio"
	"context"
	_ "embed" // for go:embed
	"fmt"
	"html"
	"strings"

	"kumi/lib/attach"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// head has a policy that forbids scripts and requests, as a second guard.
//
//go:embed head.html
var head string

// writeHTML leaves the Markdown to render: its parser would add a third to the start of every chat.
func writeHTML(ctx context.Context, out *bufio.Writer, d Document) error {
	render, err := sibling.Start("render", nil)
	if err != nil {
		return err
	}
	defer render.Close()
	_, _ = out.WriteString(strings.ReplaceAll(head, "{{title}}", html.EscapeString(d.title)))
	for section := range d.sections {
		class, _, _ := strings.Cut(section.Heading, " ")
		_, _ = fmt.Fprintf(out, "<section class=%q>\n<h2>%s</h2>\n", class, section.Heading)
		switch attachment := section.Attachment; {
		case attachment != nil:
			name := html.EscapeString(nameOf(attachment))
			switch {
			case attachment.MIME == attach.Text:
				_, _ = fmt.Fprintf(out, "<details><summary>%s</summary>%s</details>\n", name, preformatted(section.AttachedText()))
			case isImage(attachment):
				_, _ = fmt.Fprintf(out, "<img alt=\"%s\" src=\"%s\">\n", name, dataURI(attachment))
			default:
				_, _ = fmt.Fprintf(out, "<a download=\"%s\" href=\"%s\">%[1]s</a>\n", name, dataURI(attachment))
			}
		case section.Verbatim:
			_, _ = out.WriteString(preformatted(section.Text))
		case section.Typed:
			_, _ = fmt.Fprintf(out, "<p class=\"typed\">%s</p>\n", html.EscapeString(section.Text))
		default:
			var converted wire.Text
			if err := render.Do(ctx, "html", wire.Text{Text: section.Text}, &converted, nil); err != nil {
				return err
			}
			_, _ = out.WriteString(converted.Text)
		}
		_, _ = out.WriteString("</section>\n")
	}
	_, err = out.WriteString("</body>\n</html>\n")
	return err
}

func preformatted(text string) string { return "<pre>\n" + html.EscapeString(text) + "</pre>\n" }
