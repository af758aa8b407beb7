// Package local has the commands that need no key: they change an image's pixels, or take a screenshot.
package local

import (
	"errors"
	"math"

	"github.com/urfave/cli/v3"

	"kumi/lib/outputs"
	"kumi/lib/tool"
)

// Commands returns them.
func Commands() []*cli.Command {
	return []*cli.Command{{
		Name: "crop", Usage: "cut a rectangle out of an image", ArgsUsage: "IMAGE",
		Description: tool.Examples("Pixels count from the top left of the upright image. A side that is not given runs to the edge.",
			"hands crop --x 100 --y 50 --width 640 --height 480 photo.jpg", "hands crop --mode center --width 512 --height 512 -o avatar.png photo.jpg"),
		Flags: withFileFlags(
			&cli.StringFlag{Name: "mode", Usage: "place it by `MODE`: manual, center, top_left, top_right, bottom_left or bottom_right", Value: manual},
			offsetFlag("x", "start `N` pixels from the left"), offsetFlag("y", "start `N` pixels from the top"),
			sideFlag("width", "keep `N` pixels across"), sideFlag("height", "keep `N` pixels down")),
		Action: editing(crop), Metadata: offer("crop", "mode x y width height"),
	}, {
		Name: "resize", Usage: "scale an image", ArgsUsage: "IMAGE",
		Description: tool.Examples("It keeps its proportions, so with both sides given it is made to fit within them.",
			"hands resize --width 800 photo.jpg", "hands resize --scale 0.5 -o half.png chart.png", "hands resize --width 64 --height 64 --no-aspect logo.png"),
		Flags: withFileFlags(
			sideFlag("width", "make it `N` pixels wide"), sideFlag("height", "make it `N` pixels high"),
			&cli.FloatFlag{Name: "scale", Usage: "multiply both sides by `FACTOR`", Validator: tool.Positive[float64], HideDefault: true},
			&cli.BoolFlag{Name: "no-aspect", Usage: "stretch it to exactly the sides given"}),
		Action: editing(resize), Metadata: offer("resize", "width height scale no-aspect"),
	}, {
		Name: "rotate", Usage: "turn an image", ArgsUsage: "IMAGE",
		Description: tool.Examples("The result grows to hold all of it, and the corners that open are transparent.",
			"hands rotate --angle 90 photo.jpg", "hands rotate --angle -2.5 --background white -o straight.jpg scan.jpg"),
		Flags:  withFileFlags(&cli.FloatFlag{Name: "angle", Usage: "turn it clockwise by `DEGREES`", Validator: finite, HideDefault: true}),
		Action: editing(rotate), Metadata: offer("rotate", "angle!"),
	}, {
		Name: "mask", Usage: "make part of an image transparent", ArgsUsage: "IMAGE",
		Description: tool.Examples("The image stays where the mask is white, and goes where it is black. Of a mask with transparency, only that counts.",
			"hands mask --mask circle.png -o avatar.png photo.jpg"),
		Flags: withFileFlags(
			&cli.StringFlag{Name: "mask", Usage: "take the mask from `SOURCE`"}, &cli.BoolFlag{Name: "invert", Usage: "keep what the mask would remove"}),
		Action: editing(mask), Metadata: offer("mask", "mask:source! invert"),
	}, removeBackgroundCommand(), screenshotCommand()}
}

func withFileFlags(flags ...cli.Flag) []cli.Flag {
	return append(flags, outputs.Flag(), outputs.FormatFlag("png, jpeg, gif, tiff or bmp (default: that of the source, or else png)"), outputs.QualityFlag(),
		&cli.StringFlag{Name: "background", Usage: "put `COLOUR` behind what is transparent: a name, or #RRGGBB"},
		sideFlag("frame", "take only frame or page `N`, counted from 1"))
}

func offer(verb, takes string) map[string]any {
	return tool.Offer{
		Name: "hands_" + verb + "_image", Effect: tool.Generates, Online: true,
		Takes: "image:source " + takes + " format quality background frame", Risky: "output:path",
	}.Metadata()
}

func sideFlag(name, usage string) cli.Flag {
	return &cli.IntFlag{Name: name, Usage: usage, Validator: tool.Positive[int], HideDefault: true}
}

func offsetFlag(name, usage string) cli.Flag {
	return &cli.IntFlag{Name: name, Usage: usage, HideDefault: true, Validator: tool.NotNegative}
}

func finite(value float64) error {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return errors.New("it must be a number")
	}
	return nil
}
