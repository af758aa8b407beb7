package local

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/outputs"
	"kumi/lib/picture"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func screenshotCommand() *cli.Command {
	selecting := []string{"selector", "selector-type"}
	return &cli.Command{
		Name: "screenshot", Usage: "take a picture of a web page", ArgsUsage: "URL",
		Description: tool.Examples("URL may also be a host or a file. The page is loaded with no cookies, away from any tabs that browse has open.",
			"hands screenshot https://example.com", "hands screenshot --mode viewport --viewport-width 390 --viewport-height 844 example.com",
			"hands screenshot --selector '#chart' -o chart.png report.html"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "mode", Usage: "take what `MODE` says: fullpage, viewport or element (default: fullpage, or element with --selector)"},
			&cli.StringFlag{Name: "selector", Aliases: []string{"s"}, Usage: "take the first element shown that matches `QUERY`"},
			&cli.StringFlag{Name: "selector-type", Usage: "read the selector as `TYPE`: css, text or role", Value: "css"},
			&cli.StringFlag{Name: "wait-until", Usage: "wait for `STATE`: domcontentloaded, load or networkidle", Value: "load"},
			&cli.IntFlag{Name: "viewport-width", Usage: "make the viewport `N` pixels wide", Value: 1920, Validator: tool.Positive[int]},
			&cli.IntFlag{Name: "viewport-height", Usage: "make the viewport `N` pixels high", Value: 1080, Validator: tool.Positive[int]},
			outputs.Flag(), outputs.FormatFlag("png, jpeg or webp (default: png)"), outputs.QualityFlag(),
			tool.TimeoutFlag("give up after `SECONDS` (default: 30)"),
		},
		Action: screenshot,
		Metadata: tool.Offer{
			Effect: tool.Generates, Online: true, Risky: "output:path",
			Takes: "url selector selector-type wait-until viewport-width viewport-height format quality timeout",
			Variants: []tool.Variant{
				{Name: "hands_screenshot_fullpage", Flag: "--mode=fullpage", Description: "take a picture of a whole web page", Without: selecting},
				{Name: "hands_screenshot_viewport", Flag: "--mode=viewport", Description: "take a picture of the first screen of a web page", Without: selecting},
				{Name: "hands_screenshot_element", Flag: "--mode=element", Description: "take a picture of one element of a web page", Requires: selecting[:1]},
			},
		}.Metadata(),
	}
}

func screenshot(ctx context.Context, cmd *cli.Command) error {
	args, err := browseFlags(cmd)
	if err != nil {
		return err
	}
	place, err := outputs.PrepareFormat(cmd, picture.PNG, picture.JPEG, picture.WebP)
	if err != nil {
		return err
	}
	args = append(args, "--format="+path.Base(cmp.Or(place.MIME, picture.PNG)), "--", cmd.Args().First())
	var taken struct {
		Media []wire.Attachment `json:"media"`
		Notes []string          `json:"notes"`
	}
	err = sibling.Call{}.Ask(ctx, &taken, "browse", args...)
	for _, note := range slices.Compact(taken.Notes) {
		term.Warn("%s", note)
	}
	if err != nil {
		return err
	}
	return place.Save(ctx, taken.Media...)
}

func browseFlags(cmd *cli.Command) ([]string, error) {
	timeout := cmp.Or(cmd.Float("timeout"), 30)
	settle, known := map[string]float64{"domcontentloaded": 0, "load": 8, "networkidle": timeout}[strings.ToLower(cmd.String("wait-until"))]
	if !known {
		return nil, tool.Usagef(cmd, "--wait-until takes domcontentloaded, load or networkidle")
	}
	prefix, known := map[string]string{"css": "", "text": "text=", "role": "role="}[strings.ToLower(cmd.String("selector-type"))]
	if !known {
		return nil, tool.Usagef(cmd, "--selector-type takes css, text or role")
	}
	args := []string{
		"screenshot", "--output=-", fmt.Sprint("--timeout=", timeout), fmt.Sprint("--settle=", settle), fmt.Sprint("--quality=", cmd.Int("quality")),
		fmt.Sprint("--width=", cmd.Int("viewport-width")), fmt.Sprint("--height=", cmd.Int("viewport-height")),
	}
	switch mode, selector := strings.ToLower(cmd.String("mode")), cmd.String("selector"); {
	case selector != "" && (mode == "" || mode == "element"):
		return append(args, "--element="+prefix+selector), nil
	case selector != "" || mode == "element":
		return nil, tool.Usagef(cmd, "--selector and --mode element go together")
	case mode == "" || mode == "fullpage":
		return append(args, "--full"), nil
	case mode == "viewport":
		return args, nil
	}
	return nil, tool.Usagef(cmd, "--mode takes fullpage, viewport or element")
}
