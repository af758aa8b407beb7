package session

import (
	"context"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// The limits of a plan, which every summary repeats.
const (
	mostSteps   = 100
	longestStep = 300
)

func (s *Session) changePlan(_ context.Context, change wire.ChangePlan, _ rpc.Emit) (_ wire.Plan, err error) {
	for _, texts := range [][]string{change.Set, change.Add} {
		for i, text := range texts {
			texts[i] = strings.Join(strings.Fields(s.secrets.Text(text)), " ")
		}
	}
	var plan []wire.Step
	changed := false
	s.locked(func() {
		if plan, err = changedPlan(s.plan, change); err == nil {
			s.plan, changed = plan, !slices.Equal(plan, s.plan)
		}
	})
	if changed {
		err = s.emit("plan", wire.Plan{Steps: plan})
	}
	return wire.Plan{Steps: plan}, err
}

func changedPlan(old []wire.Step, change wire.ChangePlan) ([]wire.Step, error) {
	plan := append([]wire.Step{}, old...)
	if len(change.Set) > 0 {
		plan = plan[:0]
	}
	for _, text := range slices.Concat(change.Set, change.Add) {
		if text == "" || len(text) > longestStep || len(plan) == mostSteps {
			return nil, exit.Errorf(exit.Usage, "a plan has up to %d steps, of 1 to %d bytes each; shorten it", mostSteps, longestStep)
		}
		plan = append(plan, wire.Step{Text: text})
	}
	for _, number := range change.Done {
		if number < 1 || number > len(plan) {
			return nil, exit.Errorf(exit.Usage, "there is no step %d among the plan's %d; see plan show", number, len(plan))
		}
		plan[number-1].Done = true
	}
	return plan, nil
}
