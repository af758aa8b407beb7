package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"

	"kumi/cmd/sandbox/internal/bubblewrap"
	"kumi/cmd/sandbox/internal/channel"
	"kumi/cmd/sandbox/internal/inside"
	"kumi/cmd/sandbox/internal/job"
	"kumi/cmd/sandbox/internal/plan"
	"kumi/lib/exit"
)

// usualProxyPort is above the ports that Linux hands out.
const usualProxyPort = 61080

// actAsFirstProcess does not return, if bubblewrap has started this process.
func actAsFirstProcess() {
	if os.Getpid() != 1 || len(os.Args) < 4 || os.Args[1] != channel.Marker {
		return
	}
	err := inside.Run(os.Args[2], os.Args[3:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(exit.Status(err))
}

func confined(ctx context.Context, options plan.Options, j *job.Job) (syscall.WaitStatus, error) {
	port := usualProxyPort
	for slices.Contains(options.Ports, port) {
		port++
	}
	if !options.Net {
		options.Proxy = fmt.Sprintf("127.0.0.1:%d", port)
	}
	return j.Run(ctx, options, func() (syscall.WaitStatus, error) { return bubblewrap.Run(ctx, *j, port) })
}

func mechanism() string {
	if inside.CanSupervise() {
		return "bubblewrap"
	}
	return "bubblewrap; this kernel cannot refuse the Unix sockets that you make later in a visible folder, or with --net, abstract ones"
}
