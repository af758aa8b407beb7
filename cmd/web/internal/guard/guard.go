// Package guard decides which requests reach the server, which can run commands.
//
// The token of the printed address is exchanged for a cookie and a key. A browser
// sends a host's cookies to each of its ports, and so to any other server on this
// machine that the user opens. The cookie alone therefore gets only the pages. All
// else also needs the key, which the page keeps where no other port can read it.
package guard

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// API is the start of every path that needs the key.
const API = "/api/"

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; media-src 'self'; connect-src 'self'; frame-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types markdown"
	ticketLife = 2 * time.Minute
)

// Guard is safe for concurrent use.
type Guard struct {
	Token       string
	cookie, key string
	cookieName  string
	hosts       []string

	mu     sync.Mutex
	ticket string
}

// New returns a guard for the server on port, which answers to these names beside localhost and any IP address.
func New(port string, hosts []string) *Guard {
	return &Guard{Token: rand.Text(), cookie: rand.Text(), key: rand.Text(), cookieName: "kumi-" + port, hosts: append([]string{"localhost"}, hosts...)}
}

// Ticket returns a token that works once, and soon. It is for a browser's command line, which other users can read.
func (g *Guard) Ticket() string {
	ticket := rand.Text()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ticket = ticket
	time.AfterFunc(ticketLife, func() { g.redeem(ticket) })
	return ticket
}

func (g *Guard) redeem(given string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	valid := g.ticket != "" && same(given, g.ticket)
	if valid {
		g.ticket = ""
	}
	return valid
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// Wrap returns next behind the checks.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("X-DNS-Prefetch-Control", "off")
		header.Set("Cache-Control", "no-store")
		query, isAPI := r.URL.Query(), strings.HasPrefix(r.URL.Path, API)
		isEntry := r.URL.Path == "/" && query.Has("token") && r.Method == http.MethodGet
		hasToken := same(query.Get("token"), g.Token) || same(r.Header.Get("Authorization"), "Bearer "+g.Token) || isEntry && g.redeem(query.Get("token"))
		hasCookie := slices.ContainsFunc(r.CookiesNamed(g.cookieName), func(cookie *http.Cookie) bool { return same(cookie.Value, g.cookie) })
		switch {
		case !hasToken && (!hasCookie || isAPI && !same(query.Get("key"), g.key)):
			header.Set("WWW-Authenticate", "Bearer")
			http.Error(w, "web: this needs the token; open the address that web printed when it started", http.StatusUnauthorized)
		case !g.answersTo(r.Host):
			http.Error(w, "web: this server does not go by that name; start it with --host NAME", http.StatusForbidden)
		case isForeign(r, isAPI):
			http.Error(w, "web: the request comes from another site's page", http.StatusForbidden)
		case isEntry && hasToken:
			http.SetCookie(w, &http.Cookie{Name: g.cookieName, Value: g.cookie, Path: "/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteLaxMode})
			http.Redirect(w, r, "/#key="+g.key, http.StatusSeeOther)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo takes any IP address, since only a name can be pointed here by a stranger's DNS; and any port, as a tunnel has its own.
func (g *Guard) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return net.ParseIP(name) != nil || slices.ContainsFunc(g.hosts, func(known string) bool { return strings.EqualFold(known, name) })
}

func isForeign(r *http.Request, isAPI bool) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "same-origin" && site != "none" && (isAPI || r.URL.Path != "/")
}
