package generate

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
	"kumi/util/hands/internal/vendors"
)

func promptFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "prompt", Aliases: []string{"p"}, Usage: usage}
}

func aspectFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "aspect", Usage: usage, Validator: func(aspect string) error {
		if _, ok := vendors.Pair(aspect, ":"); !ok {
			return errors.New("give two whole numbers, such as 16:9")
		}
		return nil
	}}
}

func seedFlag() cli.Flag {
	return &cli.Int32Flag{Name: "seed", Usage: "start from seed `N` (Gemini)", HideDefault: true}
}

func negativeFlag() cli.Flag {
	return &cli.StringFlag{Name: "negative", Usage: "say in `TEXT` what to leave out"}
}

// imageFlags are those of every command that makes an image, after its own.
func imageFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.StringFlag{Name: "size", Usage: "ask for `SIZE`: 512, 1K, 2K, 4K or WIDTHxHEIGHT", Validator: func(size string) error {
			if _, ok := vendors.Pair(strings.ToLower(size), "x"); !ok && vendors.SquareSide(strings.ToUpper(size)) == 0 {
				return errors.New("give 512, 1K, 2K, 4K, or pixels such as 1536x1024")
			}
			return nil
		}},
		&cli.StringFlag{Name: "quality", Usage: "ask for `QUALITY`, such as low, medium or high (OpenAI's API)"},
		seedFlag(), negativeFlag(),
	)
}

// takesImageFlags is their part of an offer.
const takesImageFlags = " size quality seed negative:text"

func secondsFlag(usage string) cli.Flag {
	return &cli.IntFlag{Name: "duration", Usage: usage, HideDefault: true, Validator: tool.Positive[int]}
}
