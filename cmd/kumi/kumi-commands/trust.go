package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/preview"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func trustCommand() *cli.Command {
	return &cli.Command{
		Name:  "trust",
		Usage: "show what this project's .kumi/ settings would do, and let them count",
		Description: tool.Examples("They can redirect keys and start programs, so it asks first.\nThe trust lasts for as long as their content stays the same.",
			`kumi trust`, `kumi trust --dry-run`, `kumi trust --yes`, `kumi trust --revoke`),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "trust them with no question"},
			&cli.BoolFlag{Name: "dry-run", Usage: "show what they would do, and their digest, and trust nothing"},
			&cli.StringFlag{Name: "digest", Usage: "trust them with no question, if they still have the `DIGEST` that --dry-run printed"},
			showValuesFlag(),
			&cli.BoolFlag{Name: "revoke", Usage: "take the trust back"},
		},
		Action: trust,
	}
}

func trust(ctx context.Context, cmd *cli.Command) error {
	dir, accepts := config.FindProject(), cmd.Bool("yes") || cmd.IsSet("digest")
	switch {
	case cmd.Bool("revoke") && (accepts || cmd.Bool("dry-run")):
		return tool.Usagef(cmd, "--revoke goes with no other option")
	case dir == "":
		return errors.New("there is no .kumi folder here or above; run this inside the project")
	case cmd.Bool("revoke"):
		return config.Distrust(dir)
	case term.InAgent():
		return exit.Errorf(exit.Usage, "an agent cannot trust a project; ask the user to run kumi trust")
	}
	project, err := config.ReadProject(dir)
	if err != nil {
		return exit.Errorf(exit.Config, "%w; mend or remove it", err)
	}
	if cmd.IsSet("digest") && cmd.String("digest") != project.Digest() {
		return fmt.Errorf("%s is not what that digest was of, and is not trusted anew; look at it again with kumi trust --dry-run", dir)
	}
	effects, err := preview.Of(ctx, project, cmd.Bool("show-values"))
	if err != nil {
		return err
	}
	counts := len(project.Files) == 0 || project.Trusted()
	tool.SetData(ctx, "project", dir)
	tool.SetData(ctx, "digest", project.Digest())
	tool.SetData(ctx, "effects", append(preview.Effects{}, effects...))
	tool.SetData(ctx, "trusted", counts)
	page := pageOf(project, effects) + "\n"
	if !cmd.Bool("show-values") && strings.Contains(page, config.Hidden) {
		page += "what is " + config.Hidden + " looks like a credential, and may not be one; --show-values prints it\n"
	}
	switch {
	case counts:
		_, err = fmt.Fprintf(cmd.Writer, "%sit counts already\n", page)
		return err
	case cmd.Bool("dry-run"):
		_, err = fmt.Fprintf(cmd.Writer, "%sto trust exactly this: kumi trust --digest %s\n", page, project.Digest())
		return err
	case accepts:
		_, err = fmt.Fprint(cmd.Writer, page)
	default:
		if err = askForTrust(ctx, project); errors.Is(err, term.ErrNobody) {
			_, _ = fmt.Fprint(cmd.Writer, page)
			return exit.Errorf(exit.Usage, "%w, so nothing was trusted; to accept the above, run kumi trust --digest %s, or --yes for whatever is there", err, project.Digest())
		}
	}
	if err != nil {
		return err
	}
	if now, err := config.ReadProject(dir); err != nil || now.Digest() != project.Digest() {
		return fmt.Errorf("%s has changed since it was shown, so nothing was trusted; run kumi trust again", dir)
	}
	if err := project.Trust(); err != nil {
		return err
	}
	tool.SetData(ctx, "trusted", true)
	_, err = fmt.Fprintf(cmd.Writer, "trusted %s\n", dir)
	return err
}

func pageOf(project *config.Project, effects preview.Effects) string {
	return term.ExactLine(project.Dir) + "\n" + effects.String()
}

// askForTrust draws on the terminal itself, wherever stdout goes, and hides nothing: a command could be made to look like a key.
func askForTrust(ctx context.Context, project *config.Project) error {
	effects, err := preview.Of(ctx, project, true)
	if err != nil {
		return err
	}
	answer, err := term.Ask(ctx, pageOf(project, effects)+"\nTrust all of this? [y/N] ")
	if err == nil && !term.IsYes(answer) {
		return errors.New("nothing was trusted; kumi goes on without the project's settings")
	}
	return err
}
