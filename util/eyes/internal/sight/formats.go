package sight

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"golang.org/x/image/tiff"

	"kumi/lib/exit"
	"kumi/lib/picture"
	"kumi/util/eyes/internal/footage"
	"kumi/util/eyes/internal/subject"
)

// coders has ImageMagick's names for the formats that it is asked to read. Naming one keeps it from guessing another.
var coders = map[string]string{
	"image/heic": "heic", "image/heif": "heic", "image/avif": "avif",
	"image/jxl": "jxl", "image/jp2": "jp2", "image/vnd.adobe.photoshop": "psd", "image/x-icon": "ico",
}

// decodable returns the image in a format that is read here.
func decodable(ctx context.Context, file *subject.File) ([]byte, error) {
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	const animationFlag = 2
	switch {
	case file.MIME == picture.WebP && len(data) > 20 && string(data[12:16]) == "VP8X" && data[20]&animationFlag != 0:
		return magick(ctx, file.Name, data, "webp:-", "-coalesce", "gif:-")
	case coders[file.MIME] != "":
		return plainTIFF(ctx, file.Name, data, coders[file.MIME])
	}
	return data, nil
}

func plainTIFF(ctx context.Context, name string, data []byte, coder string) ([]byte, error) {
	return magick(ctx, name, data, coder+":-[0]", "-auto-orient", "-colorspace", "sRGB", "-depth", "8", "-compress", "none", "tiff:-")
}

func magick(ctx context.Context, name string, data []byte, arguments ...string) ([]byte, error) {
	program, err := exec.LookPath("magick")
	if err != nil {
		if program, err = exec.LookPath("convert"); err != nil {
			return nil, footage.Missing("ImageMagick", "to read "+name)
		}
	}
	cmd := exec.CommandContext(ctx, program, arguments...)
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &complaints
	if data, err = cmd.Output(); err != nil {
		why, _, _ := strings.Cut(complaints.String(), " `")
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("ImageMagick cannot read %s (%.200s); save it as PNG or JPEG", name, strings.TrimSpace(why)))
	}
	return data, nil
}

// Pages are those of an image file. Only a TIFF, as from a scanner or a fax, has more than one. It is not safe for concurrent use.
type Pages struct {
	name  string
	count int
	turn  func(number int) []byte
}

// OpenPages refuses a moving picture, of which no one frame is the whole.
func OpenPages(ctx context.Context, file *subject.File) (*Pages, error) {
	data, err := decodable(ctx, file)
	if err == nil && parseGIF(data) != nil {
		err = exit.Errorf(exit.Usage, `%s is animated; use eyes analyze --focus "its text"`, file.Name)
	}
	return pagesOf(file.Name, data), err
}

func pagesOf(name string, data []byte) *Pages {
	if count, turn := picture.TIFFPages(data); count > 0 {
		return &Pages{name, count, turn}
	}
	return &Pages{name, 1, func(int) []byte { return data }}
}

// Count returns how many there are.
func (p *Pages) Count() int { return p.count }

// See prepares a page, counted from 1.
func (p *Pages) See(ctx context.Context, number int) (Sight, error) {
	page := p.turn(number)
	seen, err := Still(p.name, page)
	if _, isUnusual := errors.AsType[tiff.UnsupportedError](err); !isUnusual {
		return seen, err
	}
	data, err := plainTIFF(ctx, p.name, page, "tiff") // scanners put JPEG inside
	if err != nil {
		return seen, err
	}
	return Still(p.name, data)
}
