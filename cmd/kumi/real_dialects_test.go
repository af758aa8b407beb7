package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

// dialectsArea holds the scripts that run once for each dialect of each program.
const dialectsArea = "dialects"

// Without use_chat_completions_api, LiteLLM would pass a Responses request on, not translate it.
const liteLLMSettings = `
model_list:
  - {model_name: smol, litellm_params: {model: hosted_vllm/smol, api_base: "http://%s/v1", api_key: none, use_chat_completions_api: true}}
  - {model_name: scripted, litellm_params: {model: hosted_vllm/scripted, api_base: "%s/v1", api_key: none, use_chat_completions_api: true}}
litellm_settings: {telemetry: false, num_retries: 0}
router_settings: {num_retries: 0, disable_cooldowns: true}
general_settings: {master_key: %s}
`

// peer is a program that serves a model in several dialects.
type peer struct {
	name, address, model string
	dialects             []string
	// scripts is a folder in dialectsArea.
	scripts string
}

func (in *installation) testDialects(t *testing.T) {
	weights, err := in.llmLocal("pull", "smollm2-135m")
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(scripttest.Root(), "testdata", "real", dialectsArea)
	newHost := func(t *testing.T) host { return host{t.TempDir(), t.TempDir(), t.Fatalf, t.Cleanup} }
	// One thread is the fastest for a model this small on a machine that is busy.
	llama := in.startLlama(newHost(t), weights, "--ctx-size", "512", "--parallel", "1", "--threads", "1",
		"--embeddings", "--pooling", "mean", "--chat-template-file", filepath.Join(folder, "template.jinja"))

	// LiteLLM outlives the scripts, so it reaches the provider of the current one through a relay.
	var scripted atomic.Pointer[url.URL]
	meet := func(t *testing.T, p peer) {
		scripts, _ := filepath.Glob(filepath.Join(folder, p.scripts, "*.txt"))
		for i, dialect := range p.dialects {
			for _, script := range scripts {
				runScript(t, dialect+"-"+filepath.Base(script), p.params(in.params(t), i, &scripted), script)
			}
		}
	}
	t.Run("llama-server", func(t *testing.T) {
		meet(t, peer{"llama-server", llama, "smol", []string{"openai", "responses", "anthropic"}, "."})
	})
	t.Run("ollama", func(t *testing.T) {
		h := newHost(t)
		modelfile, err := os.ReadFile(filepath.Join(folder, "Modelfile"))
		h.check(err)
		address := in.startOllama(h, "smol", "FROM "+weights+"\n"+string(modelfile))
		meet(t, peer{"ollama", address, "smol", []string{"ollama", "openai", "responses", "anthropic"}, "."})
	})
	t.Run("litellm", func(t *testing.T) {
		relay := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(scripted.Load())
			// The server closes a body that is still being read once a quick reply starts, which would drop the stream.
			body, _ := io.ReadAll(r.In.Body)
			r.Out.Body = io.NopCloser(bytes.NewReader(body))
		}})
		t.Cleanup(relay.Close)
		sink := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(sink.Close)
		address := in.startLiteLLM(newHost(t), fmt.Sprintf(liteLLMSettings, llama, relay.URL, scripttest.Key), sink.Listener.Addr().String())
		dialects := []string{"openai", "azure", "responses", "anthropic", "google"}
		meet(t, peer{"litellm", address, "smol", dialects, "."})
		meet(t, peer{"litellm", address, "scripted", dialects, "scripted"})
	})
}

// params makes the dialect at index the default, and the next one $OTHER. Scripts
// can ask which they have with the conditions [at:PROGRAM] and [via:DIALECT].
func (p peer) params(params testscript.Params, index int, scripted *atomic.Pointer[url.URL]) testscript.Params {
	params.Condition = func(condition string) (bool, error) {
		return slices.Contains([]string{"at:" + p.name, "via:" + p.dialects[index]}, condition), nil
	}
	var settings, models []string
	for _, dialect := range p.dialects {
		provider, api, path := "via-"+dialect, dialect, "/v1"
		switch dialect {
		case "azure":
			provider, api, path = "azure", "openai", "/openai/deployments/"+p.model
		case "google":
			path = "/v1beta"
		case "ollama":
			path = ""
		}
		models = append(models, provider+"/"+p.model)
		settings = append(settings, fmt.Sprintf("providers.%s = { api = %q, base_url = %q, key_env = 'MOCK_KEY', params = { temperature = 0 } }",
			provider, api, "http://"+p.address+path))
	}
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		env.Setenv("KUMI_MODEL", models[index])
		env.Setenv("OTHER", models[(index+1)%len(models)])
		// What a driver learns of one program's model must not reach another's.
		env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
		provider, err := url.Parse(env.Getenv("MOCK"))
		if err != nil {
			return err
		}
		scripted.Store(provider)
		return os.WriteFile(env.Getenv("CONFIG"), []byte(strings.Join(settings, "\n")), 0o600)
	}
	return params
}
