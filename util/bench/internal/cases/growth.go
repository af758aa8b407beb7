package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/wire"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

const (
	tenfold = 10
	// mostGrowth is ten, and a fifth for noise and sorting.
	mostGrowth = 12
)

// input is a kind of material, and the rows that work on it.
type input struct {
	name string
	// usual is how many of what a heavy user has.
	usual int
	what  string
	make  []maker
	rows  []row
}

// maker furnishes a scene with s.n of something.
type maker func(context.Context, *scene) error

// row is one piece of work, and each way to ask for it.
type row struct {
	// before is a script that runs ahead of each round, unmeasured. Rows take turns, so it makes all the state that the row needs.
	before string
	check  check
	ways   []way
}

func do(check check, ways ...way) row { return row{check: check, ways: ways} }

func after(before string, check check, ways ...way) row { return row{before, check, ways} }

func growthCases() (all []measure.Case) {
	for _, in := range inputs {
		all = append(all, in.asCase())
	}
	return all
}

func (in input) asCase() measure.Case {
	var usual, large scene
	c := measure.Case{
		Name: "grow-" + in.name, Title: fmt.Sprintf("%d %s, and ten times that", in.usual, in.what),
		Rounds: 3, Patience: 200 * time.Millisecond,
		Setup: func(ctx context.Context, r *rig.Rig) error {
			twin, err := r.Twin()
			if err == nil {
				err = usual.furnish(ctx, r, in.usual, in.make)
			}
			if err == nil {
				err = large.furnish(ctx, twin, in.usual*tenfold, in.make)
			}
			unix.Sync() // or the first row that waits for the disk would pay for the input
			return err
		},
	}
	for _, row := range in.rows {
		for _, way := range row.ways {
			name, largeName := way.name, way.name+", x10"
			c.Entrants = append(c.Entrants, measure.Entrant{Name: name, Job: usual.job(row, way)}, measure.Entrant{Name: largeName, Job: large.job(row, way)})
			c.Targets = append(c.Targets,
				measure.Cost(largeName, name).AtMost(mostGrowth).Named(name+": time"),
				measure.Swelling(largeName, name).AtMost(mostGrowth).Named(name+": memory"))
		}
	}
	return c
}

// scene is a rig with an input of one size.
type scene struct {
	*rig.Rig
	n int
	// vars are for scripts and requests: N, LAST for the last item's mark, URL for the provider, and the folders WORK, DATA and CONFIG.
	vars map[string]string
	// model gives the script for one run, and services the other replies by their path.
	model    func() provider.Script
	services map[string]provider.Script
	// sent is every request of the last run.
	sent bytes.Buffer
	page webPage
}

const growthSettings = `model = "mock/m"
offline = true
[providers.mock]
base_url = "$URL/v1"
[providers.small]
base_url = "$URL/v1"
context = 8000
[providers.counting]
api = "responses"
base_url = "$URL/v1"
[providers.ollama]
base_url = "$URL"
[services]
elevenlabs = {base_url = "$URL", key_command = "echo made-up-key"}
minimax = {base_url = "$URL", key_command = "echo made-up-key"}
exa = {base_url = "$URL", key_command = "echo made-up-key"}
[media]
image = "mock/gpt-image-2"
speech = "mock/voice"
transcription = "mock/ear"
video = "minimax"
music = "elevenlabs"
sound = "elevenlabs"
[search]
service = "exa"
[agent]
mode = "yolo"
max_steps = 9999
ports = [$PORT]
`

const settingsFile = ".config/kumi/config.toml"

func (s *scene) furnish(ctx context.Context, r *rig.Rig, n int, makers []maker) error {
	address, err := url.Parse(r.Provider.BaseURL)
	if err != nil {
		return err
	}
	*s = scene{Rig: r, n: n, services: map[string]provider.Script{"/v1/embeddings": randomVectors(384)}, vars: map[string]string{
		"N": strconv.Itoa(n), "LAST": mark(n - 1), "URL": "http://" + address.Host, "PORT": address.Port(), "KUMI_SKILLS_CATALOGUE": "http://" + address.Host,
		"WORK": r.Path(rig.Workspace), "DATA": r.Path(path.Dir(rig.Conversations)), "CONFIG": r.Path(path.Dir(settingsFile)),
	}}
	s.model, r.Provider.AnyMethod = provider.NewAnswer([]string{lastWords}).AtOnce, true
	err = r.Write(settingsFile, s.expand(growthSettings))
	for _, maker := range makers {
		if err == nil {
			err = maker(ctx, s)
		}
	}
	return err
}

func (s *scene) job(row row, way way) measure.Job {
	return func(ctx context.Context, _ *rig.Rig, _ rig.Client) (rig.Sample, error) {
		if row.before != "" {
			if _, err := s.shell(ctx, row.before); err != nil {
				return rig.Sample{}, fmt.Errorf("before it: %w", err)
			}
		}
		sample, output, err := way.run(ctx, s)
		if err != nil {
			return sample, err
		}
		return sample, row.check(ctx, s, output)
	}
}

// serving answers as the model and the services do.
func (s *scene) serving(model provider.Script) provider.Script {
	s.sent.Reset()
	return func(w http.ResponseWriter, request *http.Request, body []byte) {
		s.sent.Write(body)
		if service := s.services[request.URL.Path]; service != nil {
			service(w, request, body)
		} else if request.Method == http.MethodPost {
			model(w, request, body)
		} else {
			http.NotFound(w, request)
		}
	}
}

// script is bash, with the scene's variables, and kumi's programs first on its PATH.
func (s *scene) script(text string) rig.Client {
	prelude := `PATH=${0%/*}:$PATH; `
	for name, value := range s.vars {
		prelude += "export " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'; "
	}
	return rig.Kumi("kumi").Under("bash", "-e", "-c", prelude+text)
}

func (s *scene) shell(ctx context.Context, text string) (rig.Outcome, error) {
	outcome, err := s.Run(ctx, s.script(text), "", s.serving(s.model()))
	outcome.Stdout = bytes.Clone(outcome.Stdout)
	return outcome, err
}

// expand fills in $VARIABLE, ${@FILE} as a JSON string, and ${<FILE} as it is.
func (s *scene) expand(text string) string {
	return os.Expand(text, func(name string) string {
		if name[0] != '@' && name[0] != '<' {
			return cmp.Or(s.vars[name], "$"+name)
		}
		content, _ := os.ReadFile(s.Path(path.Join(rig.Workspace, name[1:]))) // the row's check then fails
		if name[0] == '@' {
			return string(wire.String(string(content)))
		}
		return strings.TrimSpace(string(content))
	})
}

func (s *scene) put(file, content string) error {
	return s.Write(path.Join(rig.Workspace, file), content)
}

func (s *scene) serve(path, mediaType, body string) {
	s.services[path] = func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = w.Write([]byte(body))
	}
}
