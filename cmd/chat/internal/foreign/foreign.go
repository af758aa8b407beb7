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

// Conversation is one that was read. Its name and title may be empty.
type Conversation struct {
	Name, Title string
	Messages    []Message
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
		value, place := gjson.Parse(text[start:decoder.InputOffset()]), fmt.Sprintf("line %d", line)
		switch listed := value.Get("messages"); {
		case value.IsArray():
			loose = append(loose, records(value, "")...)
		case listed.IsArray():
			messages, err := messagesOf(records(listed, place+", "))
			if err != nil {
				return nil, err
			}
			if system := value.Get("system"); system.Type == gjson.String {
				messages = append([]Message{{Message: wire.Message{Role: wire.System, Content: system.Str}}}, messages...)
			}
			conversations = append(conversations, Conversation{Title: value.Get("title").Str, Messages: messages})
		default:
			loose = append(loose, record{value, place})
		}
	}
	if len(loose) == 0 && len(conversations) > 0 {
		return conversations, nil
	}
	if len(loose) > 0 && loose[0].Get("conversation_id").Exists() && !loose[0].Get("role").Exists() {
		logged, err := fromLogs(loose)
		return append(conversations, logged...), err
	}
	messages, err := messagesOf(loose)
	return append(conversations, Conversation{Messages: messages}), err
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
