package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

// usualPort stays the same so that a browser keeps its theme and drafts, and an open tab outlives a restart.
const usualPort = 5864

func listenFlags() []cli.Flag {
	return []cli.Flag{
		&cli.Uint16Flag{Name: "port", Value: usualPort, Usage: "listen on port `N`; 0 takes a free one, as does the default if it is in use"},
		&cli.StringFlag{Name: "listen", Value: "127.0.0.1", Usage: "listen on `ADDRESS`, with or without a port; any but loopback needs TLS or --no-tls"},
		&cli.StringFlag{Name: "tls-cert", Usage: "serve HTTPS with the certificate in `FILE`"},
		&cli.StringFlag{Name: "tls-key", Usage: "and the private key in `FILE`"},
		&cli.BoolFlag{Name: "no-tls", Usage: "send the token, keys and conversations over the network in the clear"},
		&cli.StringSliceFlag{Name: "host", Usage: "also answer to the host `NAME`, such as a proxy's"},
	}
}

// door is where web listens.
type door struct {
	net.Listener
	address url.URL
	// names are the hosts that it answers to, beside localhost and IP addresses.
	names []string
}

func (d *door) with(token string) string { return d.address.String() + "/?token=" + token }

func listen(cmd *cli.Command) (*door, error) {
	host, port, err := net.SplitHostPort(cmd.String("listen"))
	isUsual := err != nil && !cmd.IsSet("port")
	if err != nil {
		host, port = strings.Trim(cmd.String("listen"), "[]"), strconv.Itoa(int(cmd.Uint16("port")))
	} else if cmd.IsSet("port") {
		return nil, tool.Usagef(cmd, "--listen and --port both name a port")
	}
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, tool.Usagef(cmd, "--listen: %v", err)
	}
	secure, err := tlsOf(cmd)
	if err != nil {
		return nil, err
	}
	if !address.IP.IsLoopback() && secure == nil {
		if !cmd.Bool("no-tls") {
			return nil, exit.Errorf(exit.Usage, "on %s anybody on the network could read the token, and then run commands as you; give --tls-cert and --tls-key, or --no-tls on a network that you trust", address)
		}
		term.Warn("the token, keys and conversations cross the network in the clear")
	}
	listener, err := net.ListenTCP("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) && isUsual {
		address.Port = 0
		listener, err = net.ListenTCP("tcp", address)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port or --listen", err)
	}
	d := &door{Listener: listener, address: url.URL{Scheme: "http"}, names: cmd.StringSlice("host")}
	if secure != nil {
		d.Listener, d.address.Scheme = tls.NewListener(listener, secure), "https"
		d.names = append(d.names, secure.Certificates[0].Leaf.DNSNames...)
	}
	if address.IP == nil || address.IP.IsUnspecified() {
		machine, _ := os.Hostname()
		host = cmp.Or(append(d.names, machine, "localhost")...)
	}
	d.names, d.address.Host = append(d.names, host), net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return d, nil
}

func tlsOf(cmd *cli.Command) (*tls.Config, error) {
	if cmd.IsSet("tls-cert") != cmd.IsSet("tls-key") {
		return nil, tool.Usagef(cmd, "--tls-cert and --tls-key go together")
	}
	if !cmd.IsSet("tls-cert") {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(cmd.String("tls-cert"), cmd.String("tls-key"))
	if err != nil {
		return nil, exit.Errorf(exit.Config, "cannot use the certificate: %w; give two PEM files that belong together", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}
