// Command bare is the least that a Go client of a model can do: it posts a
// prompt and copies the response, unparsed, to stdout. It is the floor that
// llm is measured against, so it uses nothing of kumi's.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bare:", err)
		os.Exit(1)
	}
}

func run(words []string) error {
	baseURL := os.Getenv("BARE_BASE_URL")
	if baseURL == "" {
		return errors.New("there is no provider; set BARE_BASE_URL")
	}
	stdin, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	prompt, err := json.Marshal(string(stdin) + strings.Join(words, " "))
	if err != nil {
		return err
	}
	body := fmt.Appendf(nil, `{"model":"m","stream":true,"messages":[{"role":"user","content":%s}]}`, prompt)
	response, err := http.Post(baseURL+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the provider answered %s; check BARE_BASE_URL", response.Status)
	}
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}
