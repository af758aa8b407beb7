package session

import (
	"fmt"
	"slices"
	"strings"

	"kumi/prompts"
)

// notice is news for the model's next step. A newer one on the same topic takes its place.
type notice struct{ topic, text string }

// mostNotices bounds what a flood of jobs or blocked hosts adds to one result.
const mostNotices = 100

// notify reports whether the topic had no notice yet. With no text it only withdraws one.
func (s *Session) notify(topic, text string) (isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.notices)
	s.notices = slices.DeleteFunc(s.notices, func(n notice) bool { return topic != "" && n.topic == topic })
	if isNew = len(s.notices) == before; text != "" {
		s.notices = append(s.notices, notice{topic, text})
	}
	return isNew
}

func (s *Session) hasNotice(topicPrefix string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.notices, func(n notice) bool { return strings.HasPrefix(n.topic, topicPrefix) })
}

func (s *Session) takeNotices() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := min(len(s.notices), mostNotices)
	var texts []string
	for _, n := range s.notices[:count] {
		texts = append(texts, n.text)
	}
	s.notices = s.notices[count:]
	return joined(texts...)
}

// nudgeAt is how often in a row one command fails before the model is told to try something else.
const nudgeAt = 3

// repeats counts the failures of one command in a row.
type repeats struct {
	command string
	count   int
	// nudged is the step whose results had the nudge.
	nudged int
}

// note returns a nudge for the model, or if that has not helped, an error.
func (r *repeats) note(command string, failed bool, step int) (string, error) {
	if command = strings.TrimSpace(command); !failed || command != r.command {
		*r = repeats{command: command}
	}
	if failed {
		r.count++
	}
	switch {
	case r.count == nudgeAt:
		r.nudged = step
		return prompts.Notice("repeating"), nil
	case r.count > nudgeAt && step > r.nudged:
		return "", fmt.Errorf("stopped, as the same command has failed %d times running: %.80q; say how to go on with agent -c -m TEXT", r.count, command)
	}
	return "", nil
}
