package store

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/exit"
)

// ownEntries are what kumi and hinata put in a conversation beside its messages.
var ownEntries = []string{
	metaDir, asideDir, draftName, "title.txt", "meta", "reasoning", "archive", "model.txt", "pinned.txt", "access.txt",
	"absolute_file_paths.txt", "source_reference.txt", "hnt-agent-pwd.txt", "hnt-agent-env.json",
}

// Remove deletes the conversation for good, unless it is busy.
func (c *Conversation) Remove(ctx context.Context) error {
	if err := c.checkRemovable(); err != nil {
		return err
	}
	if err := c.Lock(ctx, false); err != nil {
		return err
	}
	return os.RemoveAll(c.Dir)
}

// checkRemovable is stricter outside the folder of conversations, since
// chat -c . say makes a conversation of any directory, a home too.
func (c *Conversation) checkRemovable() error {
	entries, err := os.ReadDir(c.Dir)
	if err != nil {
		return err
	}
	parent, _ := root()
	stored := filepath.Dir(c.Dir) == parent
	if !HoldsConversation(c.Dir) && (!stored || len(entries) > 0) {
		return exit.Errorf(exit.Usage, "%s is no conversation, and is left as it is; see chat list", c.Dir)
	}
	for _, entry := range entries {
		_, kind, _ := parseName(entry.Name())
		isMessage := !entry.IsDir() && slices.Contains(kinds, kind) || strings.HasPrefix(kind, "archived-")
		if !stored && !isMessage && !slices.Contains(ownEntries, entry.Name()) {
			return exit.Errorf(exit.Usage, "%s holds %q, which is no part of a conversation, and is left as it is; move that away first", c.Dir, entry.Name())
		}
	}
	return nil
}
