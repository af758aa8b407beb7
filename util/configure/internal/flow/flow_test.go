package flow

import (
	"testing"

	"kumi/lib/config"
)

func TestEveryFeatureIsExplained(t *testing.T) {
	for _, feature := range config.Features {
		if config.FeatureMeaning(feature) == "" {
			t.Errorf("%s has no meaning", feature)
		}
	}
}

func TestAddressesAsPeopleCopyThem(t *testing.T) {
	for typed, want := range map[string]string{
		"llm.example.com/v1/":                         "https://llm.example.com/v1",
		"localhost:8080/v1":                           "http://localhost:8080/v1",
		"[::1]:8080":                                  "http://[::1]:8080",
		"HTTP://gpu.example/v1/chat/completions/":     "http://gpu.example/v1",
		"https://gpu.example/v1?api-version=2025-1-1": "https://gpu.example/v1?api-version=2025-1-1",
		"gate.example/aB3xK9mQ2zL8pW4nR7tY/v1":        "https://gate.example/aB3xK9mQ2zL8pW4nR7tY/v1",
		"gate.example/v1?code=Zx81kQm29Lp0Wd7Rb4Tn":   "",
		"two words":             "",
		"https://":              "",
		"me:secret@gpu.example": "",
	} {
		if got, err := baseURL(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q (%v), want %q", typed, got, err, want)
		}
	}
}
