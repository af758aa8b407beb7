package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"time"

	"kumi/lib/confine"
	"kumi/lib/wire"
)

const (
	connectTime = 30 * time.Second
	// addressTime is what one address gets, where a name has others still to try.
	addressTime = 3 * time.Second
)

type destinationKey struct{}

// metadata are the clouds' services for credentials that lie outside the link-local ranges.
var metadata = []string{"fd00:ec2::254", "fd20:ce::254", "100.100.100.200", "168.63.129.16"}

func isLocal(address netip.Addr) bool {
	return !address.IsGlobalUnicast() || slices.Contains(metadata, address.String()) || address.Is4() && address.As4()[0] == 0
}

func (p *Proxy) allows(to wire.Host) bool {
	return confine.Allows(p.Hosts, to.Host, to.Port) ||
		slices.Contains(p.Ports, to.Port) && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, to.Host)
}

// dial connects to an allowed host. It dials the very addresses that it has checked.
func (p *Proxy) dial(ctx context.Context, to wire.Host) (connection net.Conn, err error) {
	if _, err := netip.ParseAddr(to.Host); err == nil {
		return (&net.Dialer{Timeout: connectTime}).DialContext(ctx, "tcp", address(to))
	}
	if to.Host == "localhost" {
		return DialLoopback(to.Port)
	}
	found, err := p.Lookup(ctx, "ip", to.Host)
	for i, ip := range found {
		next, dialer := wire.Host{Host: ip.Unmap().String(), Port: to.Port}, net.Dialer{Timeout: addressTime}
		if i == len(found)-1 {
			dialer.Timeout = connectTime
		}
		if isLocal(ip.Unmap()) && !p.allows(next) {
			err = blocked{to, fmt.Sprintf("it stands for %s, a local address; if you mean that, add --allow-host %s", next.Host, address(next))}
		} else if connection, err = dialer.DialContext(ctx, "tcp", address(next)); err == nil {
			break
		}
	}
	return connection, err
}

// dialFor is the transport's dialler, which is also how it reaches the user's own proxy.
func (p *Proxy) dialFor(ctx context.Context, network, target string) (net.Conn, error) {
	to := ctx.Value(destinationKey{}).(wire.Host)
	if host, port, _ := net.SplitHostPort(target); confine.Canonical(host) == to.Host {
		if number, _ := strconv.Atoi(port); number == to.Port {
			return p.dial(ctx, to)
		}
	}
	return (&net.Dialer{Timeout: connectTime}).DialContext(ctx, network, target)
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request, to wire.Host) {
	var far net.Conn
	upstream, err := p.Upstream(&http.Request{URL: &url.URL{Scheme: "https", Host: address(to)}})
	if upstream != nil {
		far, err = through(r.Context(), upstream, to)
	} else if err == nil {
		far, err = p.dial(r.Context(), to)
	}
	if err != nil {
		p.fail(w, r, err)
		return
	}
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = far.Close()
		return
	}
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	_, _ = io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n")
	_, _ = far.Write(early)
	Join(near, far)
}

// through asks the user's own proxy for a tunnel.
func through(ctx context.Context, upstream *url.URL, to wire.Host) (net.Conn, error) {
	port := map[string]string{"http": "80", "https": "443"}[upstream.Scheme]
	if port == "" {
		return nil, fmt.Errorf("your proxy speaks %s, which the sandbox does not; set HTTPS_PROXY to an http or https one", upstream.Scheme)
	}
	if upstream.Port() != "" {
		port = upstream.Port()
	}
	connection, err := (&net.Dialer{Timeout: connectTime}).DialContext(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), port))
	if err != nil {
		return nil, fmt.Errorf("cannot reach your proxy: %w", err)
	}
	if upstream.Scheme == "https" {
		connection = tls.Client(connection, &tls.Config{ServerName: upstream.Hostname()})
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address(to)}, Host: address(to), Header: http.Header{}}
	if password, _ := upstream.User.Password(); upstream.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(upstream.User.Username()+":"+password)))
	}
	_ = connection.SetDeadline(time.Now().Add(connectTime))
	_ = request.Write(connection)                                                        // a fault shows in the reading
	response, err := http.ReadResponse(bufio.NewReader(byteByByte{connection}), request) //nolint:bodyclose // its body is the tunnel
	if err == nil && response.StatusCode != http.StatusOK {
		err = errors.New("your proxy answered " + response.Status)
	}
	if err != nil {
		_ = connection.Close()
		return nil, err
	}
	return connection, connection.SetDeadline(time.Time{})
}

// byteByByte leaves in the connection what follows a response's head.
type byteByByte struct{ io.Reader }

func (b byteByByte) Read(into []byte) (int, error) { return b.Reader.Read(into[:1]) }

func (p *Proxy) fail(w http.ResponseWriter, _ *http.Request, err error) {
	status := http.StatusBadGateway
	if refusal, ok := errors.AsType[blocked](err); ok {
		status = http.StatusForbidden
		p.name(refusal)
	}
	http.Error(w, "sandbox: "+err.Error(), status)
}
