package tasks

import (
	"slices"

	"kumi/lib/exit"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/rig"
)

// Solver is a program that is given tasks.
type Solver struct {
	Name string
	// client takes the task's text as its next argument.
	client rig.Client
	// editsOnly is set for one that must be told the files, and can run no command.
	editsOnly bool
}

// No solver asks, or confines itself: the trial does that, for all alike.
var solvers = []Solver{
	{Name: "agent", client: rig.Kumi("agent", "--yolo", "-m")},
	{Name: "edit", client: rig.Kumi("edit", "-m"), editsOnly: true},
	{Name: "pi", client: rig.Pi},
	{Name: "mini", client: rig.Peer(peers.Mini, "--yolo", "--exit-immediately", "--config", "mini.yaml", "--config", "../"+peers.Mini.SettingsFile, "--task")},
}

// SolversWithout returns all but those named.
func SolversWithout(names []string) ([]Solver, error) {
	for _, name := range names {
		if !slices.ContainsFunc(solvers, func(s Solver) bool { return s.Name == name }) {
			return nil, exit.Errorf(exit.Usage, "unknown solver %.60q; use agent, edit, pi or mini", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(solvers), func(s Solver) bool { return slices.Contains(names, s.Name) }), nil
}

func (s Solver) takes(task Task) bool { return !s.editsOnly || len(task.editArgs) > 0 }

func (s Solver) on(task Task) rig.Client {
	if s.editsOnly {
		return s.client.With(task.Text).With(task.editArgs...)
	}
	return s.client.With(task.Text)
}
