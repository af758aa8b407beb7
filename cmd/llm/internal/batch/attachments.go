package batch

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/kept"
	"kumi/cmd/llm/internal/records"
	"kumi/lib/attach"
	"kumi/lib/source"
	"kumi/lib/template"
	"kumi/lib/wire"
)

// attachments loads what -a names. One that is the same for all records is in shared, by its place.
type attachments struct {
	prompt  Prompt
	offline bool
	shared  map[int]wire.Attachment
	digests kept.Digests
}

// mark stands for a record's value in a source. No path or argument holds a NUL.
const mark = "\x00"

// pattern returns a source with the user's own values filled in.
func (p Prompt) pattern(written string) string {
	pattern, _ := template.Fill(written, func(name string) (string, bool) {
		if value, given := p.Given[name]; given {
			return value, true
		}
		return mark, true
	})
	return pattern
}

func loadShared(ctx context.Context, prompt Prompt, offline bool) (attachments, error) {
	a := attachments{prompt, offline, map[int]wire.Attachment{}, kept.Digests{}}
	for i, written := range prompt.Attachments {
		if pattern := prompt.pattern(written); !strings.Contains(pattern, mark) {
			loaded, err := attach.All(ctx, []string{pattern}, offline)
			if err != nil {
				return a, err
			}
			a.shared[i] = loaded[0]
			a.digests.Add(loaded[0].Data)
		}
	}
	return a, nil
}

func (a attachments) of(ctx context.Context, record *records.Record) (all []wire.Attachment, err error) {
	for i, written := range a.prompt.Attachments {
		attachment, isShared := a.shared[i]
		if !isShared {
			if attachment, err = a.named(written, record); err == nil {
				err = attach.Read(ctx, &attachment, a.offline)
			}
			if err != nil {
				return nil, err
			}
		}
		all = append(all, attachment)
	}
	return all, nil
}

// named keeps what a record chooses within what the user wrote before its first {{name}}.
func (a attachments) named(written string, record *records.Record) (wire.Attachment, error) {
	fixed, _, _ := strings.Cut(a.prompt.pattern(written), mark)
	f := &filling{Prompt: a.prompt, record: record}
	filled := f.fill(written, func(name string) (string, bool) {
		value, found := f.value(name)
		if _, given := f.Given[name]; given {
			return value, true
		}
		if value = strings.TrimSpace(value); value == "" || source.IsWeb(fixed) && slices.Contains(strings.Split(value, "/"), "..") {
			f.err = fmt.Errorf("{{%s}} is %.100q, which names nothing to attach; mend it", name, value)
		}
		if source.IsWeb(fixed) {
			value = strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(value))
		}
		return value, found
	})
	switch {
	case f.err != nil:
		return wire.Attachment{}, f.err
	case source.IsWeb(fixed), fixed == "" && source.IsURL(filled):
		return wire.Attachment{URL: filled}, nil
	}
	folder, _ := filepath.Split(fixed)
	return wire.Attachment{Path: filled}, checkPath(filled, folder)
}

// checkPath keeps a stranger's table from sending ~/.ssh or .env to the provider.
func checkPath(path, folder string) error {
	root, _ := filepath.Abs(folder)
	full, _ := filepath.Abs(path)
	below, err := filepath.Rel(root, full)
	if err != nil || !filepath.IsLocal(below) {
		return fmt.Errorf("%.200q is outside %s; to allow a folder, start -a with it, or with / for any", path, root)
	}
	if strings.Contains("/"+below, "/.") {
		return fmt.Errorf("%.200q is hidden, so a record may not choose it; rename it, or start -a with its folder", path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot attach: %w", err)
	}
	if stdin, _ := os.Stdin.Stat(); !info.Mode().IsRegular() || os.SameFile(info, stdin) {
		return fmt.Errorf("%.200q is the input itself, or no plain file; name a file to attach", path)
	}
	return nil
}
