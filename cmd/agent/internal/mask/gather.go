package mask

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"kumi/lib/config"
	"kumi/lib/keys"
	"kumi/lib/secret"
)

// homeWait is how long the search of a whole home folder may hold up output. It then goes on unawaited.
const homeWait = time.Second

func (s *Secrets) gather(ctx context.Context, settings *config.Settings, roots []string) {
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case slices.Contains(s.keyVariables, name):
			s.known.add(name, value)
		case secret.IsVariable(name, value):
			s.known.addAll([]secret.Assignment{{Name: name, Value: value}})
		case slices.Contains(settings.Agent.PassEnv, name): // the user's word that it may be a secret
			for _, part := range (secret.Assignment{Name: name, Value: value}).Secrets() {
				s.known.add(name, part)
			}
		}
	}
	var keyed []config.Provider
	for _, name := range settings.ProviderNames() {
		provider, _ := settings.Provider(name)
		keyed = append(keyed, provider)
	}
	for _, service := range config.Services {
		keyed = append(keyed, settings.Service(service.Service))
	}
	for _, provider := range keyed {
		for _, value := range provider.Credentials() {
			s.known.add(provider.Table(), value)
		}
	}
	for _, root := range roots {
		s.look(filepath.Clean(root) + "/")
	}
	var searches sync.WaitGroup
	defer searches.Wait()
	for _, provider := range keyed {
		// The keyring and a key_command may prompt, so they are left alone.
		if stored := keys.Of(provider); stored.Listed(keys.FileSuffix) {
			searches.Go(func() {
				value, _ := stored.Fetch(ctx) // llm reports a store that cannot be read
				s.mutex.Lock()
				defer s.mutex.Unlock()
				s.known.add(provider.Table(), value)
			})
		}
	}
	for _, root := range roots {
		s.search(ctx, root)
	}
}

func (s *Secrets) search(ctx context.Context, root string) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		found := secret.Walk(root, secret.IsEnv)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		for _, file := range found {
			s.look(filepath.Dir(file) + "/")
		}
	}()
	var overdue <-chan time.Time
	if home, _ := os.UserHomeDir(); strings.HasPrefix(home+"/", strings.TrimSuffix(root, "/")+"/") {
		overdue = time.After(homeWait)
	}
	select {
	case <-done:
	case <-overdue:
	case <-ctx.Done():
	}
}

// stamp tells whether a file or folder has changed.
type stamp struct {
	info os.FileInfo
	// settled is set if it was read so long after its last change that another must give it a later time.
	settled bool
}

// tick is the most by which the file system that gave a time may have rounded it.
func tick(given time.Time) time.Duration {
	if given.Nanosecond() == 0 {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

// look reads a .env file, or those in a folder, if it has changed.
func (s *Secrets) look(path string) {
	info, err := os.Stat(path)
	was := s.stamps[path]
	if err != nil || was.settled && os.SameFile(info, was.info) && info.ModTime().Equal(was.info.ModTime()) && info.Size() == was.info.Size() {
		return
	}
	s.stamps[path] = stamp{info, time.Since(info.ModTime()).Abs() > tick(info.ModTime())}
	if strings.HasSuffix(path, "/") {
		entries, _ := os.ReadDir(path) // a command cannot list it either
		for _, entry := range entries {
			if _, watched := s.stamps[path+entry.Name()]; !watched && secret.IsEnv(path+entry.Name()) {
				s.look(path + entry.Name())
			}
		}
	} else if content, err := secret.Read(path); err == nil && !s.known.hasRead(path, content) && secret.IsFile(path) {
		s.known.addAll(secret.Assignments(content))
	}
}
