package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/sibling"
	"kumi/lib/tool"
	"kumi/util/bench/internal/tasks"
)

func tasksCommand() *cli.Command {
	return &cli.Command{
		Name:      "tasks",
		Usage:     "have agent, edit and their peers do small tasks with a real model",
		ArgsUsage: "[TASK…]",
		Description: tool.Examples("Runs the tasks, those of the set practice or judged, or all of them.",
			"bench tasks --model ollama/qwen3:8b",
			"bench tasks --model local/default --without pi --without mini --transcripts out practice"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "model", Usage: "ask `PROVIDER/MODEL`, or an alias"},
			answer.OptionFlag(),
			answer.ReasoningFlag(),
			&cli.IntFlag{Name: "max-steps", Value: 20, Usage: "stop a solver after `N` answers from the model (default 20)", Validator: tool.Positive[int]},
			&cli.FloatFlag{Name: "max-time", Value: 600, Usage: "stop a solver after `S` seconds (default 600)", Validator: tool.Positive[float64]},
			&cli.StringFlag{Name: "transcripts", Usage: "write the messages of each practice task to `DIR`"},
			&cli.BoolFlag{Name: "list", Usage: "print the tasks, and run none"},
		},
		Action: runTasks,
	}
}

func runTasks(ctx context.Context, cmd *cli.Command) (err error) {
	contest := tasks.Contest{
		Model:    tasks.Model{Name: cmd.String("model"), Reasoning: cmd.String("reasoning")},
		MaxSteps: cmd.Int("max-steps"), MaxTime: tool.Seconds(cmd.Float("max-time")), Transcripts: cmd.String("transcripts"),
	}
	if contest.Tasks, err = tasks.Named(cmd.Args().Slice()); err != nil {
		return err
	}
	if cmd.Bool("list") {
		for _, task := range contest.Tasks {
			fmt.Fprintf(cmd.Writer, "%-8s  %-16s  %s\n", task.Set, task.Name, task.Text)
		}
		return nil
	}
	if contest.Model.Name == "" {
		return tool.Usagef(cmd, "--model is missing, and a run may cost money")
	}
	if contest.Solvers, err = tasks.SolversWithout(cmd.StringSlice("without")); err != nil {
		return err
	}
	if contest.Model.Params, err = answer.Params(cmd); err != nil {
		return err
	}
	if contest.Folders, err = findFolders(cmd.String("bin"), cmd.String("peers")); err != nil {
		return err
	}
	llm, err := sibling.StartCommand(exec.Command(filepath.Join(contest.Folders.Kumi, "llm"), "--rpc"))
	if err != nil {
		return err
	}
	defer llm.Close()
	contest.Model.LLM = llm.Client
	trials, err := contest.Run(ctx, cmd.Writer)
	tool.SetData(ctx, "trials", trials)
	return err
}
