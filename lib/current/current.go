// Package current remembers the conversation that a terminal, a cron job or a folder is in.
//
// A terminal's belongs to the Unix session, so two terminals never write into each
// other's conversation, yet $(chat new) in a subshell still sets it.
package current

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/process"
)

// Slot is one program's record.
type Slot string

// An llm in the middle of a script must not change the conversation that chat is in, so each has its own.
const (
	Chat Slot = "current"
	LLM  Slot = "current-llm"
)

// keepFor is how long the record of a session that has ended may lie unused.
const keepFor = 7 * 24 * time.Hour

// record returns this session's file, and the start time of its leader, which
// tells it from an earlier session with the same number.
func (s Slot) record() (path, leader string, err error) {
	session, err := unix.Getsid(0)
	if err != nil {
		return "", "", err
	}
	path, err = dirs.State(string(s), process.BootID()+"."+strconv.Itoa(session))
	return path, process.StartTime(session), err
}

// Get returns the directory of the current conversation, or "".
func (s Slot) Get() string {
	path, leader, err := s.record()
	if err != nil {
		return ""
	}
	target, _ := os.Readlink(path)
	owner, dir, _ := strings.Cut(target, ":")
	// A job under nohup outlives its leader.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || owner != leader && leader != "" {
		return ""
	}
	return dir
}

// Set makes the conversation in dir the current one.
func (s Slot) Set(dir string) error {
	path, leader, err := s.record()
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err != nil {
		prune(filepath.Dir(path))
	}
	return files.Point(path, leader+":"+dir)
}

func prune(records string) {
	entries, _ := os.ReadDir(records)
	boot := process.BootID()
	for _, entry := range entries {
		itsBoot, number, _ := strings.Cut(entry.Name(), ".")
		session, _ := strconv.Atoi(number)
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor && (itsBoot != boot || process.StartTime(session) == "") {
			_ = os.Remove(filepath.Join(records, entry.Name()))
		}
	}
}
