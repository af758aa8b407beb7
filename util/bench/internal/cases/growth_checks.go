package cases

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"kumi/util/bench/internal/rig"
)

// check fails unless a run that gave this output did all of its job.
type check func(ctx context.Context, s *scene, output []byte) error

// mark is a word that only one item of an input has.
func mark(item int) string { return fmt.Sprintf("mk%06dz", item) }

func ending(output []byte) []byte { return output[max(0, len(output)-200):] }

// every wants the mark of each item.
func every(_ context.Context, s *scene, output []byte) error {
	seen := map[string]bool{}
	for _, found := range regexp.MustCompile(`mk\d{6}z`).FindAll(output, -1) {
		seen[string(found)] = true
	}
	for item := range s.n {
		if !seen[mark(item)] {
			return fmt.Errorf("item %d of %d is missing from what ends with %q", item+1, s.n, ending(output))
		}
	}
	return nil
}

func has(text string) check {
	return func(_ context.Context, s *scene, output []byte) error {
		if want := s.expand(text); !bytes.Contains(output, []byte(want)) {
			return fmt.Errorf("%.60q is missing from what ends with %q", want, ending(output))
		}
		return nil
	}
}

func lacks(text string) check {
	return func(_ context.Context, s *scene, output []byte) error {
		if unwanted := s.expand(text); bytes.Contains(output, []byte(unwanted)) {
			return fmt.Errorf("%q is still there", unwanted)
		}
		return nil
	}
}

// counts wants a text once for each item, or more often.
func counts(text string) check {
	return func(_ context.Context, s *scene, output []byte) error {
		if count := bytes.Count(output, []byte(text)); count < s.n {
			return fmt.Errorf("%q comes %d times, not %d, in what ends with %q", text, count, s.n, ending(output))
		}
		return nil
	}
}

// weighs wants so many bytes for each item.
func weighs(size int) check {
	return func(_ context.Context, s *scene, output []byte) error {
		if len(output) < size*s.n {
			return fmt.Errorf("there are %d bytes, not %d", len(output), size*s.n)
		}
		return nil
	}
}

// sent checks the requests that the provider got.
func sent(want check) check {
	return func(ctx context.Context, s *scene, _ []byte) error { return want(ctx, s, s.sent.Bytes()) }
}

// then runs a script, which must succeed, and checks what that prints.
func then(script string, wants ...check) check {
	return func(ctx context.Context, s *scene, _ []byte) error {
		outcome, err := s.shell(ctx, script)
		if err != nil {
			return fmt.Errorf("afterwards, %s: %w", script, err)
		}
		return both(wants...)(ctx, s, outcome.Stdout)
	}
}

func both(wants ...check) check {
	return func(ctx context.Context, s *scene, output []byte) error {
		for _, want := range wants {
			if err := want(ctx, s, output); err != nil {
				return err
			}
		}
		return nil
	}
}

// pictured wants one image in outputs, of that many times the width in $WIDTH.
func pictured(times float64) check {
	return func(_ context.Context, s *scene, _ []byte) error {
		files, _ := filepath.Glob(s.Path(rig.Workspace + "/outputs/*"))
		if len(files) != 1 {
			return fmt.Errorf("it saved %d files", len(files))
		}
		encoded, err := os.ReadFile(files[0])
		if err != nil {
			return err
		}
		width, _ := strconv.ParseFloat(s.vars["WIDTH"], 64)
		saved, _, err := image.DecodeConfig(bytes.NewReader(encoded))
		if off := float64(saved.Width) - times*width; err == nil && max(off, -off) > 2 {
			err = fmt.Errorf("the image is %d wide, not %.0f", saved.Width, times*width)
		}
		return err
	}
}

var (
	last     = has("$LAST")
	answered = has(lastWords)
	// asked is for a command that sends all of its input to the model, and gives the answer.
	asked = both(sent(every), answered)
)
