package sight

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"testing"
)

// No more is taken from a GIF than it holds.
func FuzzGIF(f *testing.F) {
	var file bytes.Buffer
	frame := image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{color.Black, color.White})
	if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 2}}); err != nil {
		f.Fatal(err)
	}
	f.Add(file.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if a := parseGIF(data); a != nil && (len(a.frames) != len(a.times) || len(a.frames) > len(data)/10) {
			t.Errorf("it has %d frames and %d times", len(a.frames), len(a.times))
		}
	})
}
