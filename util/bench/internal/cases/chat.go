package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"sync"
	"time"

	"kumi/lib/wire"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/rig"
)

var chatGenerate = measure.Case{
	Name: "chat-generate", Title: "an answer to a conversation of 1,000 messages", Rounds: 50,
	Setup: func(_ context.Context, r *rig.Rig) error { return writeConversation(r, 0, longHistory()) },
	Entrants: []measure.Entrant{
		{Name: "chat generate", Client: rig.Kumi("chat"), Job: generateFromDirectory},
		{Name: "llm --messages", Client: rig.Kumi("llm", "--messages"), Job: generateFromStdin},
	},
	Targets: []measure.Target{measure.Excess("chat generate", "llm --messages").AtMost(30)},
}

var chatList = measure.Case{
	Name: "chat-list", Title: "a list of 10,000 conversations", Rounds: 15,
	Setup:    func(ctx context.Context, r *rig.Rig) error { return writeManyConversations(ctx, r, history(3)) },
	Entrants: []measure.Entrant{{Name: "chat list", Client: rig.Kumi("chat", "list"), Job: listConversations}},
	Targets:  []measure.Target{measure.Time("chat list").AtMost(150)},
}

var chatSearch = measure.Case{
	Name: "chat-search", Title: "a search of 10,000 conversations, 48 MB in all", Rounds: 10,
	Setup: func(ctx context.Context, r *rig.Rig) error {
		return cmp.Or(writeManyConversations(ctx, r, searchedTexts()), writeConversation(r, listedConversations, []string{"", "Wo ist die Straße?"}))
	},
	Entrants: []measure.Entrant{{Name: "chat search", Client: rig.Kumi("chat", "search", "STRASSE"), Job: searchConversations}},
	Targets:  []measure.Target{measure.Time("chat search").AtMost(1000)},
}

const (
	listedConversations = 10_000
	messageSize         = 200
	searchedSize        = 1580
	titleStart          = "Topic "
)

var longHistory = sync.OnceValue(func() []string { return history(1000) })

func history(length int) []string {
	writer, texts := prose.New(), make([]string, length)
	for i := range texts {
		texts[i] = writer.Text(messageSize)
	}
	return texts
}

// searchedTexts have the dashes and quotes of a model's prose, which no shortcut for ASCII covers.
func searchedTexts() (texts []string) {
	writer := prose.New()
	for range 3 {
		texts = append(texts, "It’s “so” — "+writer.Text(searchedSize))
	}
	return texts
}

// roleAt makes a history of even length end with the user.
func roleAt(position int) string {
	switch {
	case position == 0:
		return wire.System
	case position%2 == 1:
		return wire.User
	}
	return wire.Assistant
}

func conversationStart(number int) time.Time {
	return time.Date(2025, time.January, 1, 0, number, 0, 0, time.UTC)
}

func conversationDir(number int) string {
	return path.Join(rig.Conversations, strconv.FormatInt(conversationStart(number).UnixNano(), 10))
}

func writeConversation(r *rig.Rig, number int, texts []string) error {
	for position, text := range texts {
		written := conversationStart(number).Add(time.Duration(position+1) * time.Second)
		name := fmt.Sprintf("%d-%s.md", written.UnixNano(), roleAt(position))
		if err := r.Write(path.Join(conversationDir(number), name), text); err != nil {
			return err
		}
	}
	return nil
}

func writeManyConversations(ctx context.Context, r *rig.Rig, texts []string) error {
	for number := 0; number < listedConversations && ctx.Err() == nil; number++ {
		err := writeConversation(r, number, texts)
		if err == nil && number%2 == 0 {
			err = r.Write(path.Join(conversationDir(number), "title.txt"), fmt.Sprintln(titleStart+strconv.Itoa(number)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func generateFromDirectory(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return shortExchange("", longHistory()...).run(ctx, r, client.With("-c", r.Path(conversationDir(0)), "generate"))
}

func generateFromStdin(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	var lines []byte
	for position, text := range longHistory() {
		lines = fmt.Appendf(lines, `{"role":%q,"content":%s}`+"\n", roleAt(position), wire.AppendString(nil, text))
	}
	return shortExchange(string(lines), longHistory()...).run(ctx, r, client)
}

func listConversations(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", nil)
	if err != nil {
		return rig.Sample{}, err
	}
	lines, titles := bytes.Count(outcome.Stdout, []byte("\n")), bytes.Count(outcome.Stdout, []byte(titleStart))
	if lines < listedConversations || titles != listedConversations/2 {
		err = fmt.Errorf("it printed %d lines and %d titles, for %d conversations of which half have one", lines, titles, listedConversations)
	}
	return outcome.Sample, err
}

func searchConversations(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", nil)
	if err == nil && (bytes.Count(outcome.Stdout, []byte("\n")) != 1 || !bytes.HasSuffix(outcome.Stdout, []byte("Straße?\n"))) {
		err = fmt.Errorf("it printed %.200q, and not the one conversation that holds the word", outcome.Stdout)
	}
	return outcome.Sample, err
}
