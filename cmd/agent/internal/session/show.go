package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/agent/internal/models"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// mostShown is how many files may go with one result.
const mostShown = 20

func (s *Session) show(_ context.Context, request wire.Show, _ rpc.Emit) (_ struct{}, err error) {
	if err := models.Inlined([]wire.Attachment{request.Attachment}); err != nil {
		return struct{}{}, err
	}
	if !showable(request.Attachment.Data) {
		return struct{}{}, exit.Errorf(exit.Usage, "only a PNG, JPEG, GIF, WebP or PDF can be shown; read text with cat")
	}
	request.Attachment.MIME, request.Attachment.Name = "", s.secrets.Text(request.Attachment.Name)
	s.locked(func() {
		if len(s.shown) == mostShown {
			err = fmt.Errorf("one result can show %d files; show the rest with another command", mostShown)
		} else {
			s.shown = append(s.shown, request.Attachment)
		}
	})
	return struct{}{}, err
}

// showable keeps out text, which would pass by the mask, and whatever else chat would refuse to store with the result.
func showable(data []byte) bool {
	head := string(data[:min(len(data), 12)])
	return len(data) <= wire.MaxAttachment && (strings.HasPrefix(head, "RIFF") && strings.HasSuffix(head, "WEBP") ||
		slices.ContainsFunc([]string{"\x89PNG\r\n\x1a\n", "\xff\xd8\xff", "GIF87a", "GIF89a", "%PDF-"}, func(mark string) bool { return strings.HasPrefix(head, mark) }))
}
