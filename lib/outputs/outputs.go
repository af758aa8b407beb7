// Package outputs saves the media that a command makes, where its -o says.
//
// Prepare comes before the work and Save after it, so that nothing is paid for
// that has nowhere to go. Save keeps the content even if the place then fails.
package outputs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

const defaultFolder = "outputs"

// Flag returns -o.
func Flag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`: a file, a folder, or - for stdout (default: outputs/)"}
}

// FormatFlag returns --format, for PrepareFormat. Choices is such as "png or jpeg".
func FormatFlag(choices string) cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "write `FORMAT`: " + choices}
}

// QualityFlag returns --quality.
func QualityFlag() cli.Flag {
	return &cli.IntFlag{Name: "quality", Usage: "give a JPEG the quality `N`, from 1 to 100", Value: 90, Validator: func(n int) error {
		if n < 1 || n > 100 {
			return errors.New("it must be from 1 to 100")
		}
		return nil
	}}
}

// Place is where a command's media will go.
type Place struct {
	// MIME is the type that the name of the file asks for, or empty if the command is free to choose.
	MIME string

	cmd          *cli.Command
	file, folder string // neither, for stdout
	saved        []Saved
}

// Saved is one item of the envelope's data.media.
type Saved struct {
	Kind string `json:"kind"`
	MIME string `json:"mime"`
	Path string `json:"path,omitzero"`
	Data []byte `json:"data,omitzero"`
}

// Prepare reads -o and checks that the place can be written, leaving nothing there.
// A file's extension must be that of one of types, such as "image/png".
func Prepare(cmd *cli.Command, types ...string) (*Place, error) {
	place, output := &Place{cmd: cmd}, cmd.String("output")
	if output == "-" || output == "/dev/stdout" { // where a printed path would join the file
		if !cmd.Bool("json") && term.Is(os.Stdout) {
			return nil, tool.Usagef(cmd, "-o - would write a file to the terminal; redirect it")
		}
		return place, nil
	}
	if info, err := os.Stat(output); output == "" || strings.HasSuffix(output, "/") || err == nil && info.IsDir() {
		place.folder = cmp.Or(output, defaultFolder)
	} else {
		place.file, place.MIME = output, TypeOf(filepath.Ext(output))
		if filepath.Ext(output) != "" && !slices.Contains(types, place.MIME) {
			return nil, tool.Usagef(cmd, "%s is not the name of a file that %s can write; end it in %s", output, cmd.Name, listExtensions(types))
		}
	}
	if err := checkWritable(place.file, place.folder); err != nil {
		return nil, exit.Errorf(exit.Failed, "cannot write to %s: %w; name another place with -o", cmp.Or(place.file, place.folder), err)
	}
	return place, nil
}

// PrepareFormat is Prepare for a command with FormatFlag, which then sets the place's MIME.
func PrepareFormat(cmd *cli.Command, types ...string) (*Place, error) {
	place, err := Prepare(cmd, types...)
	format := cmd.String("format")
	if err != nil || format == "" {
		return place, err
	}
	switch mime := TypeOf(format); {
	case !slices.Contains(types, mime):
		return nil, tool.Usagef(cmd, "%s cannot write %.20q; give --format %s", cmd.Name, format, strings.ReplaceAll(listExtensions(types), ".", ""))
	case place.MIME != "" && place.MIME != mime:
		return nil, tool.Usagef(cmd, "--format %s disagrees with the name %s; leave it out, or end the name in %s", format, place.file, Extension(mime))
	default:
		place.MIME = mime
		return place, nil
	}
}

// IsStdout reports whether the media goes to stdout: as it is, or with --json in the envelope.
func (p *Place) IsStdout() bool { return p.file == "" && p.folder == "" }

// TakesSeveral reports whether -o gives each of several files the same kind of place.
func (p *Place) TakesSeveral() bool { return p.folder != "" || p.IsStdout() && p.cmd.Bool("json") }

// Save writes each file's Data, prints its path, and adds it to data.media. It may be called again.
// The content decides the type, and MIME only where that cannot be told. A Name ends a name that is made up here.
func (p *Place) Save(ctx context.Context, files ...wire.Attachment) error {
	err := p.saveAll(files)
	tool.SetData(ctx, "media", p.saved)
	return err
}

func (p *Place) saveAll(files []wire.Attachment) (err error) {
	for _, file := range files {
		file.MIME = realType(file)
		saved, failure := p.save(file)
		if saved.Path != "" {
			paths := p.cmd.Writer
			if p.IsStdout() {
				paths = os.Stderr // stdout holds a file
			}
			_, printFailure := fmt.Fprintln(paths, saved.Path)
			failure = cmp.Or(failure, printFailure)
		}
		if saved.Path != "" || failure == nil {
			p.saved = append(p.saved, saved)
		}
		err = errors.Join(err, failure)
	}
	return err
}

func (p *Place) save(file wire.Attachment) (saved Saved, err error) {
	saved = Saved{Kind: kindOf(file.MIME), MIME: file.MIME}
	extension, first := Extension(file.MIME), len(p.saved) == 0
	switch {
	case p.folder != "":
		saved.Path, err = create(filepath.Join(p.folder, p.newName(file)), extension, file.Data)
	case p.file == "" && p.cmd.Bool("json"):
		saved.Data = bytes.Clone(file.Data) // the envelope is printed once the caller may have unmapped it
	case p.file == "" && first:
		if _, err = p.cmd.Writer.Write(file.Data); err != nil {
			return saved, err
		}
	case p.file == "":
		term.Warn("stdout takes one file, so the next is saved")
		saved.Path, err = create(filepath.Join(defaultFolder, p.newName(file)), extension, file.Data)
	case first && (p.MIME == "" || p.MIME == file.MIME):
		saved.Path, err = p.file, replace(p.file, file.Data)
	default:
		saved.Path, err = create(strings.TrimSuffix(p.file, filepath.Ext(p.file)), extension, file.Data)
		if err == nil && first {
			term.Warn("the result is %s, so it is saved as %s and not %s", file.MIME, saved.Path, p.file)
		}
	}
	if err == nil {
		return saved, nil
	}
	for _, folder := range []string{defaultFolder, os.TempDir()} {
		if path, failure := create(filepath.Join(folder, p.newName(file)), extension, file.Data); failure == nil {
			saved.Path = path
			return saved, exit.Errorf(exit.Failed, "cannot save it there: %w; it is in %s", err, path)
		}
	}
	saved.Path = ""
	return saved, exit.Errorf(exit.Failed, "cannot save it: %w; name another place with -o", err)
}

// newName is such as 20260102-150405-123-hands-crop.
func (p *Place) newName(file wire.Attachment) string {
	name := time.Now().Format("20060102-150405.000") + " " + p.cmd.FullName() + " " + file.Name
	return strings.Join(strings.FieldsFunc(name, separatesWords), "-")
}
