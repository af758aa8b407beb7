package generate

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/picture"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/prompts"
	"kumi/util/hands/internal/canvas"
	"kumi/util/hands/internal/vendors"
)

func paintCommands() []*cli.Command {
	raw := func() cli.Flag {
		return &cli.BoolFlag{Name: "raw", Usage: "save the service's image, with nothing of the original laid over it"}
	}
	return []*cli.Command{
		paid(wire.Image, "image:source prompt:text! mask:source mask-prompt:text raw"+takesImageFlags, inpaint, &cli.Command{
			Name: "inpaint", ArgsUsage: "IMAGE", Usage: "repaint a part of an image",
			Description: tool.Examples("With --mask, the result has the image's size, and every pixel outside the mask is kept.",
				"hands inpaint --mask sky.png -p 'a sunset' beach.jpg", "hands inpaint --mask-prompt 'the car' -p 'a bicycle' street.jpg"),
			Flags: imageFlags(
				promptFlag("say in `TEXT` what to paint"),
				&cli.StringFlag{Name: "mask", Usage: "repaint where `SOURCE` is transparent, or if it is opaque, white"},
				&cli.StringFlag{Name: "mask-prompt", Usage: "name the part in `TEXT` instead, which is only a request to the model"},
				raw(),
			),
		}),
		paid(wire.Image, "image:source prompt:text direction ratio aspect raw"+takesImageFlags, outpaint, &cli.Command{
			Name: "outpaint", ArgsUsage: "IMAGE", Usage: "extend an image beyond its edges",
			Description: tool.Examples("The image keeps its pixels, on a larger canvas.",
				"hands outpaint --direction right --ratio 2 beach.jpg", "hands outpaint --aspect 16:9 -p 'more forest' portrait.png"),
			Flags: imageFlags(
				promptFlag("say in `TEXT` what lies beyond"),
				&cli.StringFlag{Name: "direction", Value: "all", Usage: "extend to `SIDE`: all, left, right, top, bottom, horizontal or vertical"},
				&cli.FloatFlag{Name: "ratio", Value: 1.5, Usage: "make it `N` times as wide or high, at most 4", Validator: tool.Between(1.0, 4)},
				aspectFlag("extend it to the shape `W:H` instead"),
				raw(),
			),
		}),
	}
}

func inpaint(ctx context.Context, c *call) error {
	if (c.cmd.String("mask") == "") == (c.cmd.String("mask-prompt") == "") {
		return tool.Usagef(c.cmd, "say where to paint with one of --mask and --mask-prompt")
	}
	if err := c.promptOfFlag(ctx, true); err != nil {
		return err
	}
	if part, err := c.text(ctx, c.cmd.String("mask-prompt")); err != nil {
		return err
	} else if part != "" {
		term.Warn("--mask-prompt goes only as a part of the prompt, so the rest may change too; --mask keeps it")
		c.request.Text = prompts.Hands("inpaint-described", part, c.request.Text)
		return c.edit(ctx, c.cmd.Args().First())
	}
	original, err := c.load(ctx, c.cmd.Args().First())
	if err != nil {
		return err
	}
	mask, err := c.load(ctx, c.cmd.String("mask"))
	if err != nil {
		return err
	}
	masked, part, err := canvas.Masked(original.Image, mask.Image)
	if err != nil {
		return exit.Errorf(exit.Usage, "%w", err)
	}
	term.Warn("repainting the mask's %s", part)
	c.request.Text = prompts.Hands("inpaint", c.request.Text)
	return c.paint(ctx, masked)
}

func outpaint(ctx context.Context, c *call) error {
	if c.cmd.IsSet("ratio") && c.cmd.IsSet("aspect") {
		return tool.Usagef(c.cmd, "--ratio and --aspect both say how far to extend; give one")
	}
	if err := c.promptOfFlag(ctx, false); err != nil {
		return err
	}
	original, err := c.load(ctx, c.cmd.Args().First())
	if err != nil {
		return err
	}
	size, offset, err := extension(original.Bounds().Size(), c.cmd.String("direction"), c.cmd.Float("ratio"), c.cmd.String("aspect"))
	if err != nil {
		return tool.Usagef(c.cmd, "%v", err)
	} else if err := picture.CheckSize(size.X, size.Y); err != nil {
		return exit.Errorf(exit.Usage, "the result %w; extend it less, or resize the image first", err)
	}
	c.instruct(prompts.Hands("outpaint"))
	return c.paint(ctx, canvas.Extended(original.Image, size, offset))
}

// extension returns the size of the larger canvas, and where the image lies on it.
func extension(size image.Point, direction string, ratio float64, aspect string) (larger, offset image.Point, err error) {
	direction = cmp.Or(map[string]string{"up": "top", "down": "bottom"}[direction], direction)
	if err := tool.OneOf("all", "left", "right", "top", "bottom", "horizontal", "vertical")(direction); err != nil {
		return larger, offset, errors.New("there is no such direction: " + err.Error())
	}
	times := func(length int, factor float64) int { return max(length, int(math.Round(float64(length)*factor))) }
	larger = image.Pt(times(size.X, ratio), times(size.Y, ratio))
	if shape, ok := vendors.Pair(aspect, ":"); ok {
		wider := float64(shape.X*size.Y) / float64(shape.Y*size.X)
		larger = image.Pt(times(size.X, wider), times(size.Y, 1/wider))
	}
	switch direction {
	case "left", "right", "horizontal":
		larger.Y = size.Y
	case "top", "bottom", "vertical":
		larger.X = size.X
	}
	if larger == size {
		return larger, offset, errors.New("that adds nothing to the image in this direction")
	}
	switch offset = larger.Sub(size); direction {
	case "right", "bottom":
		offset = image.Point{}
	case "all", "horizontal", "vertical":
		offset = offset.Div(2)
	}
	return larger, offset, nil
}

// paint sends a canvas in a shape that the model makes.
func (c *call) paint(ctx context.Context, sheet *canvas.Canvas) error {
	if strings.ContainsAny(c.cmd.String("size"), "xX") {
		return tool.Usagef(c.cmd, "the image sets the shape here; give a size such as 2K")
	}
	if err := c.passImageFlags(ctx); err != nil {
		return err
	}
	if err := c.resolve(ctx); err != nil {
		return err
	}
	aspect := vendors.NearestAspect(c.to, sheet.Size())
	c.setAspect(aspect)
	sent, mask := sheet.Frame(aspect, vendors.TransparentMask(c.to))
	if !c.cmd.Bool("raw") {
		c.finish = func(answer image.Image) (image.Image, error) {
			if got, want := answer.Bounds().Size(), sheet.Size(); got.X*2 < want.X {
				term.Warn("the service's %dx%d is enlarged to fill %dx%d, so the new part is softer; --size 2K or 4K asks for more", got.X, got.Y, want.X, want.Y)
			}
			return sheet.Finish(answer)
		}
	}
	return errors.Join(c.addInput("", sent, false), c.addInput(vendors.MaskName, mask, false))
}
