package session

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// recapCommands is how many of its last commands a resumed turn shows.
const recapCommands = 3

func (s *session) open(name string) {
	work(s, "Opening", "open", wire.Open{Conversation: name}, s.opened)
}

// opened shows the start of a session, and its last exchange if it has one.
func (s *session) opened(info wire.Session) {
	s.info, s.status, s.ready, s.planChanged, s.commands, s.jobs = info, wire.Status{}, true, false, nil, map[string]bool{}
	s.follow(info.Workspace)
	if s.say(s.width().Start(info)); info.Dir != "" {
		work(s, "Reading", "read", nil, func(read wire.Story) { s.recap(read.Messages) })
	}
}

// follow goes where the agent has gone, so that @files and templates are that workspace's.
func (s *session) follow(workspace string) {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if within, err := filepath.Rel(workspace, here); err != nil || filepath.IsLocal(within) || os.Chdir(workspace) != nil {
		return
	}
	s.completion = completion{}
	if settings, err := config.Load(); err == nil { // the agent has read the same
		s.settings = settings
	}
}

func (s *session) recap(messages []wire.Stored) {
	messages = slices.DeleteFunc(messages, func(message wire.Stored) bool { return message.Notice })
	last := -1
	for i, message := range messages {
		if message.Role == wire.User {
			last = i
		} else if used := message.Usage; used != nil {
			s.status.ContextUsed = cmp.Or(used.InputTokens+used.OutputTokens, s.status.ContextUsed)
		}
	}
	if last < 0 {
		return
	}
	s.note("going on with " + s.info.Name)
	s.say(s.width().Message(messages[last].Content))
	var commands []string
	for _, message := range messages[last:] {
		for _, call := range message.ToolCalls {
			if command := gjson.Get(call.Arguments, "command").Str; command != "" {
				commands = append(commands, command)
			}
		}
	}
	if earlier := len(commands) - recapCommands; earlier > 0 {
		s.note(view.Count(earlier, "earlier command"))
	}
	for _, command := range commands[max(0, len(commands)-recapCommands):] {
		outline, _ := view.Edits(command)
		s.screen.Note(s.width().Row(view.Dim("· $ " + strings.TrimSpace(outline))))
	}
	if end := messages[len(messages)-1]; end.IsAnswer() {
		s.addToStream(answering, end.Content)
		s.endStream()
	} else {
		s.note("that turn did not finish")
	}
	if view.Progress(s.info.Plan) < len(s.info.Plan) {
		s.showPlan("")
	}
}

func (s *session) resume(name string) {
	if name != "" {
		s.open(name)
		return
	}
	s.changing++
	s.list(func(conversations []gjson.Result, err error) {
		s.changing--
		var items []view.Item
		for _, c := range conversations {
			detail := c.Get("updated").Time().Local().Format("Jan 2 15:04") + " · " + view.Count(int(c.Get("messages").Int()), "message")
			if name := c.Get("name").Str; name != s.info.Name {
				items = append(items, view.Item{Label: c.Get("title").Str, Detail: detail, Value: name})
			}
		}
		switch {
		case err != nil:
			s.fail(err)
		case len(items) == 0:
			s.note("this workspace has no other session")
		default:
			s.offer(&menu{title: "Go on with a session", items: items, choose: s.open})
		}
	}, "conversations", "chat", "list", "--meta", "workspace="+s.info.Workspace)
}

func (s *session) undo(turns string) {
	work(s, "Taking back", "undo", wire.TakeBack{Turns: number(turns)}, func(taken wire.TakenBack) { s.takenBack(taken, "/redo") })
}

func (s *session) redo(string) {
	work(s, "Bringing back", "redo", nil, func(taken wire.TakenBack) { s.takenBack(taken, "") })
}

func (s *session) rewind(turns string) {
	if turns != "" {
		work(s, "Taking back", "rewind", wire.TakeBack{Turns: number(turns)}, func(taken wire.TakenBack) {
			s.note("the conversation is back by " + view.Count(number(turns), "turn"))
			s.status.ContextUsed, s.planChanged = 0, false
			s.takenBack(taken, "checkpoint restore "+taken.Undo)
			s.restore(taken.Text)
		})
		return
	}
	work(s, "Reading", "turns", nil, func(all wire.Turns) {
		var items []view.Item
		for _, turn := range slices.Backward(all.Turns) {
			items = append(items, view.Item{Label: turn, Detail: view.Count(len(items)+1, "turn") + " back", Value: strconv.Itoa(len(items) + 1)})
		}
		if len(items) == 0 {
			s.note("there is no turn to take back")
			return
		}
		s.offer(&menu{title: "Take files and conversation back to before", items: items, choose: s.rewind})
	})
}

// takenBack tells what was restored, and of the way back if there is one.
func (s *session) takenBack(taken wire.TakenBack, wayBack string) {
	notes, faults := taken.Report(wayBack)
	for _, sentence := range notes {
		s.note(sentence)
	}
	for _, fault := range faults {
		s.fail(errors.New(fault))
	}
}

func resumeCommand(opened wire.Opened) string {
	name := opened.Name
	if store, err := dirs.Data("conversations"); err != nil || filepath.Dir(opened.Dir) != store {
		name = opened.Dir
	}
	if name != wire.Plain(name) {
		name = term.ShellWord(name)
	}
	return "agent --session " + name
}
