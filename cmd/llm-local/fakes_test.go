package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func write(path, content string) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(content), 0o600))
}

// record leaves in the script's folder how this program was started.
func record(name string) {
	work := os.Getenv("WORK")
	starts := must(os.OpenFile(filepath.Join(work, name+".starts"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	fmt.Fprintln(starts, strings.Join(os.Args[1:], " "))
	write(filepath.Join(work, name+".env"), strings.Join(os.Environ(), "\n"))
	write(filepath.Join(work, name+".pid"), strconv.Itoa(os.Getpid()))
	write(filepath.Join(work, name+".parent"), strconv.Itoa(os.Getppid()))
}

func option(name string) string { return os.Args[slices.Index(os.Args, name)+1] }

// fakeLlamaServer answers every prompt with the content of its weights.
func fakeLlamaServer() {
	record("server")
	weights := strings.TrimSpace(string(must(os.ReadFile(option("--model")))))
	if weights == "corrupt" {
		log.Fatal("error loading model: invalid magic")
	}
	loaded := time.Now().Add(50 * time.Millisecond)
	log.Fatal(http.Serve(must(net.Listen("unix", option("--host"))), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case time.Now().Before(loaded):
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/v1/chat/completions":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%q},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", weights)
		case r.URL.Path == "/v1/embeddings" && slices.Contains(os.Args, "--embeddings"):
			fmt.Fprint(w, `{"data":[{"index":0,"embedding":[0.6,0.8]}]}`)
		default:
			fmt.Fprint(w, "{}")
		}
	})))
}

// fakeOllama converts model.safetensors by copying it into a store like Ollama's.
func fakeOllama() {
	record("ollama-" + os.Args[1])
	if os.Args[1] == "serve" {
		log.Fatal(http.ListenAndServe(os.Getenv("OLLAMA_HOST"), nil))
	}
	must(net.Dial("tcp", os.Getenv("OLLAMA_HOST")))
	if strings.Contains(string(must(os.ReadFile("config.json"))), "odd") {
		log.Fatal("\x1b[Kconverting\nError: unsupported architecture")
	}
	write(filepath.Join(os.Getenv("WORK"), "converted.json"), string(must(os.ReadFile("config.json"))))
	store := os.Getenv("OLLAMA_MODELS")
	write(filepath.Join(store, "blobs", "sha256-1"), "converted "+string(must(os.ReadFile("model.safetensors"))))
	write(filepath.Join(store, "manifests", "registry.ollama.ai", "library", os.Args[2], "latest"),
		`{"layers":[{"mediaType":"application/vnd.ollama.image.params","digest":"sha256:2"},{"mediaType":"application/vnd.ollama.image.model","digest":"sha256:1"}]}`)
}

// fakeQuantize writes the setting that it was to override as the new file.
func fakeQuantize() { write(os.Args[4], os.Args[2]) }
