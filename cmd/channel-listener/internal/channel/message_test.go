package channel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kumi/lib/config"
	"kumi/lib/wire"
)

func TestAdmission(t *testing.T) {
	named := testHub(config.Channels{Allow: []string{"s:42", "s:557058:ab", "s:1087968824", "s:", "s:null"}})
	open := testHub(config.Channels{Allow: []string{"s:*"}, Self: []string{"s:bot"}})
	jira := func(event string) string {
		return `{"meta":{"source":"jira","user":"42","session":"A-1"},"event":{"self":{"accountId":"me"},` + event + `}}`
	}
	for _, c := range []struct {
		d           *dialect
		params      string
		named, open Decision
	}{
		{claude, `{"meta":{"user_id":"42"}}`, Run, Run},
		{claude, `{"meta":{"user":"42","chat_id":"42"}}`, SetAside, Run},
		{claude, `{"meta":{"user_id":42}}`, SetAside, Run},
		{claude, `{"meta":{"user_id":" 42"}}`, SetAside, Run},
		{claude, `{"meta":{"user_id":["42"]}}`, SetAside, Run},
		{claude, `{"meta":{"user_id":null}}`, SetAside, Run},
		{claude, `{"meta":{"user_id":"bot"}}`, SetAside, Ignore},
		{claude, ``, SetAside, Run},
		{hooman, `{"meta":{"user":"42"}}`, Run, Run},
		{hooman, `{"meta":{"user":"42"},"event":{"self":{"id":"42"}}}`, Ignore, Ignore},
		{hooman, `{"meta":{"source":"telegram","user":"1087968824"}}`, SetAside, Run},
		{hooman, `{"meta":{"source":"whatsapp","user":"42"},"event":{"self":{"wids":["1","42"]}}}`, Ignore, Ignore},
		{hooman, `{"meta":{"source":"whatsapp","user":"42","session":"status@broadcast"}}`, Ignore, Ignore},
		{hooman, jira(`"user":{"name":"42"}`), SetAside, Run},
		{hooman, jira(`"user":{"id":"557058:ab"}`), Run, Run},
		{hooman, jira(`"event":"comment_created","payload":{"comment":{"author":{"accountId":"557058:ab"}}}`), Run, Run},
		{hooman, jira(`"event":"comment_updated","payload":{"comment":{"author":{"accountId":"557058:ab"}}}`), SetAside, Run},
		{hooman, jira(`"event":"comment_created","payload":{"comment":{"author":{"accountId":"me"}}}`), Ignore, Ignore},
	} {
		origin := event(c.d, c.params).Origin
		if byName, byAny := named.Admits(origin).Decision, open.Admits(origin).Decision; byName != c.named || byAny != c.open {
			t.Errorf("%s: decided %d by name and %d by wildcard", c.params, byName, byAny)
		}
	}
	if got := named.Admits(Origin{Server: "s:557058", User: "ab"}); got.Decision != SetAside || !strings.Contains(got.Reason, "s%3A557058:ab") {
		t.Errorf("a server with a colon in its name got %+v", got)
	}
}

func TestOnlyTheSameMessageIsADuplicate(t *testing.T) {
	telegram := `{"content":%q,"meta":{"source":"telegram","session":%q},"event":{"message":{"id":"1","timestamp":%q,"flags":{"edited":%t}}}}`
	slack := `{"content":"ok","meta":{"source":"slack","session":"C","thread":"1.0"},"event":{"message":{"id":%q}}}`
	cron := `{"content":"ok","meta":{"source":"cron","session":"job"},"event":{"job":{"id":"job"},"tickedAt":%q}}`
	jira := `{"content":"ok","meta":{"source":"jira"},"event":{"payload":{"timestamp":%d}}}`
	seen := map[string]string{}
	for _, params := range []string{
		fmt.Sprintf(telegram, "a", "1", "t0", false), fmt.Sprintf(telegram, "a", "2", "t0", false),
		fmt.Sprintf(telegram, "b", "1", "t1", true), fmt.Sprintf(telegram, "a", "1", "t2", true),
		fmt.Sprintf(slack, "C:1.0"), fmt.Sprintf(slack, "C:2.0"), fmt.Sprintf(cron, "t0"), fmt.Sprintf(cron, "t1"), fmt.Sprintf(jira, 1), fmt.Sprintf(jira, 2),
	} {
		id := event(hooman, params).SourceID
		if id == "" || seen[id] != "" {
			t.Errorf("%s has the id %q, as has %s", params, id, seen[id])
		}
		seen[id] = params
	}
	if id := event(hooman, `{"content":"ok","meta":{"session":"C","thread":"1.0"}}`).SourceID; id != "" {
		t.Errorf("a thread was taken for the id %s", id)
	}
}

func TestCommands(t *testing.T) {
	for text, want := range map[string]string{
		"/new": New, " /Stop\n": Stop, "/new@KumiBot": New, "<@U1> /stop": Stop,
		"/new@OtherBot": "", "<@U2> /stop": "", "/new idea": "", "/news": "", "say /stop": "", "/stop@": "",
	} {
		if got := event(hooman, fmt.Sprintf(`{"content":%q,"event":{"self":{"id":"U1","username":"kumibot"}}}`, text)).Command(); got != want {
			t.Errorf("%q is the command %q", text, got)
		}
	}
}

