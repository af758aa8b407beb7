package session

import (
	"os"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/term"
)

const restoreFile = "restore"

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
	s.latest = s.nextSnapshot(snapshotFile)
	bash.send(append(lines, `\builtin trap `+term.ShellWord(s.snapshotLine(saving{snapshotFile, exitMark}))+" EXIT", s.snapshotLine(s.latest))...)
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
