// Package convert makes a GGUF file of safetensors.
//
// llama.cpp's own converter needs Python and PyTorch; Ollama has one built in.
// It works only through a server, so one is started with a store of its own,
// and the user's Ollama is left alone.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"kumi/cmd/llm-local/internal/logtail"
	"kumi/cmd/llm-local/internal/tether"
	"kumi/lib/dirs"
)

// Unquantised keeps the 16 bits of the original.
const Unquantised = "F16"

// Quants are the quantisations that Ollama writes.
var Quants = []string{Unquantised, "Q8_0", "Q4_K_M", "Q4_K_S"}

const modelName = "converted"

// ToGGUF converts the folder tensors to the file gguf with the program ollama.
func ToGGUF(ctx context.Context, ollama, tensors, quant, gguf string) error {
	if err := liftPooling(tensors); err != nil {
		return err
	}
	// Beside the result, which can then be renamed into place.
	home := filepath.Join(filepath.Dir(gguf), "converting")
	_ = os.RemoveAll(home)
	if err := os.Mkdir(home, dirs.DirMode); err != nil {
		return err
	}
	defer os.RemoveAll(home)
	address, err := freeAddress()
	if err != nil {
		return err
	}
	store := filepath.Join(home, "models")
	env := append(tether.Environ(), "HOME="+home, "OLLAMA_MODELS="+store, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1")
	server, err := serve(ctx, ollama, address, filepath.Join(home, "log"), env)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := os.WriteFile(filepath.Join(tensors, "Modelfile"), []byte("FROM .\n"), dirs.FileMode); err != nil {
		return err
	}
	create := exec.CommandContext(ctx, ollama, "create", modelName)
	if quant != Unquantised {
		create.Args = append(create.Args, "--quantize", quant)
	}
	create.Dir, create.Env = tensors, env
	if output, err := create.CombinedOutput(); err != nil {
		// Before the error come only frames of a spinner.
		text := ansi.Strip(string(output))
		return cmp.Or(context.Cause(ctx), fmt.Errorf("ollama could not convert the weights in %s; delete them, and choose a repository with GGUF files:%s",
			tensors, logtail.Text(text[max(0, strings.LastIndex(text, "Error:")):])))
	}
	blob, err := weightsBlob(store)
	if err == nil {
		blob, err = mendSplitting(ctx, tensors, blob)
	}
	if err != nil {
		return err
	}
	return os.Rename(blob, gguf)
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func serve(ctx context.Context, ollama, address, logPath string, env []string) (*tether.Process, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(ollama, "serve")
	cmd.Env, cmd.Stdout, cmd.Stderr = env, log, log
	server, err := tether.Start(cmd)
	if err != nil {
		return nil, err
	}
	err = server.Await(ctx, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	if err != nil {
		server.Stop()
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%s did not start (%w); install it again. It said:%s", ollama, err, logtail.File(logPath)))
	}
	return server, nil
}

func weightsBlob(store string) (string, error) {
	manifest, _ := os.ReadFile(filepath.Join(store, "manifests", "registry.ollama.ai", "library", modelName, "latest"))
	digest := gjson.GetBytes(manifest, `layers.#(mediaType=="application/vnd.ollama.image.model").digest`).Str
	if digest == "" {
		return "", errors.New("this version of Ollama made no GGUF file; choose a repository with GGUF files")
	}
	return filepath.Join(store, "blobs", strings.Replace(digest, ":", "-", 1)), nil
}
