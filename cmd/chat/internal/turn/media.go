package turn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
	"kumi/prompts"
)

// withMedia leaves out the attachments that are no text, but for those of the newest messages that have any.
func withMedia(messages []wire.JSON, newest int) []wire.JSON {
	isMedia := func(a wire.Attachment) bool { return !strings.HasPrefix(a.MIME, "text/") }
	messages, changed := slices.Clone(messages), len(messages)
	for i, encoded := range slices.Backward(messages) {
		var message wire.Message
		if !gjson.GetBytes(encoded, "attachments").Exists() || wire.Decode(encoded, &message) != nil || !slices.ContainsFunc(message.Attachments, isMedia) {
			continue
		}
		if newest--; newest >= 0 {
			continue
		}
		count := len(message.Attachments)
		message.Attachments = slices.DeleteFunc(message.Attachments, isMedia)
		message.Content += "\n" + fmt.Sprintf(prompts.Notice("not-shown"), count-len(message.Attachments))
		messages[i], _ = wire.Encode(message) // it has just been decoded
		changed = i
	}
	// A signature covers all that was sent before it.
	for i := changed; i < len(messages); i++ {
		var message wire.Message
		if gjson.GetBytes(messages[i], "opaque").Exists() && wire.Decode(messages[i], &message) == nil {
			message.Opaque = nil
			messages[i], _ = wire.Encode(message)
		}
	}
	return messages
}
