// Package provider is the loopback server that every client talks to.
//
// It shares the machine with the client that is being timed, so its replies
// are rendered beforehand and it decodes no request.
package provider

import (
	"bytes"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// Script answers a request whose body has been read.
type Script func(w http.ResponseWriter, r *http.Request, body []byte)

// Traffic is what the provider saw of one client.
type Traffic struct {
	Requests     int    `json:"requests"`
	Connections  int    `json:"connections"`
	FirstRequest int    `json:"first_request_bytes"`
	Protocol     string `json:"protocol"`
}

// Provider serves one client at a time.
type Provider struct {
	// BaseURL includes the API's version.
	BaseURL string
	// Authority is the certificate, in PEM, that an HTTPS client must trust.
	Authority []byte
	// AnyMethod gives the script every request, and not only each POST.
	AnyMethod bool

	server   *http.Server
	listener net.Listener

	mu      sync.Mutex
	script  Script
	traffic Traffic
	body    bytes.Buffer
}

// Start serves plain HTTP.
func Start() (*Provider, error) {
	p, err := listen()
	if err != nil {
		return nil, err
	}
	p.BaseURL = "http://" + p.listener.Addr().String() + "/v1"
	go func() { _ = p.server.Serve(p.listener) }()
	return p, nil
}

// StartDistant serves HTTPS, with HTTP/2 on offer, as if from roundTrip away.
func StartDistant(roundTrip time.Duration) (*Provider, error) {
	certificate, authority, err := issueCertificate()
	if err != nil {
		return nil, err
	}
	p, err := listen()
	if err != nil {
		return nil, err
	}
	p.BaseURL, p.Authority = "https://"+p.listener.Addr().String()+"/v1", authority
	p.server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
	go func() { _ = p.server.ServeTLS(relay{p.listener, roundTrip}, "", "") }()
	return p, nil
}

func listen() (*Provider, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Provider{listener: listener}
	// A client that hangs up as it exits would be logged in the middle of a table.
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ConnState: p.countConnection, ErrorLog: log.New(io.Discard, "", 0)}
	return p, nil
}

// Close stops the provider.
func (p *Provider) Close() { _ = p.server.Close() }

// Play answers with script from now on, and forgets the traffic so far.
func (p *Provider) Play(script Script) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script, p.traffic = script, Traffic{}
	p.body.Reset()
}

// Seen returns the traffic since Play, and the body of the last request,
// which the next one overwrites.
func (p *Provider) Seen() (Traffic, []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.traffic, p.body.Bytes()
}

func (p *Provider) countConnection(_ net.Conn, state http.ConnState) {
	if state == http.StateNew {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.traffic.Connections++
	}
}

func (p *Provider) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.script == nil || r.Method != http.MethodPost && !p.AnyMethod {
		http.NotFound(w, r)
		return
	}
	p.body.Reset()
	if _, err := p.body.ReadFrom(r.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if p.traffic.Requests++; p.traffic.Requests == 1 {
		p.traffic.FirstRequest, p.traffic.Protocol = p.body.Len(), r.Proto
	}
	w.Header().Set("Content-Type", "text/event-stream")
	p.script(w, r, p.body.Bytes())
}
