package session

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/term"
)

const (
	snapshotFile = "snapshot"
	restoreFile  = "restore"
	exitMark     = "exit"
	// A snapshot past maxPromptSnapshot takes long enough to delay the next
	// command, so it waits until the shell has been idle for snapshotDelay.
	maxPromptSnapshot = 32 << 10
	snapshotDelay     = 20 * time.Millisecond
)

// snapshotLine makes bash save what a new one needs. Neither exec nor SIGKILL
// runs the EXIT trap, so it is also sent after commands. The file is written
// in place, for speed; the mark at both ends shows that it is whole.
func (s *Session) snapshotLine(mark string) string {
	// Each part is redirected by itself, or what a DEBUG trap prints would land among them.
	return fmt.Sprintf(`{ \builtin printf '%%s\0' %[1]s "${PWD-}" >&9; \builtin umask -p >&9; \builtin export -p >&9; \builtin declare -f >&9; `+
		`\builtin shopt -p extglob >&9; \builtin printf '\0%%s\0' %[1]s >&9; } 2>/dev/null 9<>%[2]s || \builtin :`, mark, term.ShellWord(s.scratch.Path(snapshotFile)))
}

func (s *Session) requestSnapshot() {
	bash, line := s.bash, s.snapshotLine(strconv.Itoa(s.bash.asked))
	info, err := os.Stat(s.scratch.Path(snapshotFile))
	if err != nil {
		_ = s.prepareScratch()
	}
	if err != nil || info.Size() <= maxPromptSnapshot {
		bash.send(line)
		return
	}
	s.lateSnapshot = time.AfterFunc(snapshotDelay, func() { bash.send(line) })
}

// loadSnapshot returns the file's mark, or "" if it is not whole: then the last that was loaded stays.
func (s *Session) loadSnapshot() string {
	content, _ := os.ReadFile(s.scratch.Path(snapshotFile))
	fields := strings.SplitN(string(content), "\x00", 5)
	if len(fields) < 5 || fields[0] != fields[3] {
		return ""
	}
	s.setDir(fields[1])
	s.restore = fields[2]
	return fields[0]
}

func (s *Session) prepareScratch() error {
	err := s.scratch.Write(editorFile, refusingEditor)
	if err == nil {
		err = os.Chmod(s.scratch.Path(editorFile), dirs.DirMode)
	}
	if err == nil {
		err = s.scratch.Write(snapshotFile, "")
	}
	return err
}

// start starts the first bash, or one that takes over from the last.
func (s *Session) start(dir string) error {
	if err := s.prepareScratch(); err != nil {
		return err
	}
	env, lines := s.env, []string{setup}
	if s.restore != "" {
		if err := s.scratch.Write(restoreFile, s.restore); err != nil {
			return err
		}
		// What the last bash had unset stays unset. Functions may hold extended
		// patterns, and nothing restored may end or disable this bash in turn.
		env = nil
		lines = append(lines, "shopt -s extglob", "source "+term.ShellWord(s.scratch.Path(restoreFile))+" </dev/null",
			`\unset -f builtin; \builtin unset PROMPT_COMMAND TMOUT`)
	}
	if dir != "" {
		env = append(env[:len(env):len(env)], "PWD="+dir)
		lines = append(lines, "PWD="+term.ShellWord(dir))
	}
	bash, err := startBash(s.family, s.flow, s.bashPath, dir, env)
	if err != nil {
		return err
	}
	s.bash = bash
	s.leader.Store(int64(bash.pid))
	bash.send(append(lines, `\builtin trap `+term.ShellWord(s.snapshotLine(exitMark))+" EXIT", s.snapshotLine("start"))...)
	return nil
}

// replace follows the end of bash. If no new one starts, the next Run tries again and says why.
func (s *Session) replace(status int) {
	s.bash.terminal.Drain()
	s.bash.release()
	s.bash = nil
	var kept string
	switch s.loadSnapshot() {
	case exitMark:
		kept = "its directory, exports and functions, but not its other variables, set options or list of jobs"
	case "":
		kept = "the directory " + s.Dir() + ", but the variables and functions could not be saved"
	default: // after exec or SIGKILL, or where the user's EXIT trap has replaced ours
		kept = "the directory, exports and functions from before that command, so it is in " + s.Dir()
	}
	s.note("bash ended with status %d; a new one has %s", status, kept)
	_ = s.restart()
}

func (s *Session) restart() error {
	last := s.Dir()
	for dir := range dirs.Upwards(last) {
		if unix.Access(dir+"/.", unix.X_OK) == nil {
			s.setDir(dir)
			break
		}
	}
	if s.Dir() != last {
		s.note("%s is gone, so the new bash is in %s", last, s.Dir())
	}
	return s.start(s.Dir())
}
