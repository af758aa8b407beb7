package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"kumi/cmd/sandbox/internal/job"
	"kumi/cmd/sandbox/internal/plan"
	"kumi/lib/term"
	"kumi/lib/tool"
)

type statement struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	Why     string `json:"why,omitzero"`
}

func explain(ctx context.Context, w io.Writer, j job.Job) error {
	kinds := map[plan.Access]string{
		plan.Write: "write", plan.Read: "read", plan.Amended: "read", plan.Hidden: "hidden", plan.Sealed: "hidden", plan.Private: "private",
	}
	var paths []statement
	for _, rule := range j.Plan.Rules() {
		paths = append(paths, statement{kinds[rule.Access], rule.Path, rule.Why})
	}
	order := []string{"write", "private", "read", "hidden"}
	slices.SortStableFunc(paths, func(a, b statement) int { return cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)) })
	for _, path := range slices.Sorted(maps.Keys(j.Plan.Fixed)) {
		paths = append(paths, statement{"watched", path, "would run code outside"})
	}
	all := slices.Concat([]statement{{"confined", mechanism(), ""}}, paths, []statement{{"hidden", "every other path", ""}}, network(j))
	for _, name := range j.Plan.Withheld {
		all = append(all, statement{"withheld", name, "looks like a secret"})
	}
	tool.SetData(ctx, "rules", all)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range all {
		line := s.Kind + "\t" + strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(term.Exact(s.Subject))
		if s.Why != "" {
			line += "  (" + s.Why + ")"
		}
		_, _ = fmt.Fprintln(table, line)
	}
	return table.Flush()
}

func network(j job.Job) (statements []statement) {
	for _, socket := range j.Plan.Sockets {
		statements = append(statements, statement{"socket", socket, "--socket"})
	}
	if j.Plan.Net {
		return append(statements, statement{"network", "every host", "--net"})
	}
	for _, port := range j.Plan.Ports {
		statements = append(statements, statement{"network", fmt.Sprint("localhost:", port), "--allow-port"})
	}
	for _, host := range j.Plan.Hosts {
		statements = append(statements, statement{"network", host, "--allow-host"})
	}
	switch {
	case j.Proxy.Offline:
		return append(statements, statement{"blocked", "every host but those on loopback above", "offline"})
	case j.Proxy.Ask != nil:
		return append(statements, statement{"asked", "every other host", "--ask-fd"})
	}
	return append(statements, statement{"blocked", "every other host", ""})
}
