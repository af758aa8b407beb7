package main

import (
	"fmt"
	"html"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/desktop"
	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

func TestScripts(t *testing.T) {
	program, err := desktop.Chromium("")
	if err != nil {
		t.Skip(err)
	}
	params := scripttest.Params(t, "browse", scripttest.Commands{"site": site, "ref": ref, "picture": picture})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		env.Setenv("CHROMIUM", program)
		env.Defer(func() {
			stop := exec.Command(filepath.Join(env.Getenv("BIN"), "browse"), "close")
			stop.Env = env.Vars
			_ = stop.Run()
		})
		return err
	}
	testscript.Run(t, params)
}

// ref is `ref VARIABLE CONTROL`: it keeps the reference of a control in the last stdout, such as 'button "Pay"'.
func ref(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(`\[(e\d+) ` + regexp.QuoteMeta(args[1])).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no %s in stdout", args[1])
	}
	ts.Setenv(args[0], found[1])
}

// picture is `picture FILE FORMAT WIDTH HEIGHT`.
func picture(ts *testscript.TestScript, _ bool, args []string) {
	config, format, err := image.DecodeConfig(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if found := fmt.Sprintf("%s %d %d", format, config.Width, config.Height); found != strings.Join(args[1:], " ") {
		ts.Fatalf("it is %s", found)
	}
}

// site is `site NAME`: it serves testdata/browse/site at $NAME, whose host is $NAME_HOST.
// It writes a line to NAME.log for each request, and for a datagram to the address that /udp gives.
func site(ts *testscript.TestScript, _ bool, args []string) {
	name := args[0]
	log, err := os.OpenFile(filepath.Join(ts.Getenv("WORK"), name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	ts.Check(err)
	routes := routes()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintln(log, r.Method, r.URL)
		routes.ServeHTTP(w, r)
	}))
	datagrams, err := net.ListenPacket("udp", "127.0.0.1:0")
	ts.Check(err)
	go func() {
		if _, _, err := datagrams.ReadFrom(make([]byte, 1)); err == nil {
			_, _ = fmt.Fprintln(log, "UDP")
		}
	}()
	routes.HandleFunc("/udp", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, datagrams.LocalAddr()) })
	ts.Defer(func() {
		server.CloseClientConnections()
		_, _, _ = server.Config.Close(), datagrams.Close(), log.Close()
	})
	ts.Setenv(name, server.URL)
	ts.Setenv(name+"_HOST", server.Listener.Addr().String())
}

func routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(filepath.Join(scripttest.Root(), "testdata/browse/site"))))
	for pattern, serve := range map[string]http.HandlerFunc{
		"POST /login": func(w http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm()
			http.SetCookie(w, &http.Cookie{Name: "form", Value: r.PostForm.Encode(), MaxAge: 3600})
			http.Redirect(w, r, "/home", http.StatusSeeOther)
		},
		"/home": func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, "<title>Home</title>cookies: %s", html.EscapeString(r.Header.Get("Cookie")))
		},
		"/page": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprint(w, r.FormValue("html"))
		},
		"/slow": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(200 * time.Millisecond) // as a server does, so that a command which did not wait would miss it
			_, _ = fmt.Fprint(w, r.FormValue("text"))
		},
		"/hang":     func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"/redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) },
		"/download": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
			_, _ = fmt.Fprintln(w, "a,b")
		},
		"/auth": func(w http.ResponseWriter, r *http.Request) {
			if user, _, given := r.BasicAuth(); given {
				_, _ = fmt.Fprint(w, "hello ", user)
				return
			}
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "who are you?", http.StatusUnauthorized)
		},
	} {
		mux.Handle(pattern, serve)
	}
	return mux
}
