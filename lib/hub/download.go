package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/httpapi"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Progress is told of the bytes that arrive, and of those that were already there.
type Progress interface {
	io.Writer
	Skip(bytes int64)
}

// Lock makes dir, and keeps other downloads out of it. If it must wait for one, it calls waiting first, and what that returns afterwards.
func Lock(ctx context.Context, dir string, waiting func() (stop func())) (*os.File, error) {
	if err := os.MkdirAll(dir, dirs.DirMode); err != nil {
		return nil, err
	}
	lock, err := files.TryLock(dir)
	if !errors.Is(err, files.ErrBusy) {
		return lock, err
	}
	term.Warn("waiting for another download into %s", dir)
	if waiting != nil {
		defer waiting()()
	}
	return files.Lock(ctx, dir)
}

// Download puts file at path, which exists only once it is whole and checked.
// It resumes what an earlier call left. The caller holds the Lock.
func (h Hub) Download(ctx context.Context, file File, path string, progress Progress) error {
	if info, err := os.Stat(path); err == nil && info.Size() == file.Size {
		progress.Skip(file.Size)
		return nil
	}
	part, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, dirs.FileMode)
	if err != nil {
		return err
	}
	defer part.Close()
	if err := h.complete(ctx, file, part, progress); err != nil {
		return err
	}
	intact, err := matches(file, part)
	if err != nil {
		return err
	}
	if !intact {
		_ = os.Remove(part.Name())
		return wire.Failf(wire.KindOther, "%.200q of %s does not match its checksum, and was deleted; try again", file.Path, file.Repo)
	}
	if err := part.Sync(); err != nil {
		return err
	}
	return os.Rename(part.Name(), path)
}

func (h Hub) complete(ctx context.Context, file File, part *os.File, progress Progress) error {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if have >= file.Size {
		progress.Skip(have)
		return nil
	}
	ctx, stall := httpapi.Watch(ctx, h.patience, h.stalled())
	defer stall.Stop()
	byteRange := ""
	if have > 0 {
		byteRange = fmt.Sprintf("bytes=%d-", have)
	}
	folder := h.endpoint + "/"
	if !h.isFolder {
		folder += file.Repo + "/resolve/main/"
	}
	response, err := h.get(ctx, file.Repo, folder+(&url.URL{Path: file.Path}).EscapedPath(), byteRange)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		have = 0
		if err := part.Truncate(0); err != nil {
			return err
		}
	}
	progress.Skip(have)
	copied, err := io.CopyN(io.MultiWriter(part, progress, stall), response.Body, file.Size-have)
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return fmt.Errorf("%w; make room, or set XDG_CACHE_HOME", err)
	}
	if err != nil && ctx.Err() == nil {
		return wire.Failf(wire.KindNetwork, "the download of %s broke off at %d of %d bytes; try again, and it resumes",
			file.Repo, have+copied, file.Size).Transient()
	}
	return context.Cause(ctx)
}

func matches(file File, part *os.File) (bool, error) {
	digest := sha256.New()
	size, err := io.Copy(digest, io.NewSectionReader(part, 0, file.Size+1))
	return size == file.Size && (file.LFS.SHA256 == "" || strings.EqualFold(file.LFS.SHA256, hex.EncodeToString(digest.Sum(nil)))), err
}
