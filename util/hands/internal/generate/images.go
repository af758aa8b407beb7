package generate

import (
	"cmp"
	"context"
	"image"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/picture"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/prompts"
	"kumi/util/hands/internal/canvas"
	"kumi/util/hands/internal/images"
	"kumi/util/hands/internal/vendors"
)

func imageCommands() []*cli.Command {
	const shape = "make it in the shape `W:H`"
	return []*cli.Command{
		paid(wire.Image, "prompt:text! style:text aspect"+takesImageFlags, genImage, &cli.Command{
			Name: "gen-image", ArgsUsage: "PROMPT", Usage: "make an image from a description",
			Description: tool.Examples("Asks Gemini, OpenAI, ZhipuAI or another service with OpenAI's image API.",
				"hands gen-image --aspect 16:9 'a lighthouse in fog'", "hands gen-image --model openai -o logo.png @brief.txt"),
			Flags: imageFlags(&cli.StringFlag{Name: "style", Usage: "name a style in `TEXT`, such as photorealistic or sketch"}, aspectFlag(shape)),
		}),
		paid(wire.Image, "image:source prompt:text! aspect"+takesImageFlags, editImage, &cli.Command{
			Name: "edit-image", ArgsUsage: "IMAGE", Usage: "change an image as a prompt says",
			Description: tool.Examples("The service redraws all of it. To keep a part as it is, use inpaint with a mask.", "hands edit-image -p 'make it night' street.jpg"),
			Flags:       imageFlags(promptFlag("say in `TEXT` what to change"), aspectFlag(shape)),
		}),
		paid(wire.Image, "image:source prompt:text style-image:source aspect"+takesImageFlags, styleTransfer, &cli.Command{
			Name: "style-transfer", ArgsUsage: "IMAGE", Usage: "redraw an image in another style",
			Description: tool.Examples("The style comes from --prompt, --style-image or both.",
				"hands style-transfer -p woodcut photo.jpg", "hands style-transfer --style-image painting.jpg photo.jpg"),
			Flags: imageFlags(promptFlag("describe the style in `TEXT`"), &cli.StringFlag{Name: "style-image", Usage: "take the style from `SOURCE`"}, aspectFlag(shape)),
		}),
		paid(wire.Image, "image:source prompt:text secondary:source layout aspect"+takesImageFlags, compose, &cli.Command{
			Name: "compose", ArgsUsage: "IMAGE…", Usage: "make one image of several",
			Description: tool.Examples("The first image is the main one.", "hands compose -p 'put the chair by the window' room.jpg chair.png"),
			Flags: imageFlags(
				promptFlag("say in `TEXT` how to combine them"),
				&cli.StringSliceFlag{Name: "secondary", Usage: "add the image `SOURCE`, as a further argument does"},
				&cli.StringFlag{Name: "layout", Usage: "ask in the prompt for `LAYOUT`: blend, overlay, side-by-side or collage"},
				aspectFlag(shape),
			),
		}),
	}
}

func genImage(ctx context.Context, c *call) error {
	if err := c.promptOfArguments(ctx); err != nil {
		return err
	}
	if err := c.passText(ctx, "style"); err != nil {
		return err
	}
	return c.passImageFlags(ctx)
}

func editImage(ctx context.Context, c *call) error {
	if err := c.promptOfFlag(ctx, true); err != nil {
		return err
	}
	return c.edit(ctx, c.cmd.Args().First())
}

func styleTransfer(ctx context.Context, c *call) error {
	style := c.cmd.String("style-image")
	if style == "" && c.cmd.String("prompt") == "" {
		return tool.Usagef(c.cmd, "give the style with --prompt or --style-image")
	}
	if err := c.promptOfFlag(ctx, false); err != nil {
		return err
	}
	if style == "" {
		c.instruct(prompts.Hands("style-transfer"))
		return c.edit(ctx, c.cmd.Args().First())
	}
	c.instruct(prompts.Hands("style-transfer"), prompts.Hands("style-image"))
	return c.edit(ctx, c.cmd.Args().First(), style)
}

