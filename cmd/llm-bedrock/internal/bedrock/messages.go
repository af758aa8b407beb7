package bedrock

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/claude"
	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

// block has one member.
type block struct {
	Text       wire.JSON     `json:"text,omitzero"`
	Reasoning  driver.Object `json:"reasoningContent,omitzero"`
	ToolUse    *toolUse      `json:"toolUse,omitzero"`
	ToolResult *toolResult   `json:"toolResult,omitzero"`
	Image      *file         `json:"image,omitzero"`
	Document   *file         `json:"document,omitzero"`
	Audio      *file         `json:"audio,omitzero"`
	Video      *file         `json:"video,omitzero"`
	CachePoint *cachePoint   `json:"cachePoint,omitzero"`
}

type toolUse struct {
	ID    string    `json:"toolUseId"`
	Name  string    `json:"name"`
	Input wire.JSON `json:"input"`
}

type toolResult struct {
	ID      string  `json:"toolUseId"`
	Content []block `json:"content"`
}

type file struct {
	Format string `json:"format"`
	Name   string `json:"name,omitzero"`
	Source struct {
		Bytes []byte `json:"bytes"`
	} `json:"source"`
}

type cachePoint struct {
	Type string `json:"type"`
	TTL  string `json:"ttl,omitzero"`
}

// formats holds Converse's name for each type that it takes.
var formats = map[string]string{
	"image/png": "png", "image/jpeg": "jpeg", "image/gif": "gif", "image/webp": "webp",
	"application/pdf": "pdf", "application/msword": "doc", "application/vnd.ms-excel": "xls",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":       "xlsx",
	"audio/mpeg": "mp3", "audio/wav": "wav", "audio/wave": "wav", "audio/x-wav": "wav", "audio/flac": "flac", "audio/ogg": "ogg",
	"audio/aac": "aac", "audio/mp4": "mp4", "audio/x-m4a": "m4a", "audio/webm": "webm",
	"video/mp4": "mp4", "video/webm": "webm", "video/quicktime": "mov", "video/x-matroska": "mkv", "video/mpeg": "mpeg",
	"video/x-flv": "flv", "video/x-ms-asf": "wmv", "video/3gpp": "three_gp",
}

func (r *request) messages() ([]message, error) {
	messages := make([]message, 0, len(r.Turns))
	names := map[string]bool{}
	for i, turn := range r.Turns {
		blocks := make([]block, len(turn.Blocks))
		for j, given := range turn.Blocks {
			var err error
			if blocks[j], err = blockOf(given, names); err != nil {
				return nil, err
			}
		}
		if !turn.Has(claude.Text) && slices.ContainsFunc(blocks, func(b block) bool { return b.Document != nil }) {
			blocks = append(blocks, block{Text: claude.Empty}) // a document is refused without a text
		}
		// Llama and Mistral take results only in a message of their own.
		if rest := slices.IndexFunc(blocks, func(b block) bool { return b.ToolResult == nil }); rest > 0 && (r.is("meta.") || r.is("mistral.")) {
			messages = append(messages, message{wire.User, blocks[:rest]}, message{wire.Assistant, []block{{Text: claude.Empty}}})
			blocks = blocks[rest:]
		}
		// The last point writes the cache, and the one before it reads what the last step wrote,
		// however many blocks lie between. Nova takes none beside a result.
		if r.CachesTurns() && turn.Role == wire.User && i >= len(r.Turns)-3 && (!r.is("amazon.nova-") || !turn.Has(claude.Result)) {
			blocks = r.cached(blocks)
		}
		messages = append(messages, message{turn.Role, blocks})
	}
	return messages, nil
}

func (r *request) cached(blocks []block) []block {
	if r.Cache == nil {
		return blocks
	}
	return append(blocks, block{CachePoint: &cachePoint{"default", gjson.GetBytes(r.Cache, "ttl").Str}})
}

func blockOf(given claude.Block, names map[string]bool) (block, error) {
	switch given.Kind {
	case claude.Thinking:
		thinking := driver.Object{"text": given.Text}
		if given.Signature != "" {
			thinking["signature"] = given.Signature
		}
		return block{Reasoning: driver.Object{"reasoningText": thinking}}, nil
	case claude.Redacted:
		return block{Reasoning: driver.Object{"redactedContent": rejoined(given.Signature)}}, nil
	case claude.Call:
		return block{ToolUse: &toolUse{given.Call.ID, given.Call.Name, given.Call.Object()}}, nil
	case claude.Result:
		if given.Text == nil {
			given.Text = claude.Empty
		}
		return block{ToolResult: &toolResult{given.Call.ID, []block{{Text: given.Text}}}}, nil
	case claude.Attachment:
		return attached(given.Attachment, names)
	default:
		return block{Text: given.Text}, nil
	}
}

// rejoined makes one base64 text of the pieces that a stream sent, each of which has its own padding.
func rejoined(pieces string) string {
	var whole []byte
	for piece := range strings.SplitSeq(pieces, "=") {
		var err error
		if whole, err = base64.RawStdEncoding.AppendDecode(whole, []byte(piece)); err != nil {
			return pieces
		}
	}
	return base64.StdEncoding.EncodeToString(whole)
}

func attached(given wire.Attachment, names map[string]bool) (block, error) {
	f := &file{Format: formats[given.MIME]}
	f.Source.Bytes = given.Data
	switch kind, _, _ := strings.Cut(given.MIME, "/"); {
	case f.Format == "":
		return block{}, exit.Errorf(exit.Usage, "%s is %s, which Bedrock does not take; convert it to text, or a common type such as PDF, PNG, MP3 or MP4",
			cmp.Or(given.Name, "an attachment"), cmp.Or(given.MIME, "of no known type"))
	case kind == "image":
		return block{Image: f}, nil
	case kind == "audio":
		return block{Audio: f}, nil
	case kind == "video":
		return block{Video: f}, nil
	}
	f.Name = documentName(given.Name, names)
	return block{Document: f}, nil
}

// documentName returns a name of the few characters that are allowed, which no other document has.
func documentName(given string, taken map[string]bool) string {
	words := strings.FieldsFunc(given, func(r rune) bool {
		return !strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-", r)
	})
	name := cmp.Or(strings.TrimSpace(fmt.Sprintf("%.150s", strings.Join(words, " "))), "document")
	if taken[name] {
		name = fmt.Sprintf("%s (%d)", name, len(taken)+1)
	}
	taken[name] = true
	return name
}
