// Package proxy is a confined command's one way to the network.
//
// It follows no redirect and resolves no name for the command, so each hop is
// a new request to judge, and a host that is not allowed costs not even a lookup.
package proxy

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strconv"
	"sync"

	"kumi/lib/confine"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// mostNamed keeps a command from filling stderr, or memory, with made-up hosts.
const mostNamed = 100

// Proxy serves HTTP and CONNECT.
type Proxy struct {
	Hosts   []string
	Ports   []int
	Offline bool
	// Ask is asked about each connection that Hosts does not cover. Without it, they are named on stderr.
	Ask func(context.Context, wire.Host) error
	// Modules serves the requests that are for the proxy itself.
	Modules http.Handler
	// Upstream and Lookup are the user's own proxy and resolver.
	Upstream func(*http.Request) (*url.URL, error)
	Lookup   func(ctx context.Context, network, host string) ([]netip.Addr, error)

	mutex sync.Mutex
	named map[string]bool
}

// Serve returns when the listener is closed.
func (p *Proxy) Serve(listener net.Listener) {
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     &http.Transport{Proxy: p.Upstream, DialContext: p.dialFor, DisableCompression: true, MaxIdleConnsPerHost: 16},
		FlushInterval: -1, ErrorLog: quiet, ErrorHandler: p.fail,
	}
	server := http.Server{ErrorLog: quiet, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Host == "" || r.URL.Host == listener.Addr().String() && r.Method != http.MethodConnect {
			p.Modules.ServeHTTP(w, r)
			return
		}
		to, err := destination(r)
		if err != nil {
			http.Error(w, "sandbox: "+err.Error(), http.StatusBadRequest)
			return
		}
		if err := p.judge(r.Context(), to); err != nil {
			p.fail(w, r, err)
		} else if r.Method == http.MethodConnect {
			p.tunnel(w, r, to)
		} else {
			forward.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), destinationKey{}, to)))
		}
	})}
	_ = server.Serve(listener)
}

func destination(r *http.Request) (wire.Host, error) {
	to := wire.Host{Host: confine.Canonical(r.URL.Hostname()), Port: map[string]int{"http": 80, "https": 443}[r.URL.Scheme]}
	if r.URL.Port() != "" {
		to.Port, _ = strconv.Atoi(r.URL.Port())
	}
	if to.Host == "" || confine.CheckPort(to.Port) != nil {
		return to, fmt.Errorf("%.100q is no host and port", r.URL.Host)
	}
	return to, nil
}

func address(to wire.Host) string { return net.JoinHostPort(to.Host, strconv.Itoa(to.Port)) }

// blocked is a refusal, as against a failure to connect.
type blocked struct {
	to  wire.Host
	why string
}

func (b blocked) Error() string { return fmt.Sprintf("blocked %s: %s", spelt(b.to), b.why) }

func spelt(to wire.Host) string {
	if (to.Port == 80 || to.Port == 443) && !confine.IsLoopback(to.Host) {
		return to.Host
	}
	return address(to)
}

func (p *Proxy) judge(ctx context.Context, to wire.Host) error {
	switch {
	case p.Offline && !confine.IsLoopback(to.Host) && p.Ask == nil:
		return blocked{to, "offline is set; unset offline and KUMI_OFFLINE"}
	case p.allows(to) && (!p.Offline || confine.IsLoopback(to.Host)):
		return nil
	case p.Ask != nil:
		err := p.Ask(ctx, to)
		if err == nil && p.Offline && !confine.IsLoopback(to.Host) {
			return blocked{to, "offline is set"}
		} else if err != nil {
			return blocked{to, err.Error()}
		}
		return nil
	case confine.Allows([]string{confine.Registries}, to.Host, to.Port):
		return blocked{to, "allow it with --allow-host " + confine.Registries}
	}
	return blocked{to, "allow it with --allow-host " + spelt(to)}
}

func (p *Proxy) name(refusal blocked) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.named == nil {
		p.named = map[string]bool{}
	}
	if p.Ask != nil || p.named[spelt(refusal.to)] || len(p.named) > mostNamed {
		return
	}
	if p.named[spelt(refusal.to)] = true; len(p.named) > mostNamed {
		term.Warn("blocked more than %d hosts; no more are named", mostNamed)
	} else {
		term.Warn("%v", refusal)
	}
}
