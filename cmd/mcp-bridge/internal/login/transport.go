// Package login keeps OAuth logins to remote servers, and puts their tokens on requests. Package flow makes them.
//
// The key store is the truth, and each request looks at its folder, so that a
// login or a logout needs no word to whoever holds a connection.
package login

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"kumi/cmd/mcp-bridge/internal/arguments"
	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/wire"
)

// Transport adds the server's stored token to each request, and refreshes it. Where the user must log in, it fails with the kind auth.
//
// Next must add nothing of the server's, since it also takes the requests to the authorization server. The transport's own errors
// are each a *wire.Failure, and mean that the server has not acted on the request.
func Transport(server servers.Server, next http.RoundTripper) http.RoundTripper {
	return &transport{server, next, holderOf(PlaceOf(server))}
}

type transport struct {
	server servers.Server
	next   http.RoundTripper
	holder *holder
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isAt(t.server, request.URL) {
		return t.next.RoundTrip(request)
	}
	if HasOwnAuthorization(t.server) {
		response, err := t.next.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusUnauthorized {
			return response, err
		}
		_ = response.Body.Close()
		return nil, wire.Failf(wire.KindAuth, "%s refused its Authorization header (401); check that header in %s, or remove it and run %s",
			t.server.Name, Entry(t.server), Command(t.server.Name))
	}
	request, err := repeatable(request)
	if err != nil {
		return nil, err
	}
	for rejected := ""; ; {
		token, err := t.holder.token(request.Context(), t, rejected)
		if err != nil {
			return nil, wire.AsFailure(err)
		}
		response, err := t.send(request, token)
		if err != nil {
			return nil, err
		}
		challenge := Challenge(response)
		lacksScope := response.StatusCode == http.StatusForbidden && challenge["error"] == "insufficient_scope"
		if response.StatusCode != http.StatusUnauthorized && !lacksScope {
			return response, nil
		}
		_ = response.Body.Close()
		switch {
		case lacksScope:
			return nil, t.needsScope(challenge["scope"])
		case token == "" && len(t.server.Headers) > 0:
			return nil, wire.Failf(wire.KindAuth, "%s needs a login; run %s, or check its headers in %s", t.server.Name, Command(t.server.Name), Entry(t.server))
		case token == "":
			return nil, mustLogIn(t.server, "%s needs a login", t.server.Name)
		case rejected != "":
			return nil, mustLogIn(t.server, "%s refuses its login, though that has just been renewed", t.server.Name)
		}
		rejected = token
	}
}

// repeatable returns a request whose body is read through GetBody alone.
func repeatable(request *http.Request) (*http.Request, error) {
	if request.Body == nil {
		return request, nil
	}
	defer request.Body.Close()
	if request.GetBody != nil || request.Body == http.NoBody {
		return request, nil
	}
	body, err := io.ReadAll(request.Body)
	request = request.Clone(request.Context())
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	return request, err
}

// send puts the token on a copy, which a redirect does not inherit from.
func (t *transport) send(request *http.Request, token string) (_ *http.Response, err error) {
	request = request.Clone(request.Context())
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return t.next.RoundTrip(request)
}

// needsScope leaves it to the user to ask for more, having seen what.
func (t *transport) needsScope(scope string) error {
	wanted := "SCOPE"
	if scopes := strings.Fields(scope); len(scopes) > 0 {
		wanted = arguments.Word(fmt.Sprintf("%.2000s", strings.Join(scopes, " ")))
	}
	return wire.Failf(wire.KindAuth, "the login to %s does not cover this; run %s --scope %s", t.server.Name, Command(t.server.Name), wanted)
}

func mustLogIn(server servers.Server, format string, args ...any) error {
	return wire.Failf(wire.KindAuth, "%s; run %s", fmt.Sprintf(format, args...), Command(server.Name))
}

// Entry names the place of a server's definition.
func Entry(server servers.Server) string {
	if server.Source == "" {
		return "its definition"
	}
	return server.Source
}
