package main

import (
	"context"
	"io"
	"net"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/cmd/sandbox/internal/job"
	"kumi/cmd/sandbox/internal/plan"
	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/exit"
	"kumi/lib/process"
	"kumi/lib/proxy"
	"kumi/lib/reach"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func run(ctx context.Context, cmd *cli.Command) error {
	if !cmd.Args().Present() && !cmd.Bool("explain") {
		return tool.Usagef(cmd, "COMMAND is missing")
	}
	process.KeepDescriptors()
	settings, err := config.Load()
	if err != nil {
		return err
	}
	options, err := optionsOf(cmd, settings)
	if err != nil {
		return err
	}
	j := job.Job{Argv: cmd.Args().Slice(), Stdout: os.Stdout, Proxy: &proxy.Proxy{Rule: reach.Rule{Open: options.Openings, Offline: settings.Offline}}}
	if j.Proxy.Ask, err = asker(cmd); err != nil {
		return err
	} else if j.Proxy.Ask == nil {
		j.Proxy.OnBlocked = nameBlocked()
	}
	if cmd.Bool("explain") {
		j.Argv, j.Stdout = []string{"/bin/sh", "-c", ":"}, io.Discard // to learn whether there is any confinement
	} else if cmd.Bool("json") {
		j.Stdout = cmd.Writer
	}
	j.Interrupted = make(chan struct{}, 1)
	tool.OnInterrupt(func() { // Ctrl-C is the command's to handle
		select {
		case j.Interrupted <- struct{}{}:
		default:
		}
	})
	status, err := confined(ctx, options, &j)
	switch {
	case err != nil:
		return err
	case cmd.Bool("explain"):
		return explain(ctx, cmd.Writer, j)
	case status.Signaled() && status.Signal() == syscall.SIGINT && len(j.Interrupted) > 0 && !cmd.Bool("json"):
		// After a plain exit, the calling shell would go on with its loop.
		signal.Reset(syscall.SIGINT)
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		time.Sleep(time.Second)
	}
	tool.SetData(ctx, "status", process.Status(status))
	if status != 0 {
		return exit.Quietly(process.Status(status))
	}
	return nil
}

func optionsOf(cmd *cli.Command, settings *config.Settings) (plan.Options, error) {
	options := plan.Options{
		Openings: confine.FromFlags(cmd), Workspace: cmd.String("workspace"), ReadOnly: cmd.Bool("read-only"),
		Sockets: cmd.StringSlice("socket"), PassEnv: cmd.StringSlice("pass-env"),
	}
	if slices.Contains(slices.Concat(options.Write, options.Read, options.Sockets), "") {
		return options, tool.Usagef(cmd, "a path is empty")
	}
	if options.Net && settings.Offline {
		return options, exit.Errorf(exit.Config, "--net opens the whole network, and offline is set; drop --net, or unset offline and KUMI_OFFLINE")
	}
	options.Keys = settings.KeyVariables()
	// Most programs go around a proxy to reach localhost.
	for _, host := range options.Hosts {
		if pattern, _ := confine.ParsePattern(host); pattern.Port != 0 && !pattern.Below && (pattern.Host == "localhost" || slices.Contains(confine.Loopbacks, pattern.Host)) {
			options.Ports = append(options.Ports, pattern.Port)
		}
	}
	options.Ports = slices.Compact(slices.Sorted(slices.Values(options.Ports)))
	return options, nil
}

func asker(cmd *cli.Command) (func(context.Context, confine.Host) error, error) {
	if !cmd.IsSet("ask-fd") {
		return nil, nil
	}
	descriptor := cmd.Int("ask-fd")
	if kind, err := syscall.GetsockoptInt(descriptor, syscall.SOL_SOCKET, syscall.SO_TYPE); err != nil || kind != syscall.SOCK_STREAM || descriptor <= 2 {
		return nil, tool.Usagef(cmd, "--ask-fd needs a stream socket on a descriptor above 2, and %d is none", descriptor)
	}
	socket, err := net.FileConn(os.NewFile(uintptr(descriptor), "--ask-fd"))
	if err != nil {
		return nil, err
	}
	client := rpc.NewClient("the program that allows hosts", socket, socket)
	return func(ctx context.Context, host confine.Host) error {
		return client.Do(ctx, wire.HostRequest, host, nil, nil)
	}, nil
}
