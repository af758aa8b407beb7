package local

import (
	"context"
	"image"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/picture"
	"kumi/lib/tool"
	"kumi/util/hands/internal/matte"
)

func removeBackgroundCommand() *cli.Command {
	// Here --quality is the model's, and not a JPEG's.
	fileFlags := slices.DeleteFunc(withFileFlags(), func(flag cli.Flag) bool { return flag.Names()[0] == "quality" })
	return &cli.Command{
		Name: "remove-bg", Usage: "cut an image's subject out of its background", ArgsUsage: "IMAGE",
		Description: tool.Examples("A model on this machine does it, and is downloaded on first use. It needs hands-onnx setup, once.",
			"hands remove-bg photo.jpg", "hands remove-bg --quality fast --background white -o product.jpg photo.jpg"),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "quality", Value: "balanced", Usage: "use the model of `QUALITY`: fast (4 MB), balanced (176 MB) or high (178 MB)", Validator: tool.OneOf(matte.Qualities()...)},
			&cli.StringFlag{Name: "weights", Usage: "use the ONNX `FILE` in place of that quality's download"},
		}, fileFlags...),
		Action: editing(removeBackground),
		Metadata: tool.Offer{
			Effect: tool.Generates, Online: true, Takes: "image:source quality format background frame", Risky: "output:path weights:path",
		}.Metadata(),
	}
}

func removeBackground(ctx context.Context, cmd *cli.Command) (sizedPlanner, error) {
	model := matte.For(cmd.String("quality"))
	if model.Path = cmd.String("weights"); model.Path != "" {
		if !cmd.IsSet("quality") {
			return nil, tool.Usagef(cmd, "say what kind of model --weights is, with --quality: balanced for U2-Net, or high for IS-Net")
		} else if _, err := os.Stat(model.Path); err != nil {
			return nil, exit.Errorf(exit.Usage, "%w; check --weights", err)
		}
	}
	return func(size image.Point) (plan, error) {
		return plan{Edit: picture.Edit{Size: size}, addsAlpha: true, still: func(frame image.Image) (image.Image, error) { return model.Cut(ctx, frame) }}, nil
	}, nil
}
