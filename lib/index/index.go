// Package index searches a folder of files, by keyword and by meaning, for memory and wiki.
//
// The files are the truth. All that is kept here is a cache, which each search
// first compares with them, and which is built again if it is lost or damaged.
//
// It is a library and no program of its own, since each search asks its caller
// about every file, and has no time to start another process.
package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"kumi/lib/config"
	"kumi/lib/index/internal/chroma"
	"kumi/lib/index/internal/model"
	"kumi/lib/index/internal/scan"
)

// Options says what to index. Each path that it is given or that a hit has is relative to Dir.
type Options struct {
	// Dir need not exist. Hidden names in it are left out, and symlinks are not followed.
	Dir string
	// Name is "memory" or "wiki", and chooses the settings for Chroma.
	Name string
	// Facts says that each file states one thing, and so is one passage, however long.
	Facts bool
	// Apart gives Dir a collection of its own in Chroma, where it would else crowd the shared folder out of the nearest.
	Apart bool
	// Settings may be nil, for keywords alone.
	Settings *config.Settings
	// Accept chooses files, and Enter folders, by their paths alone. Nil takes all.
	Accept, Enter func(path string) bool
	// Read is called for several files at once. Its error is named in the notes of each search until the file
	// changes, and any text that came with it is indexed. After an error with the status exit.Missing,
	// exit.Config or exit.Interrupted, which is not the file's fault, the next search tries again.
	Read func(ctx context.Context, path string) (Document, error)
	// Retry, if set, has the first search read again each file whose error held this text.
	Retry string
	// Progress draws a line on stderr during long work, if that is a terminal.
	Progress bool
}

// Document is what a file says.
type Document struct {
	Title string
	// Keywords, such as tags and aliases, find the first passage.
	Keywords []string
	// Text is Markdown, with doc's marks for pages.
	Text string
	// FirstLine is the line of the file on which Text starts; 0 means 1.
	FirstLine int
}

// The ways to rank. A query that names none is fused if there is an embedding model.
const (
	ByKeyword = "keyword"
	ByVector  = "vector"
	Fused     = "fused"
)

// Query is a search.
type Query struct {
	// Text is plain words, with any punctuation.
	Text string
	// Limit is the most hits; 0 means 10.
	Limit int
	// Folders, unless nil, keeps to the files directly in one of them. Dir itself is "." or "".
	Folders []string
	By      string
	// Hurry is for a search that nobody asked for: it gives the model and Chroma only a few seconds in all,
	// and finds only what bears on the text, which is often nothing.
	Hurry bool
}

// Result is what a search found, the best first.
type Result struct {
	Hits []Hit
	// By is how the hits were in fact ranked.
	By string
	// Words is how many telling words the query has.
	Words int
	// Notes are lines for stderr.
	Notes []string
}

// Hit is a passage.
type Hit struct {
	Path, Title string
	// Heading is the nearest above the passage, and is not part of Text.
	Heading string
	// Line is where Text starts, below any head of a table that it repeats. Page is 0 in a document that has none.
	Line, Page int
	Text       string
	// Score orders the hits of one search, from 1 down to 0.
	Score float64
	// Words is how many of the query's telling words the passage has.
	Words int
	// Similarity is the cosine of the passage's vector and the query's, or 0 without them.
	Similarity float64
}

// Index is the cache of one folder. It is safe for concurrent use, also by several processes.
type Index struct {
	options Options
	// mutex lets one search or refresh run at a time.
	mutex sync.Mutex
	// root is Dir with no symlink in it.
	root  string
	cache cache
	// model and chroma are nil unless they are set.
	model  *model.Model
	chroma *chroma.Server
	meter  meter
}

// Open touches nothing until the first search or refresh.
func Open(options Options) *Index {
	all := func(string) bool { return true }
	if options.Accept == nil {
		options.Accept = all
	}
	if options.Enter == nil {
		options.Enter = all
	}
	if options.Settings == nil {
		options.Settings = &config.Settings{}
	}
	ix := &Index{options: options, meter: newMeter(options.Progress)}
	ix.cache.meter = &ix.meter
	if name := options.Settings.EmbeddingModel; name != "" {
		ix.model = model.New(name)
	}
	if settings := options.Settings.Chroma(options.Name); settings.URL != "" {
		if hash := sha256.Sum256([]byte(options.Dir)); options.Apart {
			settings.Collection += fmt.Sprintf("-dir-%x", hash[:4])
		}
		ix.chroma = chroma.New(settings, options.Settings.Offline)
	}
	return ix
}

