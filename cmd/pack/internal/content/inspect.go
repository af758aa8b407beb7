package content

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"kumi/cmd/pack/internal/notes"
	"kumi/cmd/pack/internal/walk"
	"kumi/lib/convert"
	"kumi/lib/secret"
)

var (
	errNotUTF8 = errors.New("it is not UTF-8")
	errIsUTF16 = errors.New("it is UTF-16")
	errSecret  = errors.New("it is a secret")
	errSpecial = errors.New("it is not a plain file")
	errOutput  = errors.New("it is the file that the output goes to")
)

var reasons = map[error]notes.Kind{errBinary: notes.Binary, errEncoding: notes.Encoding, errSecret: notes.Secret,
	errSpecial: notes.Special, errOutput: notes.Output, fs.ErrNotExist: notes.Missing}

// File is one that is fit for a prompt.
type File struct {
	Path string
	// Marks is what the inspection's Look made of the text.
	Marks    Marks
	Encoding Encoding

	fit  bool
	sum  uint32
	size int64
	kept []byte
}

// Size is about how many bytes of text it has.
func (f *File) Size() int64 { return max(f.size, int64(len(f.kept))) }

// Marks are the things in a file that could pass for a format's own.
type Marks struct {
	Backticks int32
	HoldsTag  bool
}

// Inspection decides which files are text, and no secret.
type Inspection struct {
	Notes *notes.Notes
	// Look sees every piece of text.
	Look func(piece []byte, marks *Marks)

	outputs []unix.Stat_t
	store   store
}

// Run returns the files that are fit. One that is unfit is an error if it was named, as is any that cannot be read.
func (in *Inspection) Run(ctx context.Context, chosen []walk.File) ([]File, error) {
	for _, descriptor := range []int{unix.Stdout, unix.Stderr} {
		var output unix.Stat_t
		if unix.Fstat(descriptor, &output) == nil {
			in.outputs = append(in.outputs, output)
		}
	}
	if err := in.store.open(len(chosen)); err != nil {
		return nil, err
	}
	files := make([]File, len(chosen))
	err := Each(ctx, len(chosen), func(r *Reader, i int) error {
		return in.settle(chosen[i], in.inspect(ctx, r, chosen[i], &files[i]))
	})
	return slices.DeleteFunc(files, func(file File) bool { return !file.fit }), err
}

func (in *Inspection) settle(chosen walk.File, err error) error {
	if err == nil {
		return nil
	}
	if chosen.Named {
		return fmt.Errorf("cannot pack %s: %w", notes.Name(chosen.Path), err)
	}
	for cause, kind := range reasons {
		if errors.Is(err, cause) {
			in.Notes.Add(kind, chosen.Path)
			return nil
		}
	}
	return notes.Unreadable(chosen.Path, err)
}

func (in *Inspection) inspect(ctx context.Context, r *Reader, chosen walk.File, file *File) error {
	descriptor, err := open(chosen.Path)
	if err != nil {
		return err
	}
	defer unix.Close(descriptor)
	var status unix.Stat_t
	switch err := unix.Fstat(descriptor, &status); {
	case err != nil:
		return err
	case status.Mode&unix.S_IFMT != unix.S_IFREG:
		return errSpecial
	case slices.ContainsFunc(in.outputs, func(output unix.Stat_t) bool { return output.Ino == status.Ino && output.Dev == status.Dev }):
		return errOutput
	}
	r.source = source{descriptor: descriptor, size: status.Size}
	switch err = in.read(ctx, r, chosen, UTF8, file); {
	case errors.Is(err, errBinary) && chosen.Named && r.source.isDocument():
		return in.readDocument(ctx, r, chosen, file)
	case errors.Is(err, errIsUTF16):
		if err = in.read(ctx, r, chosen, UTF16, file); err == nil {
			in.Notes.Add(notes.FromUTF16, file.Path)
		}
	case errors.Is(err, errNotUTF8):
		if err = r.checkLatin(); err != nil {
			return err
		}
		if err = in.read(ctx, r, chosen, Windows1252, file); err == nil {
			in.Notes.Add(notes.FromLatin, file.Path)
		}
	}
	return err
}

func (in *Inspection) read(ctx context.Context, r *Reader, chosen walk.File, encoding Encoding, file *File) error {
	*file = File{Path: chosen.Path, Encoding: encoding}
	search := secret.Search{Risk: chosen.Risk, Found: chosen.Risk == secret.Certain}
	first := true
	err := r.pieces(encoding, func(piece []byte, last bool) error {
		switch {
		case first && encoding == UTF8 && hasUTF16Mark(piece):
			return errIsUTF16
		case bytes.IndexByte(piece, 0) >= 0, first && chosen.Named && convert.Applies(piece): // a PDF may well be all ASCII
			return errBinary
		case !utf8.Valid(piece):
			return errNotUTF8
		case encoding == UTF16 && bytes.ContainsRune(piece, utf8.RuneError):
			return errEncoding
		}
		if search.Read(piece, last); search.Found && !chosen.Named {
			return errSecret
		}
		in.Look(piece, &file.Marks)
		if first && last {
			file.kept = in.store.keep(piece)
		}
		if first = false; file.kept == nil {
			file.sum = checksum(file.sum, piece)
		}
		return ctx.Err()
	})
	if file.fit, file.size = err == nil, r.source.offset; file.fit && search.Found {
		in.Notes.Add(notes.NamedSecret, file.Path)
	}
	return err
}
