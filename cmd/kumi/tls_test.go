package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// serveTLS puts a TLS server, $TLS, before the script's provider, and writes its certificate
// to ca.pem. $PROXY leads to that server and nowhere else, and logs to proxy.log.
func serveTLS(ts *testscript.TestScript, _ bool, _ []string) {
	provider, err := url.Parse(ts.Getenv("MOCK"))
	ts.Check(err)
	server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(provider))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS, server.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{selfSigned(ts)}}, true
	server.StartTLS()
	ts.Defer(server.Close)
	// Loopback is never proxied. 0.0.0.0 does not count as that, yet stays on this machine.
	ts.Setenv("TLS", fmt.Sprintf("https://0.0.0.0:%d", server.Listener.Addr().(*net.TCPAddr).Port))

	seen, err := os.Create(ts.MkAbs("proxy.log"))
	ts.Check(err)
	ts.Defer(func() { _ = seen.Close() })
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintln(seen, r.Method, r.Host, r.Header)
		tunnel(w, server.Listener.Addr().String())
	}))
	ts.Defer(proxy.Close)
	ts.Setenv("PROXY", proxy.Listener.Addr().String())
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

func selfSigned(ts *testscript.TestScript) tls.Certificate {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	ts.Check(err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4zero}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}
}
