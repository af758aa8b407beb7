// Package foreign reads conversations from the JSON that kumi and other programs write.
//
// The shapes overlap, so one reader takes them all, and the content says which it is.
package foreign

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// Conversation is one that was read. Its name, title and model may be empty.
type Conversation struct {
	Name, Title, Model string
	Messages           []Message
}

// Message is a message, and what is known about it.
type Message struct {
	wire.Message
	Cut   bool
	Model string
	Usage *wire.Usage
	At    time.Time
	// Place says where in the file it is.
	Place string
}

// Parse reads JSON Lines of messages, an array of them, objects that hold such an array, or simonw's logs.
func Parse(text string) ([]Conversation, error) {
	if err := unreadText(text); err != nil {
		return nil, err
	}
	var conversations []Conversation
	var loose []record
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for line, counted := 1, 0; ; {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		if err := decoder.SkipValue(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) && text[start] == '[' {
				return nil, fmt.Errorf("line %d is not JSON (%w)", 1+strings.Count(text[:fault.ByteOffset], "\n"), fault.Err)
			}
			return nil, fmt.Errorf("what starts on line %d is not whole JSON", line)
		}
		value := gjson.Parse(text[start:decoder.InputOffset()])
		items := []record{{value, fmt.Sprintf("line %d", line)}}
		if value.IsArray() {
			items = records(value, "")
		}
		for _, item := range items {
			if !item.Get("messages").IsArray() {
				loose = append(loose, item)
				continue
			}
			conversation, err := conversationOf(item)
			if err != nil {
				return nil, err
			}
			conversations = append(conversations, conversation)
		}
	}
	if len(loose) == 0 && len(conversations) > 0 {
		return conversations, nil
	}
	if len(loose) > 0 && loose[0].Get("conversation_id").Exists() && !loose[0].Get("role").Exists() && !loose[0].Get("mapping").Exists() {
		logged, err := fromLogs(loose)
		return append(conversations, logged...), err
	}
	messages, err := messagesOf(loose)
	if err != nil {
		return nil, err
	}
	kept := loose[0].Get("conversation")
	return append(conversations, Conversation{Title: kept.Get("title").Str, Model: kept.Get("model").Str, Messages: messages}), nil
}

// conversationOf reads an object that has messages. Its model is left out, being another program's name for it.
func conversationOf(r record) (Conversation, error) {
	// aichat moves what it has summarised to a list of its own.
	listed := append(records(r.Get("compressed_messages"), r.place+", compressed "), records(r.Get("messages"), r.place+", ")...)
	messages, err := messagesOf(listed)
	if err != nil {
		return Conversation{}, err
	}
	system := Message{Message: wire.Message{Role: wire.System}, Place: r.place}
	if err := readContent(r.Get("system"), &system.Message); err != nil {
		return Conversation{}, fmt.Errorf("%s, system: %w", r.place, err)
	}
	if system.Content != "" || len(system.Attachments) > 0 {
		messages = append([]Message{system}, messages...)
	}
	return Conversation{Title: r.Get("title").Str, Messages: messages}, nil
}

// record is a JSON value, and where it is.
type record struct {
	gjson.Result
	place string
}

func records(array gjson.Result, within string) (items []record) {
	for i, item := range array.Array() {
		items = append(items, record{item, fmt.Sprintf("%sitem %d", within, i+1)})
	}
	return items
}

func messagesOf(records []record) (messages []Message, err error) {
	if len(records) == 0 {
		return nil, errors.New("it holds no messages")
	}
	for _, r := range records {
		message, err := messageOf(r)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.place, err)
		}
		messages = append(messages, message)
	}
	return messages, nil
}
