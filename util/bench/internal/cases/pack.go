package cases

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/rig"
)

var (
	packer  = rig.Kumi("pack")
	rgCat   = inScript(rig.Peer(peers.Ripgrep, "--files", "-0"), `"$@" | xargs -0 cat`)
	repomix = rig.Peer(peers.Repomix, "--stdout", "--no-security-check", "--no-git-sort-by-changes", "--no-default-patterns", ".")
)

// inScript has bash run the client, for which "$@" stands.
func inScript(client rig.Client, script string) rig.Client {
	return client.Under("bash", "-o", "pipefail", "-c", script, "bash")
}

var packTree = func() measure.Case {
	var tree sourceTree
	return measure.Case{
		Name: "pack", Title: "Go's source tree as one prompt", Rounds: 9,
		Setup: func(ctx context.Context, r *rig.Rig) error { return tree.copy(ctx, r.Path(rig.Workspace), "") },
		Entrants: []measure.Entrant{
			{Name: "pack", Client: packer, Job: tree.pack},
			{Name: "rg | cat", Client: rgCat, Job: tree.pack},
			{Name: "repomix", Client: repomix, Job: tree.pack},
		},
		Targets: []measure.Target{
			measure.Speed("pack", "rg | cat").AtLeast(1.5), measure.Speed("pack", "repomix").AtLeast(15), measure.Memory("pack").Under(45),
		},
	}
}()

var packRules = func() measure.Case {
	var tree sourceTree
	return measure.Case{
		Name: "pack-rules", Title: "the same tree as a repository, under 200 ignore rules", Rounds: 15,
		Setup: func(ctx context.Context, r *rig.Rig) error { return tree.copyAsRepository(ctx, r, "") },
		Entrants: []measure.Entrant{
			{Name: "pack", Client: packer, Job: tree.pack},
			{Name: "rg | cat", Client: rgCat, Job: tree.pack},
		},
		Targets: []measure.Target{measure.Speed("pack", "rg | cat").AtLeast(1.5), measure.Memory("pack").Under(45)},
	}
}()

var packSmall = func() measure.Case {
	var tree sourceTree
	return measure.Case{
		Name: "pack-small", Title: "one file, and a small repository", Rounds: 100,
		Setup: func(ctx context.Context, r *rig.Rig) error { return tree.copyAsRepository(ctx, r, "encoding") },
		Entrants: []measure.Entrant{
			{Name: "one file", Client: packer.With("hex/hex.go"), Job: (&sourceTree{texts: []string{"hex/hex.go"}}).pack},
			{Name: "repository", Client: packer, Job: tree.pack},
			{Name: "rg | cat", Client: rgCat, Job: tree.pack},
		},
		Targets: []measure.Target{measure.Speed("repository", "rg | cat")},
	}
}()

var packTenfold = func() measure.Case {
	var linesOfFiles int
	const linesAround = 4 // the fences, and the tags of the list
	countLines := func(copies int) measure.Job {
		return func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
			outcome, err := r.Run(ctx, inScript(client, `"$@" | wc -l`), "", nil)
			if err != nil {
				return outcome.Sample, err
			}
			return outcome.Sample, checkPrinted(outcome, []byte(strconv.Itoa(copies*linesOfFiles+linesAround)))
		}
	}
	return measure.Case{
		Name: "pack-tenfold", Title: "Go's source tree, once and ten times", Rounds: 5,
		Setup: func(ctx context.Context, r *rig.Rig) error {
			var tree sourceTree
			first := filepath.Join(r.Path(rig.Workspace), "0")
			if err := tree.copy(ctx, first, ""); err != nil {
				return err
			}
			for i := 1; i < 10; i++ {
				if err := tree.link(first, filepath.Join(r.Path(rig.Workspace), strconv.Itoa(i))); err != nil {
					return err
				}
			}
			outcome, err := r.Run(ctx, inScript(packer, `cd 0 && "$@"`), "", nil)
			if err != nil {
				return err
			}
			linesOfFiles = bytes.Count(outcome.Stdout, []byte("\n")) - linesAround
			return tree.check(first, outcome.Stdout)
		},
		Entrants: []measure.Entrant{
			{Name: "once", Client: packer.With("0"), Job: countLines(1)},
			{Name: "ten times", Client: packer, Job: countLines(10)},
		},
		Targets: []measure.Target{measure.Cost("ten times", "once").AtMost(11), measure.Memory("ten times")},
	}
}()

// pack checks a peer by size alone, since each has its own format and its own idea of what is text.
func (t *sourceTree) pack(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", nil)
	switch {
	case err != nil:
	case client.Peer == nil:
		err = t.check(r.Path(rig.Workspace), outcome.Stdout)
	case len(outcome.Stdout) < t.textSize*9/10:
		err = fmt.Errorf("it printed %d bytes, for %d of text", len(outcome.Stdout), t.textSize)
	}
	return outcome.Sample, err
}

// check looks for every text file in order and to the byte, and for none that is ignored.
func (t *sourceTree) check(root string, prompt []byte) error {
	list, rest, _ := bytes.Cut(prompt, []byte("\n</file_paths>\n"))
	for name := range strings.Lines(string(list)) {
		if t.underRules && isIgnored(strings.TrimSpace(name)) {
			return fmt.Errorf("it packed %s, which is ignored", name)
		}
	}
	for _, name := range t.texts {
		want, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		_, rest, _ = bytes.Cut(rest, []byte("\n<"+name))
		_, rest, _ = bytes.Cut(rest, []byte(">\n"))
		var whole bool
		if rest, whole = bytes.CutPrefix(rest, want); !whole || !bytes.HasPrefix(bytes.TrimPrefix(rest, []byte("\n")), []byte("</"+name)) {
			return fmt.Errorf("the prompt lacks %s, or has it changed", name)
		}
	}
	return nil
}
