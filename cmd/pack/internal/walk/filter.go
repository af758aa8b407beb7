package walk

import (
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/pack/internal/notes"
	"kumi/lib/exit"
	"kumi/lib/glob"
)

// filter is --include and --exclude. Each is tried on two paths of a file: the
// one that is shown, and the inner one, from the folder that is being walked.
type filter struct {
	include, exclude []*search
}

func (f *filter) compile(choice Choice, here string) (err error) {
	if f.include, err = searches("--include", choice.Include, here); err == nil {
		f.exclude, err = searches("--exclude", choice.Exclude, here)
	}
	return err
}

func searches(flag string, texts []string, here string) (compiled []*search, err error) {
	for _, text := range texts {
		s := &search{text: text}
		for _, start := range []string{"./", here} {
			if rest, found := strings.CutPrefix(text, start); found {
				text = "/" + rest
			}
		}
		if s.Glob, err = glob.New(text); err != nil {
			return nil, exit.Errorf(exit.Usage, `%s: %w; write \[ for a bracket`, flag, err)
		}
		compiled = append(compiled, s)
	}
	return compiled, nil
}

func (s *search) coversEither(shown, inner string, isFolder bool) bool {
	return s.Covers(shown, isFolder) || inner != shown && s.Covers(inner, isFolder)
}

func (f *filter) excludes(shown, inner string, isFolder bool) bool {
	return slices.ContainsFunc(f.exclude, func(s *search) bool { return s.coversEither(shown, inner, isFolder) })
}

func (f *filter) includes(shown, inner string) bool {
	included := len(f.include) == 0
	for _, s := range f.include {
		if s.coversEither(shown, inner, false) {
			s.matched, included = true, true
		}
	}
	return included
}

func (w *walker) checkIncludes() error {
	for _, s := range w.include {
		// Which kinds of file have changed is not something that a script can know.
		if !s.matched && w.Changed == "" {
			return fmt.Errorf("--include %s matches no file, or only ignored ones; give the option once for each pattern", notes.Name(s.text))
		}
	}
	return nil
}
