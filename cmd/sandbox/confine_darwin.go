package main

import (
	"context"
	"net"
	"syscall"

	"kumi/cmd/sandbox/internal/job"
	"kumi/cmd/sandbox/internal/plan"
	"kumi/cmd/sandbox/internal/seatbelt"
	"kumi/lib/files"
)

func actAsFirstProcess() {}

func confined(ctx context.Context, options plan.Options, j *job.Job) (status syscall.WaitStatus, err error) {
	// The path is short, as sockets in it need, and has no symlinks.
	scratch, err := files.NewScratch("/private/tmp", "sandbox-")
	if err != nil {
		return 0, err
	}
	defer scratch.Remove()
	options.Scratch = scratch.Path
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	if !options.Net {
		options.Proxy = listener.Addr().String()
	}
	return j.Run(ctx, options, func() (syscall.WaitStatus, error) {
		go j.Proxy.Serve(listener)
		return seatbelt.Run(ctx, *j, listener.Addr().(*net.TCPAddr).Port)
	})
}

func mechanism() string { return "Seatbelt" }
