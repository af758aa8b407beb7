// Browse drives a real browser, which stays open between commands.
package main

import (
	"os"

	"github.com/urfave/cli/v3"

	"kumi/lib/outputs"
	"kumi/lib/tool"
)

func main() {
	os.Args = withConnectValue(os.Args)
	tool.Filter(&cli.Command{
		Name: "browse", Usage: "drive a real browser, which stays open between commands",
		Description: tool.Examples(`read prints the page's text, and each control with a reference: [e2 textbox "Email"].
The actions take that reference, and print what has changed.`,
			"browse open https://example.com/login", "browse type e2 ada@example.com", "browse click e4", "browse screenshot --full", "browse close"),
		Flags: []cli.Flag{
			tool.TimeoutFlag("give up after `SECONDS` (default: 30)"),
			&cli.StringFlag{Name: "connect", Usage: "join your own browser; after = comes its port or `ADDRESS`, where it has to be named"},
		},
		Commands: append(append(pageCommands(), actionCommands()...), outputCommands()...),
	})
}

func switchFlag(name, usage string) cli.Flag { return &cli.BoolFlag{Name: name, Usage: usage} }

func elementFlag(usage string) cli.Flag { return &cli.StringFlag{Name: "element", Usage: usage} }

// withDialogs adds the flags of a command that may raise a dialog.
func withDialogs(flags ...cli.Flag) []cli.Flag {
	return append(flags, switchFlag("accept", "say yes to dialogs, which are otherwise dismissed"),
		&cli.StringFlag{Name: "answer", Usage: "say yes to dialogs, and give a prompt this `TEXT`"})
}

func offer(effect tool.Effect, takes string) map[string]any {
	return tool.Offer{Effect: effect, Online: true, Takes: takes}.Metadata()
}

// offerToGo is for a command that only reads, unless it says yes to a dialog.
func offerToGo(takes string) map[string]any {
	return tool.Offer{Effect: tool.Reads, Online: true, Takes: takes, Risky: "accept"}.Metadata()
}

func pageCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "open", Usage: "load a page, and print the start of its outline", ArgsUsage: "URL",
		Description: tool.Examples("URL may also be a host or a file. The browser starts if it must.", "browse open example.com", "browse open --new-tab report.html"),
		Flags:       withDialogs(switchFlag("new-tab", "keep the current page open"), switchFlag("headless", "start the browser with no window")),
		Action:      acting(withAddress), Metadata: offerToGo("url new-tab timeout"),
	}, {
		Name: "read", Usage: "print the page's text, with a reference for each control",
		Description: tool.Examples("Frames and shadow DOM are included. A reference lasts as long as its element.", "browse read", "browse read --offset 120"),
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "offset", Usage: "skip `N` lines", Validator: tool.NotNegative, HideDefault: true},
			&cli.IntFlag{Name: "max", Usage: "print at most `N` bytes", Value: 16000, Validator: tool.Positive[int]},
			switchFlag("links", "show where links lead"),
		},
		Action: telling(nil), Metadata: offer(tool.Reads, "offset max links"),
	}, {
		Name: "wait", Usage: "wait for a text, an element or an address, or until the page settles", ArgsUsage: "[TEXT]",
		Description: tool.Examples("All that is given must hold.", "browse wait 'Order placed'", "browse wait --gone --element .spinner"),
		Flags: []cli.Flag{
			elementFlag("wait until something that matches `CSS` is shown"), &cli.StringFlag{Name: "url", Usage: "wait until the address holds `PART`"},
			switchFlag("gone", "wait for the opposite"),
		},
		Action: acting(withCondition), Metadata: offer(tool.Reads, "text element url gone timeout"),
	}, {
		Name: "back", Usage: "go to the page before", Description: tool.Examples("It prints what has changed.", "browse back"),
		Flags: withDialogs(), Action: acting(nil), Metadata: offerToGo(""),
	}, {
		Name: "forward", Usage: "undo a back", Description: tool.Examples("It prints what has changed.", "browse forward"),
		Flags: withDialogs(), Action: acting(nil),
	}, {
		Name: "tabs", Usage: "list the tabs, or go to one", ArgsUsage: "[NUMBER]",
		Description: tool.Examples("A * marks the one that commands work on.", "browse tabs", "browse tabs 2", "browse tabs --close"),
		Flags:       []cli.Flag{switchFlag("close", "close that tab, or the current one")},
		Action:      telling(nil), Metadata: offer(tool.Reads, "number close"),
	}, {
		Name: "allow", Usage: "have the agent ask the user for hosts that a page needs", ArgsUsage: "HOST…",
		Description: tool.Examples("Open the page again afterwards.", "browse allow cdn.example.com"), Action: telling(onlyForModel),
	}, {
		Name: "close", Usage: "close the browser, or let go of your own",
		Description: tool.Examples("Logins stay in the profile.", "browse close"), Action: closeBrowser,
	}, {
		Name: "keep", Usage: "hold the browser between commands", ArgsUsage: "SETUP PID", Hidden: true, Action: keep,
	}}
}

func actionCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "click", Usage: "click a control", ArgsUsage: "REF",
		Description: tool.Examples("One that is covered, disabled or gone is an error.", "browse click e4", "browse click --accept e7", "browse click --file cv.pdf e9"),
		Flags:       withDialogs(switchFlag("double", "click twice"), &cli.StringSliceFlag{Name: "file", Usage: "give `PATH` to the file chooser that it opens"}),
		Action:      acting(withFiles), Metadata: offer(tool.Changes, "ref double accept answer"),
	}, {
		Name: "type", Usage: "replace the text of a field", ArgsUsage: "REF TEXT",
		Description: tool.Examples("A TEXT of - is read from stdin.", "browse type --enter e2 'miso soup'", "pass show shop | browse type e3 -"),
		Flags:       withDialogs(switchFlag("append", "keep the text that is there"), switchFlag("enter", "press Enter afterwards")),
		Action:      acting(withStdin), Metadata: offer(tool.Changes, "ref text append enter accept"),
	}, {
		Name: "press", Usage: "press keys, one after another", ArgsUsage: "KEY…",
		Description: tool.Examples("A KEY is a character or a name, after any modifiers.", "browse press Escape", "browse press Control+A Delete"),
		Flags:       withDialogs(elementFlag("focus `REF` first")),
		Action:      acting(nil), Metadata: offer(tool.Changes, "key element accept"),
	}, {
		Name: "select", Usage: "choose in a select", ArgsUsage: "REF OPTION…",
		Description: tool.Examples("An OPTION is its text or its value.", "browse select e5 Japan"),
		Flags:       withDialogs(), Action: acting(nil), Metadata: offer(tool.Changes, "ref option accept"),
	}, {
		Name: "hover", Usage: "move the pointer onto a control", ArgsUsage: "REF",
		Description: tool.Examples("This opens the menus that need it.", "browse hover e3"), Action: acting(nil),
	}, {
		Name: "scroll", Usage: "scroll down, up, to the top or bottom, or to a control", ArgsUsage: "[WHERE]",
		Description: tool.Examples("WHERE is down, up, top, bottom or a REF. read shows the whole page as it is; scrolling makes some load more.", "browse scroll bottom"),
		Flags:       []cli.Flag{elementFlag("scroll the box or frame that holds `REF`")},
		Action:      acting(nil), Metadata: offer(tool.Reads, "where element"),
	}, {
		Name: "eval", Usage: "run JavaScript in the page, and print its value", ArgsUsage: "JS",
		Description: tool.Examples("A string is printed as it is, and the rest as JSON. await works. A JS of - is read from stdin.", "browse eval document.title"),
		Flags:       withDialogs(), Action: telling(withStdin), Metadata: offer(tool.Changes, "js"),
	}}
}

func outputCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "console", Usage: "print the page's messages and errors",
		Description: tool.Examples("They are kept from the last open.", "browse console | grep ^error"),
		Flags:       []cli.Flag{switchFlag("clear", "forget them afterwards")},
		Action:      telling(nil), Metadata: offer(tool.Reads, "clear"),
	}, {
		Name: "screenshot", Usage: "save a picture of the page, and print its path", ArgsUsage: "[URL]",
		Description: tool.Examples("It is a PNG, unless --format or the file's name says otherwise. A URL is loaded with no cookies, and leaves the open tabs alone.",
			"browse screenshot", "browse screenshot --element '#chart' -o chart.png", "browse screenshot --full --width 390 example.com"),
		Flags: []cli.Flag{
			switchFlag("full", "take the whole page, not only what is in view"), elementFlag("take what matches `CSS`, or a reference"),
			&cli.IntFlag{Name: "width", Usage: "give a URL a viewport `N` pixels wide", Value: 1280, Validator: tool.Positive[int]},
			&cli.IntFlag{Name: "height", Usage: "give a URL a viewport `N` pixels high", Value: 800, Validator: tool.Positive[int]},
			&cli.FloatFlag{Name: "settle", Usage: "wait at most `SECONDS` for a URL's requests and changes to end", Value: 8},
			outputs.Flag(), outputs.FormatFlag("png, jpeg or webp"), outputs.QualityFlag(),
		},
		Action: capture, Metadata: offer(tool.Generates, "full element"),
	}, {
		Name: "pdf", Usage: "print the page to a PDF, and print its path",
		Description: tool.Examples("The page's styles for print apply.", "browse pdf -o invoice.pdf"),
		Flags:       []cli.Flag{switchFlag("landscape", "turn the paper"), outputs.Flag()}, Action: capture,
	}, {
		Name: "dump", Usage: "print a page's HTML once its scripts have run", ArgsUsage: "URL",
		Description: tool.Examples("It has no cookies, and leaves the open tabs alone.", "browse dump https://example.com/app > app.html"),
		Action:      telling(withAddress),
	}}
}
