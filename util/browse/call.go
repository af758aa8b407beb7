package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/daemon"
	"kumi/lib/desktop"
	"kumi/lib/exit"
	"kumi/lib/reach"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/util/browse/internal/browser"
)

const (
	defaultTimeout = 30
	// dumpIdle is how many seconds the browser that only dumps stays for the next one.
	dumpIdle = 60
)

// keeperFor returns the keeper of the caller's browser. A model has its own; so have the user's dumps, which need no window.
func keeperFor(dumps, offline bool) daemon.Daemon {
	name := "user"
	switch {
	case term.InAgent():
		name = "agent " + os.Getenv("KUMI_AGENT")
	case served():
		name = fmt.Sprint("served ", os.Getppid())
	case dumps:
		name = fmt.Sprint("dumps ", offline)
	}
	return daemon.Daemon{Kind: "browse", Name: name}
}

func setupFor(cmd *cli.Command, apart bool) (browser.Setup, error) {
	settings, err := config.Load()
	if err != nil {
		return browser.Setup{}, err
	}
	setup := browser.Setup{
		Program: settings.Browse.Program, Idle: settings.Browse.Idle, Offline: settings.Offline,
		Connect: cmd.String("connect"), Throwaway: reach.ForModel() || apart,
	}
	setup.Window = !setup.Throwaway && !cmd.Bool("headless") && !settings.Browse.Headless && desktop.HasDisplay()
	if setup.Throwaway && !reach.ForModel() {
		setup.Idle = min(setup.Idle, dumpIdle)
	}
	switch {
	case setup.Connect == "":
	case reach.ForModel():
		err = exit.Errorf(exit.Usage, "the user's own browser is closed to a model; leave out --connect")
	case setup.Throwaway:
		err = tool.Usagef(cmd, "%s URL always has a browser of its own, and takes no --connect", cmd.Name)
	case setup.Offline:
		err = exit.Errorf(exit.Config, "offline is set, and cannot be kept in your own browser; leave out --connect, or unset offline and KUMI_OFFLINE")
	}
	return setup, err
}

func dial(ctx context.Context, request browser.Request) (net.Conn, error) {
	command, setup := request.Command, request.Setup
	keeper := keeperFor(request.Apart(), setup.Offline)
	conn, err := keeper.Dial(ctx, nil)
	switch {
	case errors.Is(err, daemon.ErrOtherVersion):
		return nil, fmt.Errorf("the browser was %w; run browse close first", err)
	case !errors.Is(err, daemon.ErrNotRunning):
		return conn, err
	case setup.Connect != "":
	case command != "open" && !request.Apart() && command != "allow":
		return nil, browser.ErrNoPage
	default:
		if setup.Program, err = desktop.Chromium(setup.Program); err != nil {
			return nil, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	encoded, _ := wire.Encode(setup)
	start := exec.Command(self, "keep", string(encoded), strconv.Itoa(os.Getppid()))
	if served() {
		start.Dir = "." // which is a server's workspace
	}
	return keeper.Dial(ctx, start)
}

// send has the keeper carry out a command. The error is the command's own where there is a reply to print as well.
func send(ctx context.Context, cmd *cli.Command, request browser.Request) (reply browser.Reply, err error) {
	if request.Setup, err = setupFor(cmd, request.Apart()); err != nil {
		return reply, err
	}
	conn, err := dial(ctx, request)
	if err != nil {
		return reply, err
	}
	defer conn.Close()
	if err := rpc.NewClient("the browser", conn, conn).Do(ctx, commandRequest, request, &reply, nil); err != nil {
		return reply, err
	}
	for name, value := range reply.Data {
		tool.SetData(ctx, name, value)
	}
	if tool.SetData(ctx, "notes", reply.Notes); reply.Error != "" {
		return reply, exit.Errorf(reply.Code, "%s", reply.Error)
	}
	return reply, nil
}

// requestOf reads the flags. One that a command lacks reads as its zero value.
func requestOf(cmd *cli.Command) browser.Request {
	request := browser.Request{
		Command: cmd.Name, Args: cmd.Args().Slice(), Timeout: defaultTimeout,
		Accept: cmd.Bool("accept"), Answer: cmd.String("answer"), Element: cmd.String("element"), URL: cmd.String("url"),
		Offset: cmd.Int("offset"), Max: cmd.Int("max"), NewTab: cmd.Bool("new-tab"), Links: cmd.Bool("links"), Double: cmd.Bool("double"),
		Append: cmd.Bool("append"), Enter: cmd.Bool("enter"), Gone: cmd.Bool("gone"), Close: cmd.Bool("close"), Clear: cmd.Bool("clear"),
		Full: cmd.Bool("full"), Landscape: cmd.Bool("landscape"),
		Width: cmd.Int("width"), Height: cmd.Int("height"), Settle: cmd.Float("settle"), Quality: cmd.Int("quality"),
	}
	if cmd.IsSet("timeout") {
		request.Timeout = tool.Seconds(cmd.Float("timeout")).Seconds()
	}
	return request
}

// acting is a command whose result is what has happened, so that the notes are part of it.
func acting(prepare preparer) cli.ActionFunc { return run(prepare, true) }

// telling is a command whose stdout is one thing, with the notes on stderr.
func telling(prepare preparer) cli.ActionFunc { return run(prepare, false) }

// preparer, if not nil, completes a request with what only the caller has: its folder and its stdin.
type preparer func(context.Context, *browser.Request, *cli.Command) error

func run(prepare preparer, notesAreResult bool) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		request := requestOf(cmd)
		if prepare != nil {
			if err := prepare(ctx, &request, cmd); err != nil {
				return err
			}
		}
		reply, failure := send(ctx, cmd, request)
		var notes string
		for _, note := range reply.Notes {
			if notesAreResult {
				notes += "! " + note + "\n"
			} else {
				term.Warn("%s", note)
			}
		}
		_, err := fmt.Fprint(cmd.Writer, notes, reply.Text)
		return cmp.Or(failure, err)
	}
}

func closeBrowser(ctx context.Context, _ *cli.Command) error {
	for _, keeper := range []daemon.Daemon{keeperFor(false, false), keeperFor(true, false), keeperFor(true, true)} {
		if err := keeper.Stop(ctx); err != nil && !errors.Is(err, daemon.ErrNotRunning) {
			return err
		}
	}
	return nil
}
