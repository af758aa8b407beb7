package config

import "testing"

func TestOllamaURL(t *testing.T) {
	for host, want := range map[string]string{
		"":                        "http://127.0.0.1:11434",
		":7":                      "http://127.0.0.1:7",
		"0.0.0.0":                 "http://127.0.0.1:11434",
		"[::1]":                   "http://[::1]:11434",
		"box:7":                   "http://box:7",
		"https://box.example/ai/": "https://box.example/ai",
		"ollama.com":              "https://ollama.com",
	} {
		if got := ollamaURL(host); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
}
