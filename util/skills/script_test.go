package main

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// TestScripts starts each script in $WORK/project. $SERVER serves the repositories in $WORK/server and
// the catalogue $WORK/catalogue.json, and git's settings send GitHub's and GitLab's addresses there.
func TestScripts(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	params := scripttest.Params(t, "skills", scripttest.Commands{"skill": writeSkill, "write": write, "commit": commit})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		server := httptest.NewServer(handler(git, env.WorkDir))
		env.Defer(server.Close)
		env.Cd = filepath.Join(env.WorkDir, "project")
		env.Vars = append(env.Vars, "GIT_CONFIG_NOSYSTEM=1", "SERVER="+server.URL, "KUMI_SKILLS_CATALOGUE="+server.URL,
			"OWN="+filepath.Join(env.Getenv("HOME"), ".config/kumi/skills"), "GIT_SSH_COMMAND=false")
		if err := os.MkdirAll(env.Cd, 0o755); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(env.Getenv("HOME"), ".gitconfig"), []byte("[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"+
			"[url \""+server.URL+"/\"]\ninsteadOf = https://github.com/\ninsteadOf = https://gitlab.com/\ninsteadOf = git@github.com:\n"), 0o600)
	}
	testscript.Run(t, params)
}

func handler(git, work string) http.HandlerFunc {
	repositories := &cgi.Handler{Path: git, Args: []string{"http-backend"}, InheritEnv: []string{"PATH"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Join(work, "server"), "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"}}
	return func(w http.ResponseWriter, request *http.Request) {
		if log, err := os.OpenFile(filepath.Join(work, "requests"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
			_, _ = log.WriteString(request.URL.String() + "\n")
			_ = log.Close()
		}
		_, password, _ := request.BasicAuth()
		switch path := request.URL.Path; {
		case path == "/api/search":
			http.ServeFile(w, request, filepath.Join(work, "catalogue.json"))
		case strings.HasPrefix(path, "/stalled/"):
			<-request.Context().Done()
		case strings.HasPrefix(path, "/private/") && password != "open-sesame":
			w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			repositories.ServeHTTP(w, request)
		}
	}
}

// write takes a name, and a content with Go's escapes.
func write(ts *testscript.TestScript, _ bool, args []string) {
	content, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o644))
}

// writeSkill takes a folder, a description, and more lines of front matter.
func writeSkill(ts *testscript.TestScript, _ bool, args []string) {
	front := append([]string{"---", "name: " + filepath.Base(args[0]), "description: " + args[1]}, args[2:]...)
	write(ts, false, []string{args[0] + "/SKILL.md", strings.Join(append(front, "---", "", "Steps: "+args[1], ""), `\n`)})
}

// commit makes a folder a repository, commits all in it, and sets $COMMIT.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sh", "-c", `cd "$0" && git init -q && git add -A && git commit -qm change && git rev-parse HEAD`, args[0]))
	ts.Setenv("COMMIT", strings.TrimSpace(ts.ReadFile("stdout")))
}
