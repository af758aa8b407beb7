package channel

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/attach"
	"kumi/lib/dirs"
	"kumi/lib/input"
	"kumi/lib/secret"
	"kumi/lib/wire"
)

// What one message may bring. More would be refused by providers, or fill the context, and the message with it.
const (
	maxAttachments = 10
	maxMedia       = 20 << 20
	maxText        = 256 << 10
)

// Why a file is left out. Each names a paragraph of prompts/channel.md.
const (
	remoteFile   = "not the server's own file"
	missingFile  = "missing"
	privateFile  = "private"
	hiddenFile   = "text in a hidden folder, and not in its attachments, inbox or downloads"
	largeFile    = "too large"
	unusableFile = "of no use"
)

// file is an attachment as text, as media, or as the problem with it.
type file struct {
	text, problem string
	media         wire.Attachment
}

func (h *Hub) load(ctx context.Context, m Message) (files []file) {
	mediaLeft, textLeft := maxMedia, maxText
	for i, path := range m.Attachments[:min(len(m.Attachments), maxAttachments)] {
		loaded := file{problem: remoteFile}
		if m.Local {
			loaded = loadFile(ctx, m.Server, path, mediaLeft)
		}
		if len(loaded.text) > textLeft {
			loaded = file{problem: largeFile}
		}
		mediaLeft, textLeft = mediaLeft-len(loaded.media.Data), textLeft-len(loaded.text)
		// Its own name is the sender's text, and is given only where that is marked.
		_, extension, _ := strings.Cut(loaded.media.MIME, "/")
		loaded.media.Name = fmt.Sprintf("attachment-%d.%s", i+1, extension)
		if loaded.problem != "" {
			h.log.Warn("left out an attachment", "server", m.Server, "path", path, "reason", loaded.problem)
		}
		files = append(files, loaded)
	}
	return files
}

func loadFile(ctx context.Context, server, path string, room int) file {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return file{problem: missingFile}
	}
	below, own := inOwnFolder(server, target)
	if !own && isPrivate(target) || secret.IsFile(path) || secret.IsFile(target) {
		return file{problem: privateFile}
	}
	opened, err := os.OpenFile(target, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0) // a pipe would block
	if err != nil {
		return file{problem: missingFile}
	}
	defer opened.Close()
	info, err := opened.Stat()
	switch {
	case err != nil || !info.Mode().IsRegular() || info.Size() == 0: // as what is in /proc claims to be
		return file{problem: unusableFile}
	case info.Size() > int64(room):
		return file{problem: largeFile}
	}
	media := wire.Attachment{Data: make([]byte, info.Size())}
	if _, err := io.ReadFull(opened, media.Data); err != nil {
		return file{problem: missingFile}
	}
	if attach.Load(ctx, &media, true) != nil {
		return file{problem: unusableFile}
	}
	if media.MIME != attach.Text {
		return file{media: media}
	}
	if isHidden(below) {
		return file{problem: hiddenFile}
	}
	text, _ := input.Decode("", media.Data) // Load has found it to be text
	if text == "" {
		return file{problem: unusableFile}
	}
	return file{text: text}
}

// inOwnFolder cuts from a real path the folder in which the keeper runs that server, if it lies there.
func inOwnFolder(server, path string) (below string, own bool) {
	folder, _ := dirs.Data("mcp", "channels", server)
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return path, false
	}
	return strings.CutPrefix(path, folder+"/")
}

// isHidden reports whether a text may be among some program's settings. Servers keep what they download in a hidden folder too.
func isHidden(path string) (hidden bool) {
	for name := range strings.SplitSeq(path, "/") {
		hidden = strings.HasPrefix(name, ".") || hidden && !slices.Contains([]string{"attachments", "inbox", "downloads"}, strings.ToLower(name))
	}
	return hidden
}

// isPrivate reports whether a file, by its real path, is kumi's or the system's.
func isPrivate(path string) bool {
	kept := []string{"/etc", "/proc", "/sys", "/dev", os.Getenv("KUMI_CONFIG"), os.Getenv("XDG_RUNTIME_DIR")}
	return slices.ContainsFunc(append(kept, dirs.Own()...), func(folder string) bool { return liesIn(folder, path) })
}

// liesIn compares files and not names, which links and a file system that ignores case would get round.
func liesIn(folder, path string) bool {
	outer, err := os.Stat(folder)
	if err != nil {
		return false
	}
	for above := range dirs.Upwards(path) {
		if info, err := os.Stat(above); err == nil && os.SameFile(info, outer) {
			return true
		}
	}
	return false
}
