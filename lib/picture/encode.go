package picture

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"time"

	"github.com/kovidgoyal/imaging/apng"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// DefaultQuality is that of a JPEG.
const DefaultQuality = 90

// Writable returns the media types that Encode takes.
func Writable() []string { return []string{PNG, JPEG, GIF, TIFF, BMP} }

// Animates reports whether a file of that type can be written with several frames.
func Animates(mime string) bool { return mime == GIF || mime == PNG }

// LosesAlpha reports whether an image is put on white in a file of that type. It counts BMP, since most programs ignore the alpha of one.
func LosesAlpha(mime string) bool { return mime == JPEG || mime == BMP }

// Output is the kind of file to make.
type Output struct {
	MIME string
	// Quality is a JPEG's, or 0 for the default.
	Quality int
	// Background, if set, is put behind whatever is transparent.
	Background color.Color
}

// Check refuses a result that is past a limit, before any work is done for it.
func (o Output) Check(size image.Point, frames int) error {
	if (o.MIME == JPEG || o.MIME == GIF) && max(size.X, size.Y) > math.MaxUint16 && CheckSize(size.X, size.Y) == nil {
		return fmt.Errorf("has %dx%d pixels, and a %s has at most 65535 on a side", size.X, size.Y, Name(o.MIME))
	}
	return cmp.Or(CheckSize(size.X, size.Y), checkAnimation(size, frames))
}

// Render decodes the file, changes it and encodes it. Several frames need an animation, and a type that Animates.
func (f *File) Render(edit Edit, output Output) ([]byte, error) {
	var frames []frame
	plays, err := f.each(edit, output.MIME, func(edited frame) {
		if output.Background != nil {
			edited.image = Flatten(edited.image, output.Background)
		} else if LosesAlpha(output.MIME) && !Opaque(edited.image) {
			f.note("was put on white, since a %s has no transparency", Name(output.MIME))
		}
		if output.MIME == GIF { // at once, since that takes a quarter of the memory
			edited.image = toPalette(edited.image)
		}
		frames = append(frames, edited)
	})
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	switch {
	case len(frames) == 1:
		err = encodeStill(&encoded, frames[0].image, output)
	case output.MIME == GIF:
		err = encodeGIF(&encoded, frames, plays)
	default:
		err = encodeAnimatedPNG(&encoded, frames, plays)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be written as %s: %w", Name(output.MIME), err)
	}
	return f.metadata.describeColours(encoded.Bytes(), output.MIME), nil
}

// Encode writes an image with no metadata. A JPEG or BMP is put on white. Quality is a JPEG's, or 0 for the default.
func Encode(source image.Image, mime string, quality int) ([]byte, error) {
	var encoded bytes.Buffer
	err := encodeStill(&encoded, source, Output{MIME: mime, Quality: quality})
	return encoded.Bytes(), err
}

func encodeStill(w io.Writer, source image.Image, output Output) error {
	if source = bare(source); LosesAlpha(output.MIME) {
		source = Flatten(source, color.White)
	}
	if output.MIME == JPEG {
		return jpeg.Encode(w, forJPEG(source), &jpeg.Options{Quality: cmp.Or(output.Quality, DefaultQuality)})
	}
	switch source.(type) {
	case *image.RGBA, *image.RGBA64:
		if !Opaque(source) { // a TIFF would have premultiplied alpha, which many programs misread
			source = straight(source)
		}
	default: // the encoders would give a JPEG's planes 16 bits
		source = rasterOf(source).image
	}
	switch output.MIME {
	case PNG:
		return (&png.Encoder{CompressionLevel: levelFor(source)}).Encode(w, source)
	case GIF:
		return gif.Encode(w, toPalette(source), nil)
	case TIFF:
		if _, hasPalette := source.(*image.Paletted); hasPalette && !Opaque(source) { // a TIFF's has no alpha
			source = NRGBA(source)
		}
		return tiff.Encode(w, source, &tiff.Options{Compression: tiff.Deflate})
	case BMP:
		return bmp.Encode(w, source)
	}
	return fmt.Errorf("there is no encoder for %s", output.MIME)
}

// levelFor spares a large image the default level, which takes four times as long to save a seventh of a photograph's bytes.
func levelFor(source image.Image) png.CompressionLevel {
	if size := source.Bounds().Size(); size.X*size.Y > 1<<18 {
		return png.BestSpeed
	}
	return png.DefaultCompression
}

// forJPEG gives an opaque image one of the kinds that the encoder is quick with.
func forJPEG(source image.Image) image.Image {
	switch s := source.(type) {
	case *image.YCbCr, *image.Gray, *image.RGBA:
		return source
	case *image.NRGBA:
		return (*image.RGBA)(s)
	}
	return (*image.RGBA)(NRGBA(source))
}

func encodeGIF(w io.Writer, frames []frame, plays int) error {
	stored := gif.GIF{LoopCount: map[int]int{0: 0, 1: -1}[plays]}
	if plays > 1 {
		stored.LoopCount = min(plays-1, math.MaxUint16)
	}
	var elapsed time.Duration
	for _, f := range frames {
		ticks := ((elapsed + f.delay).Round(gifTick) - elapsed.Round(gifTick)) / gifTick // so that rounding does not change the pace
		elapsed += f.delay
		patch, _ := f.image.(*image.Paletted)
		stored.Image, stored.Delay = append(stored.Image, patch), append(stored.Delay, min(int(ticks), math.MaxUint16))
		stored.Disposal = append(stored.Disposal, gif.DisposalBackground)
	}
	return gif.EncodeAll(w, &stored)
}

func encodeAnimatedPNG(w io.Writer, frames []frame, plays int) error {
	stored := apng.APNG{LoopCount: uint(plays)}
	for i, f := range frames {
		patch := apng.Frame{Image: NRGBA(f.image), DelayNumerator: uint16(f.delay.Milliseconds()), DelayDenominator: 1000}
		if f.delay > time.Minute {
			patch.DelayNumerator, patch.DelayDenominator = uint16(f.delay.Seconds()), 1
		}
		stored.Frames, frames[i].image = append(stored.Frames, patch), nil
	}
	return apng.Encode(w, stored)
}
