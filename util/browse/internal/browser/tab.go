package browser

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/util/browse/internal/cdp"
)

var (
	errCrashed = errors.New("the tab has crashed; open the page again with browse open URL")
	errClosed  = errors.New("the tab has closed; see browse tabs")
)

// tab is a page. Its id is also that of its top frame.
type tab struct {
	browser *Browser
	desk    *desk
	id      string
	number  int
	opener  *tab
	// theirs marks one in a joined browser that kumi did not open.
	theirs bool
	// session is set once it has been attached.
	session    cdp.Session
	url, title string
	broken     error
	dialog     gjson.Result
	messages   messages
	progress

	// The rest is touched only by the command that has the desk.
	shown   *outline
	refs    references
	edition edition
}

func (b *Browser) tabWithID(id string) *tab {
	desks := []*desk{b.main}
	for _, d := range b.desks {
		desks = append(desks, d)
	}
	for _, d := range desks {
		if i := slices.IndexFunc(d.tabs, func(t *tab) bool { return t.id == id }); i >= 0 {
			return d.tabs[i]
		}
	}
	return nil
}

// discover notes a tab, new or not.
func (b *Browser) discover(info gjson.Result) *tab {
	id := info.Get("targetId").Str
	t := b.tabWithID(id)
	if t == nil {
		d := cmp.Or(b.desks[info.Get("browserContextId").Str], b.main)
		d.lastTab++
		t = &tab{browser: b, desk: d, id: id, number: d.lastTab, opener: b.tabWithID(info.Get("openerId").Str)}
		t.requests = map[string]request{}
		d.tabs = append(d.tabs, t)
		follows := t.opener != nil && t.opener.session.ID != ""
		t.theirs = b.process == nil && !follows
		if follows {
			d.note("tab %d opened", t.number)
			t.opener.expected = time.Time{}
		}
		if d.current == nil || follows && d.job != nil && d == b.main {
			d.current = t
		}
	}
	t.url, t.title = info.Get("url").Str, info.Get("title").Str
	return t
}

func (t *tab) remove() {
	d := t.desk
	t.fail(errClosed)
	d.tabs = slices.DeleteFunc(d.tabs, func(other *tab) bool { return other == t })
	if d.current != t {
		return
	}
	if d.current = nil; slices.Contains(d.tabs, t.opener) {
		d.current = t.opener
	} else if len(d.tabs) > 0 && t.browser.process != nil {
		d.current = d.tabs[len(d.tabs)-1]
	}
	d.note("tab %d closed", t.number)
}

func (t *tab) sessions() (all []cdp.Session) {
	for id, owner := range t.browser.tabs {
		if owner == t {
			all = append(all, t.browser.conn.Session(id))
		}
	}
	return all
}

func (t *tab) fail(why error) {
	t.broken = why
	for _, session := range t.sessions() {
		session.Abandon(why)
	}
}

func (t *tab) stopScripts() {
	for _, session := range t.sessions() {
		session.Send("Runtime.terminateExecution", nil)
	}
}

// use makes a tab the command's, and the current one.
func (j *job) use(t *tab) error {
	var attached bool
	j.locked(func() { j.tab, j.desk.current, attached = t, t, t.session.ID != "" })
	if !attached && j.process == nil {
		if _, err := j.root.Do(j.ctx, "Target.attachToTarget", cdp.Params{"targetId": t.id, "flatten": true}); err != nil {
			return err
		}
	}
	var err error
	if !j.until(j.ctx, forever, func() bool { err = t.broken; return t.session.ID != "" || err != nil }) {
		return j.whyEnded()
	} else if attached {
		return nil
	}
	return err
}

func (j *job) newTab() error {
	params := cdp.Params{"url": "about:blank"}
	if j.desk.context != "" {
		params["browserContextId"] = j.desk.context
	}
	made, err := j.root.Do(j.ctx, "Target.createTarget", params)
	if err != nil {
		return err
	}
	var t *tab
	if !j.until(j.ctx, forever, func() bool { t = j.tabWithID(made.Get("targetId").Str); return t != nil }) {
		return j.whyEnded()
	}
	j.locked(func() { t.theirs = false })
	if err := j.use(t); err != nil {
		return err
	}
	// Chromium may crash if a tab navigates before it has taken in its setup, so wait for an answer that follows that.
	return j.call("Runtime.evaluate", cdp.Params{"expression": "0"})
}

func (j *job) closeTab(t *tab) error {
	if _, err := j.root.Do(j.ctx, "Target.closeTarget", cdp.Params{"targetId": t.id}); err != nil {
		return err
	}
	if !j.until(j.ctx, forever, func() bool { return j.tabWithID(t.id) == nil }) {
		return j.whyEnded()
	}
	return nil
}

func (j *job) listTabs() error {
	if len(j.Args) > 0 || j.Request.Close {
		if err := j.chooseTab(); err != nil {
			return err
		}
	}
	// A title that changes is not announced.
	fresh, err := j.root.Do(j.ctx, "Target.getTargets", nil)
	listed := []map[string]any{}
	j.locked(func() {
		for _, t := range j.desk.tabs {
			if info := fresh.Get(fmt.Sprintf("targetInfos.#(targetId==%q)", t.id)); info.Exists() {
				j.discover(info)
			}
			mark := map[bool]string{true: "*", false: " "}[t == j.desk.current]
			j.printf("%s %d %s\n", mark, t.number, heading(t.title, t.url))
			listed = append(listed, map[string]any{"tab": t.number, "title": t.title, "url": t.url, "current": t == j.desk.current})
		}
	})
	j.reply.Data["tabs"] = listed
	return err
}

func (j *job) chooseTab() error {
	t := j.tab
	var theirs bool
	j.locked(func() {
		if len(j.Args) > 0 {
			t = nil
			if i := slices.IndexFunc(j.desk.tabs, func(t *tab) bool { return strconv.Itoa(t.number) == j.Args[0] }); i >= 0 {
				t = j.desk.tabs[i]
			}
		}
		theirs = t != nil && t.theirs
	})
	switch {
	case t == nil:
		return exit.Errorf(exit.Failed, "there is no such tab; see browse tabs")
	case j.Request.Close && theirs:
		return fmt.Errorf("tab %d is your own, and kumi closes only those that it has opened; close it in the browser", t.number)
	case j.Request.Close:
		return j.closeTab(t)
	}
	j.root.Send("Target.activateTarget", cdp.Params{"targetId": t.id})
	return j.use(t)
}
