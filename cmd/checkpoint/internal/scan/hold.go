package scan

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
)

const (
	// readings is how often a file is read before it counts as being written.
	readings = 3
	// batchSize is how many files a goroutine takes at a time.
	batchSize = 32
)

// holdAll gives each file its content. Only those that the latest state cannot vouch for are read.
func (w *walker) holdAll(now, latest *state.State) error {
	unread := w.recall(now, latest)
	batches := slices.Collect(slices.Chunk(unread, batchSize))
	ctx, fail := context.WithCancelCause(w.ctx)
	defer fail(nil)
	var next atomic.Int64
	var readers sync.WaitGroup
	for range min(helpers(), len(batches)) {
		readers.Go(func() {
			r := reader{walker: w}
			defer func() { _ = r.folder.Close() }()
			for i := next.Add(1) - 1; i < int64(len(batches)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				for _, e := range batches[i] {
					if err := r.hold(ctx, e); err != nil {
						fail(err)
						return
					}
				}
			}
		})
	}
	readers.Wait()
	now.Entries = slices.DeleteFunc(now.Entries, func(e state.Entry) bool { return e.Mode == 0 && e.Gap == state.Held })
	return context.Cause(ctx)
}

func (w *walker) recall(now, latest *state.State) (unread []*state.Entry) {
	rest := latest.Entries
	sinceRestart := latest.Began > bootTime()
	var history int64
	for i := range now.Entries {
		e := &now.Entries[i]
		if !e.IsFile() || e.IsGap() {
			continue
		}
		if e.Size > largestFile && e.Role() == gitdir.Object {
			if history+e.Size > historyHeld {
				e.Gap = state.Large
				continue
			}
			if history += e.Size; history > historyCopied {
				e.Traits |= state.Linked
			}
		}
		for len(rest) > 0 && rest[0].Path < e.Path {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].Path != e.Path || !isAsRead(e, &rest[0], latest.Began) {
			unread = append(unread, e)
			continue
		}
		switch was := &rest[0]; {
		case was.Gap == state.Large && e.Has(state.Linked): // which could not be linked
			e.Gap, e.Traits = state.Large, e.Traits&^state.Linked
		case was.IsGap(), !sinceRestart && was.IsStored() && !w.Store.Has(was.Content, was.Size):
			unread = append(unread, e)
		default:
			e.Content, e.Traits = was.Content, e.Traits&^state.Linked|was.Traits&state.Linked
		}
	}
	return unread
}

// isAsRead reports whether a file is surely as it was when a scan read it. A write in the
// same tick of the clock as the one before it leaves no sign, so that tick must have been over.
func isAsRead(e, was *state.Entry, began int64) bool {
	stamp := was.Changed
	if was.Has(state.Linked) { // linking it moved the other time
		stamp = was.Modified
	} else if e.Changed != was.Changed {
		return false
	}
	return isBefore(stamp, began) && e.Untouched(was.Stat)
}

// isBefore allows for a file system that counts in hundredths of a second, or in twos of seconds.
func isBefore(stamp, moment int64) bool {
	if stamp%int64(10*time.Millisecond) == 0 {
		moment -= int64(2 * time.Second)
	}
	return 0 < stamp && stamp < moment
}

// reader keeps the last folder open, since the next file is likely in it too.
type reader struct {
	*walker
	folder     *os.File
	folderPath string
	buffer     []byte
}

// hold fails only if the store does, or the context. A file that has gone is left with no mode.
func (r *reader) hold(ctx context.Context, e *state.Entry) error {
	for range readings {
		steady, err := r.readOnce(ctx, e)
		if _, ofStore := errors.AsType[store.WriteError](err); ofStore || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			e.Mode = 0
			return nil
		case err != nil && e.Has(state.Linked):
			e.Gap, e.Traits = state.Large, e.Traits&^state.Linked
			return nil
		case err != nil:
			e.Gap = state.Unreadable
			return nil //nolint:nilerr // the gap is reported
		case steady:
			return nil
		}
	}
	e.Gap, e.Content, e.Traits = state.Changing, "", e.Traits&^state.Linked
	return nil
}

func (r *reader) readOnce(ctx context.Context, e *state.Entry) (steady bool, err error) {
	folder, name := state.Split(e.Path)
	if r.folder == nil || r.folderPath != folder {
		_ = r.folder.Close()
		if r.folder, err = r.Open(folder, unix.O_DIRECTORY); err != nil {
			return false, err
		}
		r.folderPath = folder
	}
	file, err := OpenAt(r.folder, name, os.O_RDONLY)
	if err != nil {
		return false, err
	}
	defer file.Close()
	stat := func() (found state.Stat) {
		var raw unix.Stat_t
		if unix.Fstat(int(file.Fd()), &raw) == nil {
			found = state.StatOf(&raw)
		}
		return found
	}
	before := stat()
	if before.Mode&unix.S_IFMT != unix.S_IFREG || before.Size > max(largestFile, e.Size) {
		return false, nil
	}
	if e.Stat = before; e.Size > largestFile {
		var link func(to string) error
		if e.Has(state.Linked) {
			link = func(to string) error { return r.link(name, to, before) }
		}
		e.Content, err = r.Store.PutLarge(ctx, file, e.Size, link, func() bool { return stat().Untouched(before) })
		return e.Content != "" && stat().Untouched(before), err
	}
	r.buffer = slices.Grow(r.buffer[:0], int(e.Size))[:e.Size]
	if _, err := io.ReadFull(file, r.buffer); stat() != before {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, r.Store.Hold(e, r.buffer)
}

// link goes by name, which may have come to stand for something other than the file that was read.
func (r *reader) link(name, to string, read state.Stat) error {
	var linked unix.Stat_t
	err := cmp.Or(unix.Linkat(int(r.folder.Fd()), name, unix.AT_FDCWD, to, 0), unix.Lstat(to, &linked))
	if err == nil && !state.StatOf(&linked).Untouched(read) {
		return fs.ErrInvalid
	}
	return err
}