func compose(ctx context.Context, c *call) error {
	sources := append(c.cmd.Args().Slice(), c.cmd.StringSlice("secondary")...)
	if len(sources) < 2 {
		return tool.Usagef(c.cmd, "give at least two images")
	}
	if err := c.promptOfFlag(ctx, false); err != nil {
		return err
	}
	if layout := strings.ReplaceAll(c.cmd.String("layout"), "_", "-"); layout != "" {
		if err := tool.OneOf("blend", "overlay", "side-by-side", "collage")(layout); err != nil {
			return tool.Usagef(c.cmd, "there is no layout %.40q: %v", layout, err)
		}
		c.instruct(prompts.Hands("layout-" + layout))
	}
	c.instruct(prompts.Hands("compose", len(sources)))
	return c.edit(ctx, sources...)
}

func (c *call) edit(ctx context.Context, sources ...string) error {
	if err := c.passImageFlags(ctx); err != nil {
		return err
	}
	first, err := c.attach(ctx, sources...)
	if err == nil {
		err = c.resolve(ctx)
	}
	// Where one field has both size and shape, a size alone would make it square.
	if err == nil && c.to.Dialect == config.OpenAI && c.options["aspect"] == nil && vendors.SquareSide(strings.ToUpper(c.cmd.String("size"))) > 0 {
		c.setAspect(vendors.NearestAspect(c.to, first))
	}
	return err
}

func (c *call) passImageFlags(ctx context.Context) error {
	c.pass("quality", "seed")
	if aspect, ok := vendors.Pair(c.cmd.String("aspect"), ":"); ok {
		c.setAspect(aspect)
	}
	if size := strings.ToUpper(c.cmd.String("size")); vendors.SquareSide(size) > 0 {
		c.options["size"] = size
	} else if size != "" && c.cmd.IsSet("aspect") {
		return tool.Usagef(c.cmd, "--size in pixels and --aspect both set the shape; give one, or a size such as 2K")
	} else if size != "" {
		c.options["size"] = strings.ToLower(size)
	}
	return c.passText(ctx, "negative")
}

func (c *call) setAspect(ratio image.Point) { c.options["aspect"] = vendors.Aspect(ratio) }

// load reads an image, upright.
func (c *call) load(ctx context.Context, named string) (loaded picture.Picture, err error) {
	if named == "-" {
		if err := c.takeStdin(); err != nil {
			return loaded, err
		}
	}
	content, err := images.Read(ctx, named)
	if err != nil {
		return loaded, err
	}
	if loaded, err = picture.Decode(content.Data); err != nil {
		return loaded, images.Refuse(content.Name, err)
	}
	for _, note := range loaded.Notes {
		term.Warn("%s %s", content.Name, note)
	}
	if loaded.Frames > 1 {
		term.Warn("%s has %d frames or pages, and only the first is used", content.Name, loaded.Frames)
	}
	return loaded, nil
}

// longestInput is the longest side that any service makes.
const longestInput = 2 * canvas.LongestSide

// attach adds images to the request, and returns the size of the first.
// They are encoded anew, so that a service sees them upright, and gets no place or camera from their metadata.
func (c *call) attach(ctx context.Context, sources ...string) (first image.Point, err error) {
	for _, named := range sources {
		loaded, err := c.load(ctx, named)
		if err != nil {
			return first, err
		}
		size := loaded.Bounds().Size()
		if first = cmp.Or(first, size); max(size.X, size.Y) > longestInput {
			term.Warn("an image of %dx%d is sent scaled down to %d pixels a side", size.X, size.Y, longestInput)
		}
		if err := c.addInput("", picture.Fit(loaded.Image, longestInput, longestInput), loaded.MIME == picture.JPEG); err != nil {
			return first, err
		}
	}
	return first, nil
}

// largestPNG keeps an input well inside the smallest limit, MiniMax's 20 MB.
const largestPNG = 10 << 20

func (c *call) addInput(name string, sent image.Image, lossy bool) (err error) {
	file := wire.Attachment{Name: name, MIME: picture.PNG}
	if !lossy {
		file.Data, err = picture.Encode(sent, file.MIME, 0)
	}
	if lossy || len(file.Data) > largestPNG && name == "" && picture.Opaque(sent) {
		file.MIME = picture.JPEG
		file.Data, err = picture.Encode(sent, file.MIME, 95)
	}
	c.request.Inputs = append(c.request.Inputs, file)
	return err
}
