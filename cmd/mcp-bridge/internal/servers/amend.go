package servers

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// Amendment is a change to one entry. What it leaves empty stays as it is.
type Amendment struct {
	Draft
	NoCwd                  bool
	UnsetEnv, UnsetHeaders []string
	Disabled               *bool
}

// Amend changes an entry where it stands, so that its other keys and its comments stay.
func (f *File) Amend(a Amendment, store Store) error {
	entry, _ := f.Entry(a.Name)
	if !entry.value.IsObject() {
		return entry.define().err
	}
	values, err := a.values(entry.define(), store)
	if err != nil {
		return err
	}
	e := &amender{file: f, name: a.Name}
	if values.URL != "" {
		e.set(e.entry, urlKeys[0], spelt(urlKeys...), wire.String(values.URL))
	}
	if values.Command != "" {
		e.set(e.entry, "command", spelt("command"), wire.String(values.Command))
		e.setArguments(values.Args)
	}
	if values.Cwd != "" {
		e.set(e.entry, "cwd", spelt("cwd"), wire.String(values.Cwd))
	} else if a.NoCwd {
		e.unset(e.entry, spelt("cwd"))
	}
	e.changePairs(envKeys, values.Env, a.UnsetEnv, func(a, b string) bool { return a == b })
	e.changePairs(headerKeys, values.Headers, a.UnsetHeaders, strings.EqualFold)
	if a.Disabled != nil && *a.Disabled != entry.Disabled() {
		if e.unset(e.entry, spelt("disabled", "enabled")); *a.Disabled {
			e.set(e.entry, "disabled", spelt("disabled"), []byte("true"))
		}
	}
	return e.err
}

// values checks the amendment as add would, with the entry's own target where it gives none, and returns what is to be written.
func (a Amendment) values(old *definition, store Store) (values standardEntry, err error) {
	draft, words := a.Draft, old.commandWords()
	switch {
	case old.isRemote() && len(a.Command) > 0, !old.isRemote() && len(words) > 0 && a.URL != "":
		return values, errors.New("a command cannot become a URL, nor a URL a command; remove the server and add it again")
	case a.URL == old.target():
		draft.URL = ""
	}
	if strings.Contains(strings.Join(slices.Concat(a.Env, a.Headers, []string{draft.URL, a.Cwd}), " "), hidden) {
		return values, errors.New("what is new has " + hidden + " in it; write out its value")
	}
	if draft.Command, err = old.reveal(a.Command); err != nil {
		return values, err
	}
	if slices.Equal(draft.Command, words) {
		draft.Command = nil
	}
	if old.isRemote() || draft.URL != "" {
		return draft.written(store, true, nil)
	}
	if values, err = draft.written(store, false, words); draft.Cwd == "" && old.cwd.text != "" && !a.NoCwd {
		values.Cwd = ""
	}
	return values, err
}

// amender makes one small edit after another. Each moves the offsets, so objects are given as functions that find them.
type amender struct {
	file *File
	name string
	err  error
}

type member struct{ key, value gjson.Result }

func members(object gjson.Result, wanted func(key string) bool) (found []member) {
	for key, value := range object.ForEach {
		if key.Type == gjson.String && wanted(key.Str) {
			found = append(found, member{key, value})
		}
	}
	return found
}

func spelt(keys ...string) func(string) bool {
	return func(key string) bool { return slices.Contains(keys, fold(key)) }
}

func (e *amender) entry() gjson.Result {
	entry, _ := e.file.Entry(e.name)
	return entry.value
}

func (e *amender) edit(change func(tree)) {
	if e.err == nil {
		e.err = e.file.edit(change)
	}
}

func (e *amender) set(object func() gjson.Result, name string, wanted func(string) bool, value []byte) {
	e.edit(func(at tree) {
		found := members(object(), wanted)
		for _, old := range found {
			holder, i := at.member(old.key.Index)
			holder.Members[i].Value.Value = e.file.laidOut(string(value), e.file.indentAt(old.key.Index))
		}
		if len(found) == 0 {
			e.file.extend(at, object().Index, name, string(value))
		}
	})
}

