package settings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/input"
	"kumi/lib/term"
)

// Edit opens a copy of the file in the user's editor, or of the file from if that is given, and saves it if it is sound.
//
// Other programs never see a half-made file that way. The copy is in the state
// folder, where it stays private, and outlasts a failure or a restart.
func (f *File) Edit(ctx context.Context, from string) (changed bool, err error) {
	before, err := f.Read()
	if err != nil {
		return false, err
	}
	unchanged := before
	if len(before) == 0 {
		unchanged = Starter
	}
	start := unchanged
	if from != "" {
		if start, err = os.ReadFile(from); err != nil {
			return false, err
		}
	}
	draft, err := newDraft(start)
	if err != nil {
		return false, err
	}
	content, err := f.editUntilSound(ctx, draft)
	changed = !bytes.Equal(content, unchanged)
	if err == nil && changed {
		err = f.replace(ctx, func(now []byte) ([]byte, error) {
			if !bytes.Equal(now, before) {
				return nil, fmt.Errorf("%s was changed while you were editing; copy that change into yours", f.Path)
			}
			return content, nil
		})
	}
	if left, readErr := os.ReadFile(draft); err != nil && readErr == nil && !bytes.Equal(left, start) {
		return false, fmt.Errorf("%w\nnothing was saved, and your text is kept; go on with: %s", err, f.resumption(draft))
	}
	_ = os.RemoveAll(filepath.Dir(draft))
	return changed && err == nil, err
}

func newDraft(content []byte) (string, error) {
	drafts, err := dirs.State("drafts")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(drafts, dirs.DirMode); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return "", err
	}
	draft := filepath.Join(folder, config.SettingsFile)
	return draft, files.Replace(draft, content)
}

func (f *File) editUntilSound(ctx context.Context, draft string) ([]byte, error) {
	for {
		if err := input.Edit(draft); err != nil {
			return nil, fmt.Errorf("%w; VISUAL or EDITOR names the editor", err)
		}
		content, err := os.ReadFile(draft)
		if err != nil {
			return nil, err
		}
		_, fault := config.File{Path: config.SettingsFile, Root: f.Root}.Values(content)
		if fault == nil {
			return content, nil
		}
		// No is the default, since the end of input is an empty answer too.
		answer, err := term.Ask(ctx, fmt.Sprintf("%v\nEdit it again? [y/N] ", fault))
		if err != nil && !errors.Is(err, term.ErrNobody) {
			return nil, err
		}
		if !term.IsYes(answer) {
			return nil, fault
		}
	}
}

func (f *File) resumption(draft string) string {
	command := "kumi config edit "
	if f.Root != "" {
		command += "--project "
	}
	return command + "--from " + term.ShellWord(draft)
}
