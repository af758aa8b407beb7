package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

// TestRecipes runs each script of docs/recipes.md, as $RECIPE, in the transcript of its name.
func TestRecipes(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(scripttest.Root(), "docs", "recipes.md"))
	if err != nil {
		t.Fatal(err)
	}
	params := scripttest.Params(t, "recipes", scripttest.Commands{"pdf": scripttest.WritePDF})
	recipes := map[string]string{}
	for _, found := range regexp.MustCompile("(?ms)^```+sh\n(#![^\n]*\n# ([a-z-]+).*?)^```+$").FindAllStringSubmatch(string(page), -1) {
		recipes[found[2]], params.Files = found[1], append(params.Files, filepath.Join(params.Dir, found[2]+".txt"))
	}
	if headings := strings.Count(string(page), "\n## "); len(recipes) != headings {
		t.Fatalf("%d recipes were found under %d headings", len(recipes), headings)
	}
	setup := params.Setup
	params.Dir, params.Setup = "", func(env *testscript.Env) error {
		name := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")
		env.Setenv("RECIPE", filepath.Join(env.WorkDir, name))
		nameAuthor(env)
		if err := os.WriteFile(env.Getenv("RECIPE"), []byte(recipes[name]), 0o700); err != nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}

// nameAuthor lets git commit.
func nameAuthor(env *testscript.Env) {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
}