func (e *amender) unset(object func() gjson.Result, wanted func(string) bool) (found bool) {
	e.edit(func(at tree) {
		for _, old := range members(object(), wanted) {
			e.file.drop(at, Entry{start: old.key.Index})
			found = true
		}
	})
	return found
}

// changePairs sets and removes variables or headers, in every member of the entry that holds them.
func (e *amender) changePairs(keys []string, set map[string]string, unset []string, same func(a, b string) bool) {
	holders := func() []member {
		return slices.DeleteFunc(members(e.entry(), spelt(keys...)), func(m member) bool { return !m.value.IsObject() })
	}
	holder := func(i int) func() gjson.Result { return func() gjson.Result { return holders()[i].value } }
	named := func(name string) func(string) bool { return func(key string) bool { return same(key, name) } }
	for _, name := range unset {
		found := false
		for i := range holders() {
			found = e.unset(holder(i), named(name)) || found
		}
		if !found && e.err == nil {
			e.err = fmt.Errorf("%s has nothing called %.60q in its %s", e.name, name, keys[0])
		}
	}
	if len(set) > 0 && len(holders()) == 0 {
		e.set(e.entry, keys[0], spelt(keys...), []byte("{}"))
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		last := len(holders()) - 1
		for i := range last {
			e.unset(holder(i), named(name))
		}
		e.set(holder(last), name, named(name), wire.String(set[name]))
	}
}

func (e *amender) setArguments(args []string) {
	found := members(e.entry(), spelt("args"))
	if len(found) == 0 && len(args) == 0 {
		return
	}
	if len(found) != 1 || !found[0].value.IsArray() || len(found[0].value.Array()) == 0 && !e.hasComment(found[0].value) {
		list, _ := wire.Encode(append([]string{}, args...)) // texts always encode
		e.set(e.entry, "args", spelt("args"), list)
		return
	}
	e.edit(func(at tree) {
		holder, i := at.member(found[0].key.Index)
		e.file.refill(holder.Members[i].Value.Value.(*hujson.Array), args, Entry{start: found[0].key.Index})
	})
}

func (e *amender) hasComment(value gjson.Result) bool {
	return e.file.text[value.Index:][:len(value.Raw)] != value.Raw
}

// refill makes a list hold texts. Those that it has already stay as they are written, as do all its comments.
func (f *File) refill(list *hujson.Array, texts []string, near Entry) {
	var old []string
	gap := " "
	for _, element := range list.Elements {
		literal, _ := element.Value.(hujson.Literal)
		old = append(old, literal.String())
		if line := bytes.LastIndexByte(element.BeforeExtra, '\n'); line >= 0 {
			gap = f.newline() + leadingSpace(string(element.BeforeExtra[line+1:]))
		}
	}
	// What follows a comma on its line is about the element before, and is stored with the next.
	before := func(i int) *hujson.Extra {
		if i < len(list.Elements) {
			return &list.Elements[i].BeforeExtra
		}
		return &list.AfterExtra
	}
	for i := 0; i < len(texts) || len(old) > 0; {
		unwanted := len(old) > 0 && !slices.Contains(texts[i:], old[0])
		switch {
		case unwanted && (i == len(texts) || slices.Contains(old, texts[i])):
			gone := list.Elements[i]
			list.Elements, old = slices.Delete(list.Elements, i, i+1), old[1:]
			for _, extra := range []hujson.Extra{gone.AfterExtra, gone.BeforeExtra} {
				*before(i) = hujson.Extra(f.joinComments(trimEnd(extra), string(*before(i)), near))
			}
			continue
		case unwanted:
			list.Elements[i].Value, old = hujson.Literal(wire.String(texts[i])), old[1:]
		case len(old) > 0 && old[0] == texts[i]:
			old = old[1:]
		default:
			comments := trimEnd(*before(i))
			added := hujson.Value{BeforeExtra: hujson.Extra(f.joinComments(comments, gap, near)), Value: hujson.Literal(wire.String(texts[i]))}
			if *before(i) = (*before(i))[len(comments):]; len(*before(i)) == 0 && len(old) > 0 {
				*before(i) = hujson.Extra(gap)
			}
			list.Elements = slices.Insert(list.Elements, i, added)
		}
		i++
	}
	if len(texts) > 0 && string(*before(0)) == " " {
		*before(0) = nil
	}
}
