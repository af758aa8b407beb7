package batch

import (
	"cmp"
	"math"
	"sync"

	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/kept"
	"kumi/lib/wire"
)

// usualAnswer is how many tokens an answer is taken to have where no limit is set.
const usualAnswer = 200

// Plan is what a run would ask for, by estimate. Costs are in dollars, and absent where the price is unknown.
type Plan struct {
	Model        string   `json:"model"`
	Requests     int      `json:"requests"`
	Reused       int      `json:"reused"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	InputCost    *float64 `json:"input_cost,omitzero"`
	Cost         *float64 `json:"cost,omitzero"`
	// First is the request for the first record that needs one.
	First *engine.Call `json:"-"`
}

type planner struct {
	mu        sync.Mutex
	plan      Plan
	firstLine int
	seen      map[kept.Key]bool
}

// add counts a record in place of asking about it. With a cache, one that repeats is free.
func (p *planner) add(it *item, key kept.Key, tokens int, cached bool, call *engine.Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if it.text, it.reused = "planned", it.reused || p.seen[key]; it.reused {
		return
	}
	if cached {
		if p.seen == nil {
			p.seen = map[kept.Key]bool{}
		}
		p.seen[key] = true
	}
	p.plan.Requests, p.plan.InputTokens = p.plan.Requests+1, p.plan.InputTokens+tokens
	if p.firstLine == 0 || it.Line < p.firstLine {
		p.plan.First, p.firstLine = call, it.Line
	}
}

func (p *planner) finish(r *run, report Report) *Plan {
	p.mu.Lock()
	defer p.mu.Unlock()
	plan := p.plan
	if plan.Model, plan.Reused = r.model.ID, report.Reused; r.Embed {
		plan.Requests = (plan.Requests + engine.EmbedBatch - 1) / engine.EmbedBatch
	} else {
		plan.OutputTokens = plan.Requests * cmp.Or(r.budget.mostOutput, usualAnswer)
	}
	if price := r.model.Price; price != nil {
		costWith := func(output int) *float64 {
			return new(math.Round(price.Of(wire.Usage{InputTokens: plan.InputTokens, OutputTokens: output})*1e9) / 1e9)
		}
		plan.InputCost, plan.Cost = costWith(0), costWith(plan.OutputTokens)
	}
	return &plan
}
