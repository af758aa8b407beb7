package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/shell/internal/declared"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// answerWithin is how long a bash with no command may take over a line of ours.
const answerWithin = 10 * time.Second

// known is the last snapshot that was parsed, and what it says.
type known struct {
	snapshot
	wire.Surroundings
}

// Surroundings tells what the commands that have ended did to the shell.
func (s *Session) Surroundings(ctx context.Context) (wire.Surroundings, error) {
	if s.known == nil {
		s.known = &known{}
	}
	var err error
	if s.command != nil && !s.hasEnded() {
		s.learn() // whatever bash was told to write came before the command
	} else if s.known.mark != s.latest.mark {
		err = s.catchUp(ctx)
	}
	s.known.Dir = s.Dir()
	return s.known.Surroundings, err
}

func (s *Session) catchUp(ctx context.Context) error {
	for try := 0; try < 3 && s.bash != nil; try++ {
		if s.latest.file == "" || try > 0 {
			s.requestGlance()
		}
		if err := s.awaitIdle(ctx); err != nil || s.learn() {
			return err
		}
	}
	return errors.New("bash cannot save its variables; free some space, or start a new shell")
}

// awaitIdle returns once bash has run every line so far, or has been replaced.
func (s *Session) awaitIdle(ctx context.Context) error {
	s.bash.send(s.bash.ask())
	for overdue := time.After(answerWithin); ; {
		select {
		case answer := <-s.bash.reports:
			if answer.number == s.bash.asked {
				return nil
			}
		case status := <-s.bash.exited:
			s.replace(status)
			return nil
		case <-overdue:
			return errors.New("bash does not answer; a trap or PROMPT_COMMAND may be keeping it busy")
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// learn reports whether the latest snapshot was there to be read.
func (s *Session) learn() bool {
	saved := s.readSnapshot(s.latest.file)
	if saved.mark != s.latest.mark {
		return false
	}
	if saved.exports != s.known.exports {
		s.known.Exports, s.known.Unset = changes(s.env, declared.Exports(saved.exports))
	}
	if saved.functionNames != s.known.functionNames || saved.aliases != s.known.aliases {
		s.known.Shadowed = declared.Names(saved.functionNames, saved.aliases)
	}
	s.known.snapshot = saved
	return true
}

func changes(inherited []string, now map[string]string) (set map[string]string, unset []string) {
	before := map[string]string{}
	for _, entry := range inherited {
		name, value, _ := strings.Cut(entry, "=")
		if _, kept := now[name]; !kept && isIdentifier(name) && !isOwn(name) {
			unset = append(unset, name)
		}
		before[name] = value
	}
	maps.DeleteFunc(now, func(name, value string) bool {
		old, had := before[name]
		return had && old == value || !isIdentifier(name) || isOwn(name)
	})
	slices.Sort(unset)
	return now, unset
}

// Resume takes on another shell's surroundings, which are not trusted: it runs no code of theirs.
func (s *Session) Resume(ctx context.Context, earlier wire.Surroundings) (wire.ShellResult, error) {
	if s.used {
		// A command may have made any variable an integer or a reference, whose values are evaluated.
		return wire.ShellResult{}, exit.Errorf(exit.Usage, "this shell has run commands already; send resume first, to a new one")
	}
	script := s.enter(earlier.Dir) + s.assign(earlier)
	result, err := s.Run(ctx, "{ "+script+`\builtin :; } >/dev/null 2>&1`, answerWithin)
	s.used = false
	if err == nil && (result.Status == nil || *result.Status != 0) {
		err = errors.New("bash did not take the directory and the variables; start a new shell")
	}
	return wire.ShellResult{State: result.State, Notes: result.Notes, Dir: result.Dir}, err
}

func (s *Session) enter(dir string) string {
	if dir == "" {
		return ""
	}
	err := unix.Access(dir+"/.", unix.X_OK)
	if !filepath.IsAbs(dir) {
		err = errors.New("it is not a full path")
	}
	if err != nil {
		s.note("cannot go back to %.300q: %v; the shell is in %s", dir, err, s.Dir())
		return ""
	}
	return `\builtin cd -- ` + term.ShellWord(dir) + "; "
}

func (s *Session) assign(earlier wire.Surroundings) (script string) {
	var left []string
	takes := func(name, value string) bool {
		// U+FFFD stands for bytes that JSON could not carry.
		ok := isIdentifier(name) && !isOwn(name) && !isActive(name) && !strings.ContainsAny(value, "\x00\ufffd")
		if !ok {
			left = append(left, fmt.Sprintf("%.60q", name))
		}
		return ok
	}
	var lines strings.Builder
	for _, name := range earlier.Unset {
		if takes(name, "") {
			lines.WriteString(`\builtin unset -v ` + name + "; ")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(earlier.Exports)) {
		if value := earlier.Exports[name]; takes(name, value) {
			lines.WriteString(`\builtin export ` + term.ShellWord(name+"="+value) + "; ")
		}
	}
	if len(left) > 0 {
		s.note("these variables were not brought back, since they could run code or are not plain text: %s; set again any that you need", strings.Join(left, ", "))
	}
	return lines.String()
}
