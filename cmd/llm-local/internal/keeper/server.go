// Package keeper shares one llama-server for each model between calls.
//
// llama-server never exits when idle, so a daemon keeps it: the daemon owns the
// socket that callers use, and passes their connections through. There is no
// TCP port, which any user or web page on this machine could reach.
package keeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"kumi/cmd/llm-local/internal/logtail"
	"kumi/cmd/llm-local/internal/tether"
	"kumi/lib/daemon"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/tool"
)

// Command is the hidden command that runs Keep.
const Command = "keep"

const (
	kind = "local"
	// embedsMark stands for the context in the name of a server that embeds.
	embedsMark = "embeds"
	// defaultContext costs the default model 2.4 GB; its full context would cost 39.
	defaultContext = 16384
	// embeddingContext is the longest text that is embedded, unless the model's own context is less.
	embeddingContext = 8192
	defaultIdle      = 5 * time.Minute
)

// Server is a llama-server for one file of weights.
type Server struct {
	Weights string
	// Context is in tokens; 0 means the default.
	Context int
	// Embeds is set for a server that makes vectors, and no answers.
	Embeds bool
	// stamp tells these weights from others that were at the same path.
	stamp string
}

func (s Server) daemon() daemon.Daemon {
	size := strconv.Itoa(cmp.Or(s.Context, defaultContext))
	if s.Embeds {
		size = embedsMark
	}
	return daemon.Daemon{Kind: kind, Name: size + " " + s.stamp + " " + s.Weights}
}

func named(name string) Server {
	size, rest, _ := strings.Cut(name, " ")
	stamp, weights, _ := strings.Cut(rest, " ")
	tokens, _ := strconv.Atoi(size)
	return Server{weights, tokens, size == embedsMark, stamp}
}

// stopOutdated stamps s, and stops the servers of weights that have since been replaced.
func (s *Server) stopOutdated(ctx context.Context) error {
	info, err := os.Stat(s.Weights)
	if err != nil {
		return err
	}
	s.stamp = fmt.Sprintf("%d.%d", info.Size(), info.ModTime().UnixNano())
	records, err := daemon.List(ctx, kind)
	for _, record := range records {
		if running := named(record.Name); running.Weights == s.Weights && running.stamp != s.stamp {
			err = errors.Join(err, stop(ctx, record.Daemon))
		}
	}
	return err
}

// logName is the same for the daemon and its callers, and differs between servers.
func (s Server) logName() (string, error) {
	base, err := s.daemon().Path(".log")
	return filepath.Base(base), err
}

// Start returns the server's socket once the model is loaded. If it is not
// running, Start runs it with program, a llama-server.
func (s Server) Start(ctx context.Context, program string) (string, error) {
	if _, err := idleTime(); err != nil {
		return "", err
	}
	if err := s.stopOutdated(ctx); err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	d := s.daemon()
	start := exec.Command(self, Command, d.Name, program)
	start.Env = tether.Environ()
	conn, err := d.Dial(ctx, start)
	if errors.Is(err, daemon.ErrOtherVersion) {
		if err = stop(ctx, d); err == nil {
			conn, err = d.Dial(ctx, start)
		}
	}
	if err != nil {
		return "", err
	}
	_ = conn.Close()
	socket, err := d.Path(".sock")
	if err != nil {
		return "", err
	}
	// The daemon answers nothing until the model has loaded.
	if !healthy(ctx, socket) {
		return "", cmp.Or(context.Cause(ctx), s.failure())
	}
	return socket, nil
}

func (s Server) failure() error {
	name, err := s.logName()
	if err != nil {
		return err
	}
	log, err := dirs.State(name)
	if err != nil {
		return err
	}
	return fmt.Errorf("llama-server could not run %s; see %s, which ends:%s", s.Weights, log, logtail.File(log))
}

func healthy(ctx context.Context, socket string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/health", nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := httpapi.NewClient("", socket).Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func idleTime() (time.Duration, error) {
	text := os.Getenv("KUMI_LOCAL_IDLE")
	if text == "" {
		return defaultIdle, nil
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 1 {
		return tool.Seconds(seconds), nil
	}
	return 0, exit.Errorf(exit.Config, "KUMI_LOCAL_IDLE is %.40q; set it to a number of seconds, at least 1", text)
}

// Running returns the weights of each running server.
func Running(ctx context.Context) ([]string, error) {
	records, err := daemon.List(ctx, kind)
	var weights []string
	for _, record := range records {
		weights = append(weights, named(record.Name).Weights)
	}
	return weights, err
}

// StopAll ends every server, and waits until they have gone.
func StopAll(ctx context.Context) error {
	records, err := daemon.List(ctx, kind)
	for _, record := range records {
		err = errors.Join(err, stop(ctx, record.Daemon))
	}
	return err
}

func stop(ctx context.Context, d daemon.Daemon) error {
	if err := d.Stop(ctx); !errors.Is(err, daemon.ErrNotRunning) {
		return err
	}
	return nil
}
