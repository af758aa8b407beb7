package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

const settings = `model = "google/gemini-3-flash"
[providers.google]
base_url = "%s/v1beta"
[providers.vertex]
base_url = "%[1]s/v1beta1"
`

// TestScripts gives each script $GEMINI, an init request; $OK, the step of a whole answer; and both providers at the mock.
func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "llm-google", nil)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		env.Setenv("GOOGLE_API_KEY", "AIza-mock-0123456789")
		env.Setenv("GEMINI", fmt.Sprintf(`{"type":"init","base_url":"%s/v1beta"}`, env.Getenv("MOCK")))
		env.Setenv("OK", `data={"candidates":[{"content":{"parts":[{"text":"Hi"}]},"finishReason":"STOP"}]}`)
		return os.WriteFile(env.Getenv("CONFIG"), fmt.Appendf(nil, settings, env.Getenv("MOCK")), 0o600)
	}
	testscript.Run(t, params)
}
