package transcript

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"kumi/lib/draw"
	"kumi/lib/wire"
)

// A page starts with the last items, and each widening adds as many: at most this number, and about this much text.
const (
	batchItems = 40
	batchBytes = 256 << 10
)

// Update is one message to a page.
type Update struct {
	State wire.JSON `json:"state,omitzero"`
	// Items, if set, take the place of all that the page has after the first Keep.
	Items []Patch `json:"items,omitzero"`
	Keep  int     `json:"keep"`
	// Earlier is set if there are items before the page's first.
	Earlier bool `json:"earlier"`
}

// Patch is an item as it is sent. With no kind, the page has it already, and only adds what there is of Text and Final.
type Patch struct {
	Item
	// HTML stands for Markdown. In an answer that is growing, it comes after all that was Final.
	HTML  *string `json:"html,omitzero"`
	Final string  `json:"final,omitzero"`
}

// page is what one page has been sent.
type page struct {
	markdown *Markdown
	items    []*Item
	// earlier is how many of the story's items come before those.
	earlier int
	// widens asks for more of them.
	widens, hasBegun bool
	// taken is how much of the growing answer's Markdown is final.
	taken int
}

func (p *page) update(ctx context.Context, all []*Item) (update Update) {
	first := !p.hasBegun
	p.hasBegun, p.earlier = true, slices.IndexFunc(all, func(item *Item) bool { return len(p.items) > 0 && item.ID == p.items[0].ID })
	if p.earlier < 0 {
		p.earlier, p.widens = len(all), true
	}
	for count, size := 0, 0; p.widens && p.earlier > 0 && count < batchItems && size < batchBytes; count++ {
		p.earlier--
		size += len(all[p.earlier].Text)
	}
	items, before := all[p.earlier:], p.items
	p.items, p.widens = items, false
	for update.Keep < min(len(items), len(before)) && equal(items[update.Keep], before[update.Keep]) {
		update.Keep++
	}
	if !first && update.Keep == len(items) && update.Keep == len(before) {
		return update
	}
	known := map[string]*Item{}
	for _, item := range before[update.Keep:] {
		known[item.ID] = item
	}
	update.Items = make([]Patch, 0, len(items)-update.Keep)
	for _, item := range items[update.Keep:] {
		update.Items = append(update.Items, p.patch(ctx, known[item.ID], item))
	}
	return update
}

func equal(a, b *Item) bool { return a == b || reflect.DeepEqual(a, b) }

func (p *page) patch(ctx context.Context, old, item *Item) Patch {
	patch, grows := Patch{Item: *item}, false
	if old != nil {
		if equal(old, item) {
			return Patch{Item: Item{ID: item.ID}}
		}
		shorter := *item
		shorter.Text = old.Text
		if added, found := strings.CutPrefix(item.Text, old.Text); found && item.Live && equal(old, &shorter) {
			patch.Item, grows = Item{ID: item.ID, Text: added}, true
		}
	}
	switch {
	case item.Kind == kindAnswer && item.Live:
		if !grows {
			p.taken = 0
		}
		converted := p.markdown.convert(ctx, draw.Markdown{Text: item.Text[p.taken:], Growing: true})
		patch.Text, patch.HTML, patch.Final, p.taken = "", &converted.Text, converted.Final, p.taken+converted.Taken
	case item.Kind == kindAnswer, item.Kind == wire.Summary:
		patch.HTML = new(p.markdown.convert(ctx, draw.Markdown{Text: item.Text}).Text)
	}
	return patch
}