func TestPlainReplies(t *testing.T) {
	hub := testHub(config.Channels{Replies: map[string]*config.Reply{"s": {Tool: "post", Chat: "room", Text: "body", Thread: "under"}}})
	origin := Origin{Server: "s", User: "u", Session: "42", Thread: "7"}
	for _, c := range []struct {
		tool, arguments string
		plain, reply    bool
	}{
		{"reply", `{"chat_id":"42","text":"hi"}`, true, true},
		{"reply", `{"chat_id":"42","text":"hi","reply_to":"3","format":"text","files":[]}`, true, true},
		{"reply", `{"chat_id":"42","text":"hi","files":["/a"]}`, false, true},
		{"reply", `{"chat_id":"42","text":"hi","cc":"43"}`, false, true},
		{"reply", `{"chat_id":"42","text":"hi","":"43"}`, false, true},
		{"reply", `{"chat_id":"42","text":"hi","Chat_ID":"43"}`, false, true},
		{"reply", `{"chat_id":"42","text":{"file":"/a"}}`, false, true},
		{"reply", `{"chat_id":"42","text":"hi","chat_id":"43"}`, false, false},
		{"reply", `{"chat_id":"42","text":"hi","chat_\u0069d":"43"}`, false, false},
		{"reply", `{"chat_id":"43","text":"hi"}`, false, false},
		{"reply", `{"chat_id":["42"],"text":"hi"}`, false, false},
		{"reply", `{"chat_id":4.2e1,"text":"hi"}`, false, false},
		{"reply", `{"text":"hi"}`, false, false},
		{"reply", ``, false, false},
		{"edit_message", `{"chat_id":"42","text":"hi"}`, false, false},
		{"telegram_reply_to_message", `{"chatId":"42","text":"hi","messageId":3}`, true, true},
		{"telegram_send_media_from_path", `{"chatId":"42","path":"/a"}`, false, true},
		{"slack_send_message", `{"channelId":"42","text":"hi","threadTs":"1.0"}`, true, true},
		{"whatsapp_reply_to_message", `{"messageId":"7","text":"hi"}`, true, true},
		{"whatsapp_reply_to_message", `{"messageId":"8","text":"hi"}`, false, false},
		{"whatsapp_reply_to_message", `{"messageId":"8","text":"hi","chatId":"42"}`, false, true},
		{"jira_add_comment", `{"issueKey":"42","body":"hi"}`, true, true},
		{"jira_add_comment", `{"issueKey":"42","body":"hi","visibility":{}}`, false, true},
		{"post", `{"room":42,"body":"hi","under":"7"}`, true, true},
		{"post", `{"room":"42","body":"hi","under":"8"}`, false, true},
	} {
		use := wire.MCPUse{Server: "s", Tool: c.tool, Arguments: wire.JSON(c.arguments)}
		if text, plain := hub.ReplyText(origin, use); plain != c.plain || plain != (text == "hi") || hub.IsReply(origin, use) != c.reply {
			t.Errorf("%s %s: plain is %t, with %q", c.tool, c.arguments, plain, text)
		}
		if use.Server = "other"; hub.IsReply(origin, use) {
			t.Errorf("%s %s is a reply on another server", c.tool, c.arguments)
		}
	}
}

// A verdict that was stored before a restart must not count, even if its id is drawn again.
func TestAnOldVerdictDoesNotCount(t *testing.T) {
	hub := testHub(config.Channels{})
	go hub.update(wire.MCPChannel{Server: "s", Listening: true, Capabilities: wire.JSON(`{"experimental":{"claude/channel/permission":{}}}`)})
	key, open, err := hub.openRequest(t.Context(), claude, "s")
	if err != nil {
		t.Fatal(err)
	}
	verdict := wire.MCPNotification{Server: "s", Params: wire.JSON(`{"behavior":"allow","request_id":"` + key.id + `"}`), Received: open.asked.AddDate(0, 0, -1)}
	if hub.judge(claude, verdict); len(open.verdict) > 0 {
		t.Fatal("it counted")
	}
	verdict.Received = open.asked
	if hub.judge(claude, verdict); len(open.verdict) == 0 {
		t.Fatal("a new one did not count")
	}
}

func TestAFullBacklogKeepsTheOrder(t *testing.T) {
	b, next, listens := newBacklog(), 0, 0
	large := &Message{Params: make(wire.JSON, backlogBytes/3)}
	for again := true; again; listens++ {
		again = false
		b.begin(func() { again = true })
		for id := next; id < 10; id++ {
			b.add(arrival{fmt.Sprint(id), []*Message{large, nil}[id%2]})
		}
		for ; len(b.waiting) > 0; next++ {
			if first, _ := b.first(t.Context()); first.id != fmt.Sprint(next) {
				t.Fatalf("%s came in place of %d", first.id, next)
			}
			b.dropFirst()
		}
	}
	if next != 10 || listens < 2 {
		t.Errorf("%d came in %d listens", next, listens)
	}
}

func TestARemoteServerNamesNoLocalFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(path, []byte("buy tea"), 0o600); err != nil {
		t.Fatal(err)
	}
	note := wire.MCPNotification{Params: wire.JSON(fmt.Sprintf(`{"content":"hi","meta":{"file_path":%q}}`, path))}
	for transport, read := range map[string]bool{"stdio": true, "http": false, "sse": false, "": false} {
		prompt := testHub(config.Channels{}).Prompt(t.Context(), parse(claude, wire.MCPChannel{Transport: transport}, note))
		if strings.Contains(prompt.Text, "buy tea") != read {
			t.Errorf("on %q the prompt is %s", transport, prompt.Text)
		}
	}
}
