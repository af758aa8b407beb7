// Command bench measures kumi against its peers, and prints each figure beside its target.
package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/sibling"
	"kumi/lib/tool"
	"kumi/util/bench/internal/cases"
	"kumi/util/bench/internal/chart"
	"kumi/util/bench/internal/isolate"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/rig"
	"kumi/util/bench/internal/suite"
)

func main() {
	tool.Main(&cli.Command{
		Name:      "bench",
		Usage:     "measure kumi against its peers",
		ArgsUsage: "[CASE…]",
		Description: tool.Examples("Runs the cases, or all of them, against one loopback provider.\nThe cases are "+cases.Names()+".",
			"bench --bin bin",
			"bench --bin bin --quick --rounds 20 one-shot"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "bin", Value: "bin", Usage: "measure the programs in `DIR` (default bin)"},
			&cli.StringFlag{Name: "peers", Usage: "keep the peers in `DIR` (default: peers, in kumi's cache folder)"},
			&cli.BoolFlag{Name: "quick", Usage: "leave out the slow peers, on which no target depends"},
			&cli.StringSliceFlag{Name: "without", Usage: "leave out `PEER`; may be repeated"},
			&cli.IntFlag{Name: "rounds", Usage: "run `N` rounds of each case", HideDefault: true, Validator: tool.Positive[int]},
			&cli.StringFlag{Name: "chart", Usage: "draw kumi's speed against its peers, as SVG, in `FILE`"},
		},
		Action:   run,
		Commands: []*cli.Command{tasksCommand()},
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	chosen, err := cases.Named(cmd.Args().Slice())
	if err != nil {
		return err
	}
	leftOut, err := peers.LeftOut(cmd.StringSlice("without"), cmd.Bool("quick"))
	if err != nil {
		return err
	}
	for i, c := range chosen {
		chosen[i] = c.Without(leftOut)
		if rounds := cmd.Int("rounds"); rounds > 0 {
			chosen[i].Rounds, chosen[i].Patience = rounds, 0
		}
	}
	folders, err := findFolders(cmd.String("bin"), cmd.String("peers"))
	if err != nil {
		return err
	}
	results, err := suite.Suite{Cases: chosen, Folders: folders}.Run(ctx, cmd.Writer)
	if finished, ok := errors.AsType[isolate.Finished](err); ok {
		os.Exit(finished.Status) // returning would print a second --json envelope
	}
	tool.SetData(ctx, "cases", results)
	if file := cmd.String("chart"); file != "" && ctx.Err() == nil {
		return errors.Join(err, saveChart(file, results))
	}
	return err
}

func saveChart(file string, results []measure.Result) error {
	svg, err := chart.Draw(cases.Headlines, results)
	if err != nil {
		return err
	}
	return files.Replace(file, svg)
}

func findFolders(kumi, peerDir string) (folders rig.Folders, err error) {
	if peerDir == "" {
		folders.Peers, err = dirs.Cache("peers")
	} else {
		folders.Peers, err = filepath.Abs(peerDir)
	}
	if err != nil {
		return folders, err
	}
	if folders.Kumi, err = filepath.Abs(kumi); err != nil {
		return folders, err
	}
	folders.Bench, err = sibling.Dir()
	return folders, err
}
