// Package subject opens what eyes is pointed at, and tells by its content what it is.
package subject

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/input"
	"kumi/lib/source"
	"kumi/lib/term"
)

// headSize leaves room for a colour profile before what tells a type.
const headSize = 64 << 10

// Kind is a family of formats.
type Kind int

// The kinds. Other is a document, or a format that only ffmpeg knows.
const (
	Other Kind = iota
	Image
	Video
	Audio
)

// File is a SOURCE. One on disk is read only on demand, so ffmpeg can work on a recording of any size.
type File struct {
	source.Content
	Kind Kind
	MIME string
	Size int64
	// IsText is true of SVG too.
	IsText bool
	// MayBeNotebook is true of text that may be mostly images, which doc leaves out.
	MayBeNotebook bool
	// IsCut is true of a WAV or AVI file that lacks its end, which ffmpeg would take for a shorter recording.
	IsCut bool

	path    string
	scratch *files.Scratch
}

// Open must be followed by Close.
func Open(ctx context.Context, named string, offline bool) (*File, error) {
	if named == "-" && term.Is(os.Stdin) {
		return nil, exit.Errorf(exit.Usage, "stdin is a terminal; pipe something in, or name a file")
	}
	f := &File{}
	head, err := f.load(ctx, named, offline)
	if err != nil {
		return nil, err
	}
	if f.Size == 0 {
		return nil, exit.Errorf(exit.Usage, "%s is empty; check that it is the right file", f.Name)
	}
	f.MIME, _, _ = strings.Cut(mimetype.Detect(head).String(), ";")
	// Text goes first: a short signature, such as a bitmap's BM, also starts sentences.
	if text, err := input.Decode("", input.WholeRunes(head)); err == nil && f.MIME != "application/pdf" {
		f.IsText, f.MayBeNotebook = true, strings.Contains(text, `"cell_type"`) || strings.Contains(text, `"nbformat"`)
		return f, nil
	}
	f.IsCut = isCutRIFF(head, f.Size)
	family, _, _ := strings.Cut(f.MIME, "/")
	f.Kind = map[string]Kind{"image": Image, "video": Video, "audio": Audio}[family]
	if f.Kind == Image && isAnimated(head) {
		f.Kind = Video
	}
	return f, nil
}

func isCutRIFF(head []byte, size int64) bool {
	// Into a pipe, programs state a size of unknown or more. Others miscount by a header.
	const unknown, slack = 0x7fff0000, 1024
	if len(head) < 8 || string(head[:4]) != "RIFF" {
		return false
	}
	stated := int64(binary.LittleEndian.Uint32(head[4:]))
	return stated < unknown && stated > size+slack
}

// isAnimated knows the PNG and AVIF files of which an image decoder would show only the first frame.
func isAnimated(head []byte) bool {
	beforePixels, _, _ := bytes.Cut(head, []byte("IDAT"))
	return bytes.HasPrefix(head, []byte("\x89PNG")) && bytes.Contains(beforePixels, []byte("\x00\x08acTL")) || bytes.Index(head, []byte("ftypavis")) == 4
}

func (f *File) load(ctx context.Context, named string, offline bool) (head []byte, err error) {
	info, err := os.Stat(named)
	if named == "-" || source.IsURL(named) || err != nil || !info.Mode().IsRegular() {
		f.Content, err = source.Read(ctx, named, offline)
		f.Size = int64(len(f.Data))
		return f.Data[:min(len(f.Data), headSize)], err
	}
	file, err := os.Open(named)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "%w", err)
	}
	defer file.Close()
	f.Name, f.Size = named, info.Size()
	// /dev/stdin and the like would be another file to ffmpeg.
	if f.path, err = filepath.EvalSymlinks(named); err != nil || strings.HasPrefix(f.path, "/dev/fd/") {
		f.path = ""
		f.Content, err = source.File(named)
		return f.Data[:min(len(f.Data), headSize)], err
	}
	return io.ReadAll(io.LimitReader(file, headSize))
}

// MayBeRecording is also true of a format that only ffmpeg may know.
func (f *File) MayBeRecording() bool {
	return f.Kind == Audio || f.Kind == Video || !f.IsText && (f.MIME == "application/octet-stream" || f.MIME == "application/ogg")
}

// Bytes returns the content, up to the limit of an attachment.
func (f *File) Bytes() ([]byte, error) {
	if f.Data == nil {
		content, err := source.File(f.Name)
		if err != nil {
			return nil, err
		}
		f.Data = content.Data
	}
	return f.Data, nil
}

// Path returns where another program finds the content, which for a download or stdin is a private copy.
func (f *File) Path() (string, error) {
	if f.path != "" {
		return f.path, nil
	}
	scratch, err := files.NewScratch("", "kumi-eyes-")
	if err == nil {
		f.path, f.scratch = filepath.Join(scratch.Path, "copy"), scratch
		err = os.WriteFile(f.path, f.Data, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("cannot keep a copy of %s: %w; set TMPDIR to a folder with room", f.Name, err)
	}
	return f.path, nil
}

// Close removes any copy.
func (f *File) Close() {
	if f.scratch != nil {
		f.scratch.Remove()
	}
}
