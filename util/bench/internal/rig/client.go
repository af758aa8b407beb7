package rig

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"kumi/util/bench/internal/peers"
)

// Folders says where the programs are. Its paths are absolute.
type Folders struct {
	Kumi, Peers string
	// Bench holds bench itself, bare, canned and meter.
	Bench string
}

// Client is a program and its arguments.
type Client struct {
	// Peer is nil for a program of ours.
	Peer *peers.Peer

	program string
	args    []string
	// runner is a command of the system's that starts the program.
	runner []string
}

// Bare is the bare Go HTTP client.
var Bare = Client{program: "bare"}

// Canned is the MCP server that answers from files.
var Canned = Client{program: "canned"}

// Meter runs its arguments, and writes what they cost to descriptor 3.
var Meter = Client{program: "meter"}

// Pi is that agent, which takes its task as the next argument.
var Pi = Peer(peers.Pi, "--offline", "--no-session", "--provider", "mock", "--model", "m", "-p")

// Kumi returns one of kumi's programs.
func Kumi(program string, args ...string) Client { return Client{program: program, args: args} }

// Peer returns a peer's program.
func Peer(peer *peers.Peer, args ...string) Client { return Client{Peer: peer, args: args} }

// With returns the client with more arguments.
func (c Client) With(args ...string) Client {
	c.args = slices.Concat(c.args, args)
	return c
}

// Under returns the client as started by a command such as xargs.
func (c Client) Under(runner ...string) Client {
	c.runner = runner
	return c
}

// IsBare reports whether the client prints the provider's response unparsed.
func (c Client) IsBare() bool { return c.program == Bare.program }

func (f Folders) find(c Client) (string, error) {
	switch {
	case c.Peer != nil:
		return c.Peer.Path(f.Peers)
	case c.IsBare(), c.program == Canned.program, c.program == Meter.program:
		return built(f.Bench, c.program)
	}
	return built(f.Kumi, c.program)
}

func built(dir, program string) (string, error) {
	path, err := exec.LookPath(filepath.Join(dir, program))
	if err != nil {
		return "", fmt.Errorf("%s is missing from %s; run make bench, which builds it", program, dir)
	}
	return path, nil
}
