package fit

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other formats

	"kumi/lib/wire"
)

const (
	// maxSide is Anthropic's limit once a conversation holds more than 20 images.
	maxSide = 2000
	// minSide is there because several providers refuse an image of a few pixels.
	minSide = 32
	// maxBytes is well under the 3.75 MB that one image may have, since a request has a limit too.
	maxBytes  = 1 << 20
	maxPixels = 100_000_000
)

// fitImage leaves a PNG or a JPEG, the two formats that every provider reads.
func fitImage(file *wire.Attachment) (string, error) {
	header, format, err := image.DecodeConfig(bytes.NewReader(file.Data))
	if errors.Is(err, image.ErrFormat) {
		return "", fmt.Errorf("is %s, which cannot be read here; convert it to PNG or JPEG", file.MIME)
	}
	if err == nil && int64(header.Width)*int64(header.Height) > maxPixels {
		return "", fmt.Errorf("has %dx%d pixels, over the limit of 100 million; crop it or scale it down", header.Width, header.Height)
	}
	var picture image.Image
	if err == nil {
		picture, err = imaging.Decode(bytes.NewReader(file.Data), imaging.AutoOrientation(true))
	}
	if err == nil && picture.Bounds().Empty() {
		err = errors.New("no pixels")
	}
	if err != nil {
		return "", fmt.Errorf("is damaged, or an unusual kind of %s (%w); make it again as a plain PNG or JPEG", file.MIME, err)
	}
	size := picture.Bounds().Size()
	about := fmt.Sprintf("%dx%d", size.X, size.Y)
	// Not every provider turns a photo as its Exif data says, and that data may tell where it was taken.
	plain := file.MIME == "image/png" || file.MIME == "image/jpeg" && header.ColorModel != color.CMYKModel && !bytes.Contains(file.Data, []byte("Exif\x00"))
	if plain && len(file.Data) <= maxBytes && max(size.X, size.Y) <= maxSide && min(size.X, size.Y) >= minSide {
		return about, nil
	}
	if format == "gif" || format == "tiff" || strings.HasSuffix(file.MIME, "apng") {
		about += ", first frame only"
	}
	for side := maxSide; ; side = side * 3 / 4 {
		scaled := imaging.Fit(picture, side, side, imaging.CatmullRom)
		if fits, err := encode(file, scaled, format == "jpeg"); err != nil {
			return "", err
		} else if !fits {
			continue
		}
		if now := scaled.Bounds().Size(); now != size {
			about += fmt.Sprintf(", scaled to %dx%d; crop it to see more detail", now.X, now.Y)
		} else if min(now.X, now.Y) < minSide {
			about += ", with a white margin"
		}
		return about, nil
	}
}

// encode puts the picture in file, if it fits. PNG comes first, since it keeps a screenshot's text sharp.
func encode(file *wire.Attachment, picture *image.NRGBA, isPhoto bool) (bool, error) {
	size := picture.Bounds().Size()
	onWhite := picture
	if !picture.Opaque() || min(size.X, size.Y) < minSide {
		onWhite = imaging.OverlayCenter(imaging.New(max(size.X, minSide), max(size.Y, minSide), color.White), picture, 1)
	}
	if min(size.X, size.Y) < minSide {
		picture = onWhite
	}
	for _, format := range []imaging.Format{imaging.PNG, imaging.JPEG} {
		if format == imaging.JPEG {
			picture = onWhite
		} else if isPhoto {
			continue
		}
		var encoded bytes.Buffer
		if err := imaging.Encode(&encoded, picture, format, imaging.JPEGQuality(85)); err != nil {
			return false, fmt.Errorf("cannot be converted: %w", err)
		}
		if encoded.Len() <= maxBytes {
			file.Data, file.MIME = encoded.Bytes(), "image/"+strings.ToLower(format.String())
			return true, nil
		}
	}
	return false, nil
}
