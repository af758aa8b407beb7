package session

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"kumi/lib/term"
)

const (
	snapshotFile = "snapshot"
	// glanceFile is a snapshot without the bodies of functions, which are what makes one large.
	glanceFile = "glance"
	exitMark   = "exit"
	// A snapshot past maxPromptSnapshot takes long enough to delay the next
	// command, so it waits until the shell has been idle for snapshotDelay.
	maxPromptSnapshot = 32 << 10
	snapshotDelay     = 20 * time.Millisecond
)

// saving says where a snapshot goes, and tells it from the others that went there.
type saving struct{ file, mark string }

// snapshot holds what bash printed.
type snapshot struct{ mark, dir, exports, functionNames, aliases, rest string }

func (s *Session) nextSnapshot(file string) saving {
	s.snapshots++
	return saving{file, strconv.Itoa(s.snapshots)}
}

// snapshotLine makes bash save what a new one needs. Neither exec nor SIGKILL
// runs the EXIT trap, so it is also sent after commands. The file is written
// in place, for speed; the mark at both ends shows that it is whole.
func (s *Session) snapshotLine(to saving) string {
	const next = `printf '\0'`
	parts := []string{`printf '%s\0' ` + to.mark + ` "${PWD-}"`, "export -p", next, "declare -F", next, "alias -p", next}
	if to.file == snapshotFile {
		parts = append(parts, "umask -p", "declare -f", "shopt -p extglob")
	}
	parts = append(parts, `printf '\0%s\0' `+to.mark)
	// Each part is redirected by itself, or what a DEBUG trap prints would land among them.
	return fmt.Sprintf(`{ \builtin %s >&9; } 2>/dev/null 9<>%s || \builtin :`, strings.Join(parts, ` >&9; \builtin `), term.ShellWord(s.scratch.Path(to.file)))
}

func (s *Session) requestSnapshot() {
	s.latest = s.nextSnapshot(snapshotFile)
	bash, line := s.bash, s.snapshotLine(s.latest)
	info, err := os.Stat(s.scratch.Path(snapshotFile))
	if err != nil {
		_ = s.prepareScratch()
	}
	if err != nil || info.Size() <= maxPromptSnapshot {
		bash.send(line)
		return
	}
	s.latest.file, s.lateSnapshot = "", time.AfterFunc(snapshotDelay, func() { bash.send(line) })
}

func (s *Session) requestGlance() {
	if file, err := s.scratch.Open(glanceFile); err == nil {
		_ = file.Close()
	}
	s.latest = s.nextSnapshot(glanceFile)
	s.bash.send(s.snapshotLine(s.latest))
}

// readSnapshot returns one with no mark if the file is not whole.
func (s *Session) readSnapshot(file string) snapshot {
	content, _ := os.ReadFile(s.scratch.Path(file))
	fields := strings.SplitN(string(content), "\x00", 8)
	if len(fields) < 8 || fields[0] != fields[6] {
		return snapshot{}
	}
	return snapshot{fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]}
}

// loadSnapshot returns the file's mark, or "" if it is not whole: then the last that was loaded stays.
func (s *Session) loadSnapshot() string {
	saved := s.readSnapshot(snapshotFile)
	if saved.mark != "" {
		s.setDir(saved.dir)
		s.restore = saved.exports + saved.rest
	}
	return saved.mark
}
