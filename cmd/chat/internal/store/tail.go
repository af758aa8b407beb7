package store

import (
	"errors"
	"io/fs"
	"slices"

	"kumi/lib/wire"
)

// tail is what Tail has told.
type tail struct {
	// from is the number of its first file, once hasBegun.
	from     int64
	hasBegun bool
	told     []*group
	// before is what the earlier files have used, and counted how many there were.
	before  wire.Spent
	counted int
}

// Tail reads whole turns at the end, and no file before them, so a long conversation opens as fast as a short one.
func (c *Conversation) Tail(more int) (news wire.Tailed, _ error) {
	listed, err := c.list()
	if err != nil {
		return news, err
	}
	t, start := &c.tail, len(listed)
	for t.hasBegun && start > 0 && listed[start-1].number >= t.from {
		start--
	}
	start = max(0, start-max(0, more))
	for start > 0 && (start == len(listed) || !c.isQuestion(listed[start])) {
		start--
	}
	if t.hasBegun, t.from = true, 0; start > 0 {
		t.from = listed[start].number
	}
	c.listed = stamp{} // a request must not take these for all the files
	if err := c.hold(listed[start:]); err != nil {
		return news, err
	}
	if start != t.counted {
		var earlier notes
		if err := earlier.load(c.Dir, byName(listed[:start]), func(full note) note { return note{File: full.File, Usage: full.Usage} }); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return news, err
		}
		t.before, t.counted = earlier.spentOn(c.groups(listed[:start]), wire.Spent{}), start
	}
	groups := c.groups(c.files)
	for news.Same < min(len(groups), len(t.told)) && slices.EqualFunc(groups[news.Same].files, t.told[news.Same].files, isSame) {
		news.Same++
	}
	for _, g := range groups[news.Same:] {
		news.Messages = append(news.Messages, wire.Stored(c.message(g)))
	}
	t.told, news.Earlier, news.Spent = groups, start, c.notes.spentOn(groups, t.before)
	return news, nil
}

func (c *Conversation) isQuestion(f *file) bool {
	return f.kind == wire.User && c.load(f) == nil && !isNotice(f)
}

func isSame(a, b *file) bool { return a.name == b.name && a.stamp == b.stamp }

func byName(files []*file) map[string]*file {
	named := make(map[string]*file, len(files))
	for _, f := range files {
		named[f.name] = f
	}
	return named
}

// spentOn adds what the groups have used to spent.
func (n *notes) spentOn(groups []*group, spent wire.Spent) wire.Spent {
	for _, g := range groups {
		usage := n.byFile[g.last().name].Usage
		if usage != nil {
			spent.Usage = spent.Usage.Plus(*usage)
		}
		if g.role == wire.Assistant && (usage == nil || usage.Cost == 0) {
			spent.Unpriced++
		}
	}
	return spent
}
