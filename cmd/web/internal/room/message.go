package room

import (
	"os"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// Message is what a user sends.
type Message struct {
	Text        string            `json:"text"`
	Attachments []wire.Attachment `json:"attachments"`
}

func (m Message) names() (names []string) {
	for _, attachment := range m.Attachments {
		names = append(names, attachment.Name)
	}
	return names
}

// asStored has the text as a file gives it back, by which a pending message is known to be stored.
func (m Message) asStored() (Message, error) {
	m.Text = strings.NewReplacer("\x00", "\ufffd", "\r\n", "\n").Replace(strings.TrimRight(strings.TrimLeft(m.Text, "\ufeff"), "\r\n"))
	if strings.TrimSpace(m.Text) == "" && len(m.Attachments) == 0 {
		return m, exit.Errorf(exit.Usage, "the message is empty")
	}
	return m, nil
}

// loaded has the data of the attachments that a conversation keeps, for a page to send them again. One that is gone is left out.
func (m Message) loaded() Message {
	whole := Message{Text: m.Text}
	for _, attachment := range m.Attachments {
		var err error
		if attachment.Path != "" {
			attachment.Data, err = os.ReadFile(attachment.Path)
		}
		if err == nil {
			whole.Attachments = append(whole.Attachments, wire.Attachment{Name: attachment.Name, Data: attachment.Data})
		}
	}
	return whole
}
