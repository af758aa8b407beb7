// Wiki keeps, searches and answers from Markdown pages, in a folder that Obsidian opens.
package main

import (
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/tool"
)

func main() {
	debug.SetGCPercent(200) // a search in 10,000 pages then ends before the first collection, which costs a millisecond
	reads := func(takes string) map[string]any {
		return tool.Offer{Effect: tool.Reads, Private: true, Takes: takes}.Metadata()
	}
	tool.Filter(&cli.Command{
		Name: "wiki", Usage: "keep, search and ask Markdown pages and documents",
		Description: tool.Examples("The wiki is a folder that Obsidian opens: kumi's own, or the one that the setting wiki.dir names.\nA PAGE is named as in a [[link]]. --dir reads any other folder of notes or documents in place.",
			`echo 'Deploys run on [[Build server]].' | wiki write ops/Deploys`, `wiki search deploy key`, `wiki ask --dir ~/papers 'which sample sizes were used?'`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "dir", Usage: "read the folder `DIR` in place of the wiki, and change nothing in it", OnlyOnce: true},
			tool.RPCFlag(),
		},
		Action: serve,
		Commands: []*cli.Command{{
			Name: "search", ArgsUsage: "QUERY…", Usage: "print the passages that best match",
			Description: tool.Examples("Any word may match, so a whole question will do. Each passage stands under its file, line, page and heading.",
				`wiki search 'how do we rotate the deploy key?'`, `wiki search --dir ~/papers -n 10 attention`),
			Flags: searchFlags("print up to `N` passages", usualHits), Action: search, Metadata: reads("query:joined count by dir:path"),
		}, {
			Name: "ask", ArgsUsage: "QUESTION…", Usage: "answer a question from the passages that best match, and cite them",
			Description: tool.Examples("If no passage matches, no model is asked, and the exit status is 1.",
				`wiki ask 'how do we rotate the deploy key?'`, `wiki ask --dir ~/papers -m local/default 'which sample sizes were used?'`),
			Flags: append(searchFlags("give the model up to `N` passages", usualSources), answer.Flags()...), Action: ask,
			Metadata: tool.Offer{Effect: tool.Generates, Private: true, Online: true, Takes: "question:joined count model:model dir:path"}.Metadata(),
		}, {
			Name: "read", ArgsUsage: "PAGE", Usage: "print a page, or one section of it",
			Description: tool.Examples("PAGE is a name, a path or an alias, perhaps with #HEADING or #^BLOCK. A document is printed as Markdown.", `wiki read deploys`, `wiki read 'ops/Deploys#Rollback'`),
			Action:      read, Metadata: reads("page dir:path"),
		}, {
			Name: "list", ArgsUsage: "[FOLDER]", Usage: "print the path of each page and document",
			Description: tool.Examples("FOLDER is one within the wiki.", `wiki list`, `wiki list ops`),
			Action:      list, Metadata: reads("folder dir:path"),
		}, {
			Name: "links", ArgsUsage: "[PAGE]", Usage: "print a page's outgoing, incoming and broken links",
			Description: tool.Examples("With no PAGE, it prints every broken link. Tabs separate the kind, the place, the link, and where it leads or why it does not.", `wiki links deploys`, `wiki links`),
			Action:      links, Metadata: reads("page dir:path"),
		}, {
			Name: "write", ArgsUsage: "PAGE", Usage: "store stdin as a page",
			Description: tool.Examples("A page that is replaced goes to .trash, and keeps its front matter unless stdin has some.", `wiki write ops/Deploys < deploys.md`, `echo '- renewed the certificate' | wiki write --append Log`),
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "append", Aliases: []string{"a"}, Usage: "add to the end of the page"}},
			Action:      changing(write), Metadata: tool.Offer{Effect: tool.Changes, Private: true, Stdin: "the page, as Markdown", Takes: "page append"}.Metadata(),
		}, {
			Name: "add", ArgsUsage: "SOURCE…", Usage: "take in files, folders and web pages",
			Description: tool.Examples("Each document becomes a page that records its source. Adding it again brings that page up to date.", `wiki add report.pdf ~/handbook`, `wiki add https://go.dev/doc/effective_go`),
			Action:      changing(add), Metadata: tool.Offer{Effect: tool.Changes, Private: true, Online: true, Takes: "source:source"}.Metadata(),
		}, {
			Name: "mv", ArgsUsage: "PAGE NEW", Usage: "rename a page or an attachment, and rewrite the links to it",
			Description: tool.Examples("NEW is a path from the top of the wiki, or a folder. Nothing is overwritten.", `wiki mv Deploys ops/Releases`, `wiki mv 'Old plan' archive/`),
			Action:      changing(move), Metadata: tool.Offer{Effect: tool.Changes, Private: true, Takes: "page new"}.Metadata(),
		}, {
			Name: "rm", ArgsUsage: "PAGE…", Usage: "move pages to the wiki's .trash",
			Description: tool.Examples("Links to them are left as they are; wiki links lists them.", `wiki rm 'Old plan'`),
			Action:      changing(remove), Metadata: tool.Offer{Effect: tool.Changes, Private: true, Takes: "page"}.Metadata(),
		}},
	})
}

func searchFlags(count string, usual int) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "count", Aliases: []string{"n"}, Usage: count, Value: usual, Validator: tool.Positive[int]},
		&cli.StringFlag{Name: "by", Usage: "rank by `WAY`: keyword or vector; else by both, if embedding_model is set", Validator: tool.OneOf("keyword", "vector")},
	}
}
