package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"kumi/lib/files"
)

const (
	// A lock's end makes no event, and neither does a change to a conversation that is not among the newest.
	lockPoll, listPoll = 300 * time.Millisecond, 2 * time.Second
	// mostWatched keeps to the systems' limits: on macOS each file of a watched folder takes a descriptor.
	mostWatched = 12
	// settling gathers the files of one message.
	settling = 5 * time.Millisecond
)

// follow calls look at once, after each change in the folders that it returns, and after poll. Between two
// looks it rests for some times as long as one took, so that a large store does not take a core.
func follow(ctx context.Context, poll time.Duration, look func(polled bool) (folders []string, err error)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch the conversations: %w; close some programs that watch files", err)
	}
	defer watcher.Close()
	for polled := false; ; {
		began := time.Now()
		folders, err := look(polled)
		if err != nil {
			return err
		}
		took := time.Since(began)
		if polled = false; rewatch(watcher, folders) {
			continue // what changed before the watch began made no event
		}
		select {
		case <-watcher.Events:
		case <-watcher.Errors: // events were lost
		case <-time.After(poll + 30*took):
			polled = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		for rest := time.After(settling + 3*took); rest != nil; {
			select {
			case <-watcher.Events:
				polled = false
			case <-rest:
				rest = nil
			}
		}
	}
}

// rewatch reports whether any of the folders is new to the watcher.
func rewatch(watcher *fsnotify.Watcher, folders []string) (added bool) {
	watched := watcher.WatchList()
	for _, folder := range watched {
		if !slices.Contains(folders, folder) {
			_ = watcher.Remove(folder)
		}
	}
	for _, folder := range folders {
		added = !slices.Contains(watched, folder) && watcher.Add(folder) == nil || added
	}
	return added
}

func foldersOf(dir string) []string {
	return []string{dir, filepath.Join(dir, metaDir), filepath.Join(dir, metaDir, "values")}
}

// Watch calls changed at once, and whenever the conversation in dir or its being locked may have changed.
func Watch(ctx context.Context, dir string, changed func(busy bool) error) error {
	wasBusy := false
	return follow(ctx, lockPoll, func(polled bool) ([]string, error) {
		lock, err := files.TryLock(dir)
		busy := errors.Is(err, files.ErrBusy)
		if err == nil {
			_ = lock.Close()
		} else if !isDir(dir) {
			return nil, fmt.Errorf("the conversation %s has been deleted", filepath.Base(dir))
		}
		if polled && busy == wasBusy {
			return foldersOf(dir), nil
		}
		wasBusy = busy
		return foldersOf(dir), changed(busy)
	})
}

// News is how the list of conversations has changed.
type News struct {
	// Conversations are new, or have changed.
	Conversations []Listing `json:"conversations"`
	Removed       []string  `json:"removed"`
}

// WatchList calls changed with the whole list, and then with each change of it.
func WatchList(ctx context.Context, shown []string, changed func(News) error) error {
	parent, err := prepare("")
	if err != nil {
		return err
	}
	var known map[string]Listing
	return follow(ctx, listPoll, func(bool) ([]string, error) {
		listings, err := List(nil, shown)
		if err != nil {
			return nil, err
		}
		var news News
		folders, before := []string{parent}, known
		known = make(map[string]Listing, len(listings))
		for i, listing := range listings {
			if i < mostWatched {
				folders = append(folders, foldersOf(filepath.Join(parent, listing.Name))...)
			}
			if known[listing.Name] = listing; !listing.equal(before[listing.Name]) {
				news.Conversations = append(news.Conversations, listing)
			}
			delete(before, listing.Name)
		}
		if news.Removed = slices.Collect(maps.Keys(before)); before != nil && len(news.Conversations)+len(news.Removed) == 0 {
			return folders, nil
		}
		return folders, changed(news)
	})
}

func (l Listing) equal(other Listing) bool {
	return l.Name == other.Name && l.Updated.Equal(other.Updated) && l.Messages == other.Messages && l.Title == other.Title && maps.Equal(l.Values, other.Values)
}
