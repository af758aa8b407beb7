package matte

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"math"
	"slices"

	"kumi/lib/exit"
	"kumi/lib/picture"
	"kumi/lib/sibling"
)

const (
	// faintest is how sure the model must be of some pixel. Below it, stretching the levels would make a subject of noise.
	faintest = 0.1
	// haze is rounded off at each end. A background that is all but transparent could still be read from the file.
	haze = 0.04
)

var errNoSubject = errors.New("the model finds no subject in the image; try another --quality")

// tensor is the output of hands-onnx.
type tensor struct {
	Shape  []int  `json:"shape"`
	Values []byte `json:"values"`
}

// Cut returns the image with its background made transparent.
func (m Model) Cut(ctx context.Context, source image.Image) (image.Image, error) {
	weights, err := m.weights(ctx)
	if err != nil {
		return nil, err
	}
	var output tensor
	if err := onnx(ctx, m.input(source), &output, "run", weights, fmt.Sprintf("1x3x%dx%d", m.side, m.side)); err != nil {
		return nil, err
	}
	levels, err := output.levels()
	if err != nil {
		return nil, err
	}
	size := source.Bounds().Size()
	return picture.Mask(source, withoutHaze(picture.Scale(levels, size.X, size.Y).(*image.Gray))), nil
}

func onnx(ctx context.Context, stdin []byte, data any, command string, args ...string) error {
	cmd, err := sibling.Call{Stdin: bytes.NewReader(stdin)}.Command(ctx, "hands-onnx", append([]string{command, "--json", "--"}, args...)...)
	if err != nil {
		return err
	}
	err = sibling.Envelope(ctx, cmd, data)
	if errors.Is(err, fs.ErrNotExist) { // the program is there, so its dynamic linker is not
		return exit.Errorf(exit.Missing, "hands-onnx cannot start on this system; it needs the GNU C library")
	} else if state := cmd.ProcessState; err != nil && ctx.Err() == nil && state != nil && !state.Exited() {
		return fmt.Errorf("%w; if memory ran out, use a lower --quality", err)
	}
	return err
}

// input returns a plane each of red, green and blue.
func (m Model) input(source image.Image) []byte {
	pixels := picture.NRGBA(picture.Flatten(picture.Scale(source, m.side, m.side), color.White)).Pix
	planes := make([]byte, 0, 3*len(pixels))
	for channel := range 3 {
		for i := channel; i < len(pixels); i += 4 {
			planes = binary.LittleEndian.AppendUint32(planes, math.Float32bits((float32(pixels[i])/255-m.mean[channel])/m.std[channel]))
		}
	}
	return planes
}

// levels returns the chance that each pixel is of the subject, stretched so that the likeliest is white.
func (t tensor) levels() (*image.Gray, error) {
	rank := len(t.Shape)
	if rank < 2 || len(t.Values) == 0 || 4*t.Shape[rank-2]*t.Shape[rank-1] != len(t.Values) || t.Shape[rank-2] == 1 {
		return nil, fmt.Errorf("the model's output has the shape %v, which is no single mask; check --weights", t.Shape)
	}
	chances := make([]float64, len(t.Values)/4)
	for i := range chances {
		chances[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(t.Values[4*i:])))
	}
	if slices.ContainsFunc(chances, math.IsNaN) {
		return nil, errors.New("the model's output is not numbers; check --weights")
	}
	if slices.Min(chances) < -haze || slices.Max(chances) > 1+haze { // some exports leave out the last sigmoid
		for i, logit := range chances {
			chances[i] = 1 / (1 + math.Exp(-logit))
		}
	}
	most := slices.Max(chances)
	if most < faintest {
		return nil, errNoSubject
	}
	levels := image.NewGray(image.Rect(0, 0, t.Shape[rank-1], t.Shape[rank-2]))
	for i, chance := range chances {
		levels.Pix[i] = level(chance / most)
	}
	return levels, nil
}

// withoutHaze comes after scaling, whose ripples it also removes.
func withoutHaze(levels *image.Gray) *image.Gray {
	var table [256]uint8
	for i := range table {
		table[i] = level((float64(i)/255 - haze) / (1 - 2*haze))
	}
	for i, old := range levels.Pix {
		levels.Pix[i] = table[old]
	}
	return levels
}

func level(share float64) uint8 { return uint8(math.Round(255 * min(max(share, 0), 1))) }
