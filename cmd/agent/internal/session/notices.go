package session

import (
	"slices"
	"strings"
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
