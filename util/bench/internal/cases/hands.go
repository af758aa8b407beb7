package cases

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"strconv"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/rig"
)

var handsStart, handsResize = handsStartCase(), handsResizeCase()

func handsStartCase() measure.Case {
	c := measure.Case{Name: "hands-start", Title: "the local image commands on 16x16 pixels", Rounds: 100}
	c.Setup = func(_ context.Context, r *rig.Rig) error {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, photo(16, 16)); err != nil {
			return err
		}
		return r.Write(rig.Workspace+"/icon.png", encoded.String())
	}
	for _, args := range [][]string{{"crop", "--width=8"}, {"resize", "--width=8"}, {"rotate", "--angle=30"}, {"mask", "--mask=icon.png"}} {
		verb := args[0]
		c.Entrants = append(c.Entrants, measure.Entrant{Name: verb, Client: rig.Kumi("hands", args...).With("icon.png"), Job: printing("-hands-" + verb)})
		c.Targets = append(c.Targets, measure.Time(verb).Under(10).Named(verb))
	}
	return c
}

func handsResizeCase() measure.Case {
	c := measure.Case{Name: "hands-resize", Title: "a JPEG of 12 megapixels, scaled to three widths", Rounds: 10}
	c.Setup = func(_ context.Context, r *rig.Rig) error {
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, photo(4000, 3000), &jpeg.Options{Quality: 92}); err != nil {
			return err
		}
		return r.Write(rig.Workspace+"/photo.jpg", encoded.String())
	}
	for _, width := range []int{400, 1000, 2000} {
		job := func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
			outcome, err := r.Run(ctx, client, "", nil)
			if err == nil {
				err = checkPhoto(outcome.Stdout, width, width*3/4)
			}
			return outcome.Sample, err
		}
		side := strconv.Itoa(width)
		c.Entrants = append(c.Entrants,
			measure.Entrant{Name: "hands " + side, Client: rig.Kumi("hands", "resize", "--width", side, "-o", "-", "photo.jpg"), Job: job},
			measure.Entrant{Name: "magick " + side, Client: rig.Peer(peers.Magick, "photo.jpg", "-auto-orient", "-resize", side, "-quality", "90", "jpg:-"), Job: job})
		c.Targets = append(c.Targets, measure.Speed("hands "+side, "magick "+side).AtLeast(1))
	}
	return c
}

// colourAt is the colour at a place, whose coordinates run from 0 to 1.
func colourAt(x, y float64) [3]float64 {
	return [3]float64{128 + 90*math.Sin(9*x+4*y), 128 + 90*math.Sin(7*y-3*x), 128 + 90*math.Cos(11*x*y)}
}

// photo has enough grain to take as many bytes as a camera's JPEG, which decides how long decoding takes.
func photo(width, height int) image.Image {
	made, random := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width {
			c, grain := colourAt(float64(x)/float64(width), float64(y)/float64(height)), 14*random.Float64()-7
			made.SetRGBA(x, y, color.RGBA{uint8(c[0] + grain), uint8(c[1] + grain), uint8(c[2] + grain), 0xff})
		}
	}
	return made
}

func checkPhoto(encoded []byte, width, height int) error {
	scaled, err := jpeg.Decode(bytes.NewReader(encoded))
	if err != nil {
		return err
	} else if size := scaled.Bounds().Size(); size != image.Pt(width, height) {
		return fmt.Errorf("the result has %dx%d pixels, not %dx%d", size.X, size.Y, width, height)
	}
	for y := 0; y < height; y += 37 {
		for x := 0; x < width; x += 37 {
			r, g, b, _ := scaled.At(x, y).RGBA()
			want := colourAt(float64(x)/float64(width), float64(y)/float64(height))
			if max(math.Abs(float64(r>>8)-want[0]), math.Abs(float64(g>>8)-want[1]), math.Abs(float64(b>>8)-want[2])) > 20 {
				return fmt.Errorf("the result has the wrong colour at %d,%d", x, y)
			}
		}
	}
	return nil
}
