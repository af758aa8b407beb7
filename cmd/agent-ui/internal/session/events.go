package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/agent-ui/internal/link"
	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// keptCommands is how far back /output reaches.
const keptCommands = 100

// call takes the event that ends a request.
type call func(rpc.Line)

// request sends one, and has then called with its end.
func request[Result any](s *session, kind string, body any, then func(Result, error)) int {
	id := s.agent.Send(kind, body)
	s.calls[id] = func(end rpc.Line) {
		var result Result
		if end.Type == rpc.Done {
			err := end.Decode(&result)
			then(result, err)
			return
		}
		failure := &wire.Failure{Text: "failed with no reason given"}
		_ = end.Decode(failure)
		then(result, failure)
	}
	return id
}

func (s *session) receive(event link.Event) {
	if !slices.Contains([]string{"session", "notice", "status", "plan", "job"}, event.Type) {
		s.reclaim() // whatever wanted the terminal has had its answer
	}
	if event.Type == rpc.Done || event.Type == rpc.Error {
		if end := s.calls[event.ID]; end != nil {
			delete(s.calls, event.ID)
			end(event.Line)
		}
		return
	}
	s.heardOf(event.ID)
	if handle := s.handler(event.Type); handle != nil {
		if err := handle(event.Line); err != nil {
			s.fail(err)
		}
	}
}

func decoded[Body any](handle func(Body)) func(rpc.Line) error {
	return func(event rpc.Line) error {
		var body Body
		err := event.Decode(&body)
		if err == nil {
			handle(body)
		}
		return err
	}
}

func (s *session) handler(kind string) func(rpc.Line) error {
	switch kind {
	case answering, reasoning:
		return decoded(func(delta wire.Text) { s.addToStream(kind, delta.Text) })
	case "tool_call", "usage":
		s.endStream()
	case "session":
		return decoded(s.setInfo)
	case "status":
		return decoded(func(status wire.Status) { s.status = status })
	case "notice", "progress":
		return decoded(func(notice wire.Text) { s.note(notice.Text) })
	case "retry":
		s.endStream()
		return decoded(func(retry wire.Retry) {
			s.note(fmt.Sprintf("%s; trying again in %.1f s", wire.Cause(retry.Error), retry.Wait))
		})
	case "compacted":
		return decoded(s.compacted)
	case "plan":
		return decoded(func(plan wire.Plan) {
			if s.info.Plan, s.planChanged = plan.Steps, true; s.running != nil {
				s.running.Planned = true
			}
		})
	case "job":
		return decoded(s.job)
	case "approval":
		return decoded(s.ask)
	case "answered":
		return decoded(s.answered)
	case "command":
		return decoded(s.startCommand)
	case "output":
		return decoded(func(output wire.Output) {
			if s.running != nil {
				s.running.Add(output.Text)
			}
		})
	case "result":
		return decoded(s.result)
	}
	return nil
}

func (s *session) setInfo(info wire.Session) {
	if info.Mode != s.info.Mode {
		clear(s.jobs) // which end with the shell
	}
	s.info = info
}

func (s *session) compacted(done wire.Compacted) {
	s.status.ContextUsed = done.TokensAfter
	s.note(fmt.Sprintf("a summary now stands for %s: about %s tokens, from %s", view.Count(done.Replaced, "message"), view.Tokens(done.TokensAfter), view.Tokens(done.TokensBefore)))
}

func (s *session) job(job wire.Job) {
	if job.Status == nil {
		s.jobs[job.Name] = true
		return
	}
	if delete(s.jobs, job.Name); !job.Seen {
		s.note(fmt.Sprintf("job %s ended with exit status %d", job.Name, *job.Status))
	}
}

func (s *session) startCommand(action wire.Action) {
	s.endStream()
	s.endCommand("its end was not reported")
	s.running = view.NewCommand(action)
	s.running.Users = s.task != nil && s.task.kind == "run"
	s.running.Approved = action.Command != "" && strings.TrimSpace(action.Command) == strings.TrimSpace(s.approved)
	s.approved = ""
	if s.screen.Dumb { // which would else show nothing until its end
		s.say(s.running.Running(s.width(), "…"))
		s.running.Approved = true
	}
}

func (s *session) result(result wire.Result) {
	s.endStream()
	if s.running == nil && result.CallID != "" && result.CallID == s.refused {
		return // the answer to its question has said so
	}
	command := s.running
	if command == nil {
		command = view.NewCommand(wire.Action{ShellRequest: *cmp.Or(result.Refused, &wire.ShellRequest{})})
		result.Error = "not run: " + result.Error
	}
	command.Result, s.running = result, nil
	s.say(command.Ended(s.width()))
	if command.Action.ShellRequest != (wire.ShellRequest{}) {
		s.commands = append(s.commands[max(0, len(s.commands)-keptCommands+1):], command)
	}
}

// endCommand settles a command that will get no result.
func (s *session) endCommand(why string) {
	if s.running != nil {
		s.result(wire.Result{Error: why})
	}
}