// Close releases what the index holds.
func (ix *Index) Close() error {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	if ix.model != nil {
		_ = ix.model.Close() // how llm ended has been told already, if it mattered
	}
	return ix.cache.close()
}

// Prepare must come before a change that may remove text. Chroma can be told to delete only
// a passage that the cache has held, and a cache that is lost or behind lacks some.
func (ix *Index) Prepare(ctx context.Context) error {
	if ix.chroma == nil {
		return nil
	}
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	defer ix.meter.clear()
	_, err := ix.current(ctx, func(*store) error { return nil })
	return err
}

// Refresh brings the cache up to date after a write or a removal, and returns lines for stderr.
func (ix *Index) Refresh(ctx context.Context) (notes []string, err error) {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	defer ix.meter.clear()
	defer func() { notes = append(ix.cache.takeNotes(), notes...) }()
	var b backlog
	if notes, err = ix.current(ctx, func(s *store) (err error) { b, err = backlogOf(s); return err }); err != nil {
		return notes, err
	}
	var down error
	if ix.model != nil && b.waiting > 0 && ix.cache.lasts() {
		down = ix.embedWaiting(ctx, b)
	}
	more, err := noted(ctx, down, "the new text is found by keyword only, until a search can make its vectors")
	if notes = append(notes, more...); err != nil {
		return notes, err
	}
	// After embedding, since a passage may be removed while its vector is on its way.
	if !isOutageOf(chromaName, down) || b.forgotten == 0 {
		down = ix.forget(ctx, ctx)
	}
	more, err = noted(ctx, down, notDeleted)
	return append(notes, more...), err
}

const notDeleted = "the vectors of removed text stay in Chroma until a search can delete them"

// noted turns an outage into a note.
func noted(ctx context.Context, err error, effect string) ([]string, error) {
	if _, isOutage := errors.AsType[outage](err); !isOutage || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return []string{fmt.Sprintf("%s: %v", effect, err)}, nil
}

func (ix *Index) locate() (err error) {
	if ix.root == "" {
		if ix.root, err = resolve(ix.options.Dir); err == nil {
			ix.cache.locate(ix.options.Name, ix.root)
		}
	}
	return err
}

// current runs read on a cache that agrees with the files. It is first run beside the check for edits, and again if there were some.
func (ix *Index) current(ctx context.Context, read func(*store) error) (notes []string, err error) {
	if err := ix.locate(); err != nil {
		return nil, err
	}
	// The listing is made under the lock, or an older one could undo what a newer one has stored.
	listed := sync.OnceValues(func() (scan.Listing, error) { return scan.Folder(ix.root, ix.options.Enter, ix.options.Accept) })
	var lister sync.WaitGroup
	defer lister.Wait()
	startListing := func() { lister.Go(func() { _, _ = listed() }) }
	err = ix.cache.useAfter(ctx, startListing, func(s *store) error {
		if err := ix.retry(s); err != nil {
			return err
		}
		digest, err := s.number("digest")
		if err == nil {
			err = read(s)
		}
		listing, unlisted := listed()
		if err != nil {
			return err
		} else if unlisted != nil {
			return unlisted
		}
		if listing.Digest != digest {
			if err := ix.update(ctx, s, listing.Files()); err != nil {
				return err
			}
			if err := read(s); err != nil {
				return err
			}
		}
		faults, err := column[string](s, "SELECT fault FROM files WHERE fault != '' ORDER BY path")
		notes = slices.Concat(listing.Skipped, faults)
		return err
	})
	return notes, err
}

// resolve gives a folder one name, however it is reached, and the same before and after it is made.
func resolve(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	parent, err := resolve(filepath.Dir(dir))
	return filepath.Join(parent, filepath.Base(dir)), err
}
