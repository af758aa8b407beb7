package mask

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// least is the shortest stretch of a secret that is looked for.
const least = 4

// index finds forms in a text. It never changes.
type index struct {
	// forms are sorted, and starts has a bit for the first bytes of each, which rules out nearly every place at once.
	forms  []form
	starts [1 << 12]uint64
}

// span is a stretch of a text that is to be masked.
type span struct {
	start, end int
	mask       string
	// lead counts the bytes before start by which it was known.
	lead int
}

func newIndex(forms []form) *index {
	x := &index{forms: slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return len(f.text) < least })}
	slices.SortFunc(x.forms, func(a, b form) int { return cmp.Or(strings.Compare(a.text, b.text), strings.Compare(a.mask, b.mask)) })
	x.forms = slices.CompactFunc(x.forms, func(a, b form) bool { return a.text == b.text && a.isPart == b.isPart })
	for _, f := range x.forms {
		word, bit := place(f.text)
		x.starts[word] |= bit
	}
	return x
}

func place(text string) (word uint32, bit uint64) {
	hash := (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * 2654435761
	return hash >> 20, 1 << (hash >> 14 & 63)
}

// starting yields the forms that start with text.
func (x *index) starting(text string) iter.Seq[form] {
	return func(yield func(form) bool) {
		i, _ := slices.BinarySearchFunc(x.forms, text, func(f form, text string) int { return strings.Compare(f.text, text) })
		for i < len(x.forms) && strings.HasPrefix(x.forms[i].text, text) && yield(x.forms[i]) {
			i++
		}
	}
}

// whole adds the forms that text holds.
func (x *index) whole(spans []span, text string) []span {
	for at := 0; at+least <= len(text) && len(x.forms) > 0; at++ {
		if word, bit := place(text[at : at+least]); x.starts[word]&bit == 0 {
			continue
		}
		for f := range x.starting(text[at : at+least]) {
			if strings.HasPrefix(text[at:], f.text) {
				spans = append(spans, span{at + f.lead, at + len(f.text) - f.trail, f.mask, f.lead})
			}
		}
	}
	return spans
}

// unfinished yields the forms that text ends within, and where each starts, the earliest first.
func (x *index) unfinished(text string) iter.Seq2[int, form] {
	return func(yield func(int, form) bool) {
		for at := max(0, len(text)-2*longest); at < len(text); at++ { // a name may stand before the value
			for f := range x.starting(text[at:]) {
				if len(f.text) > len(text)-at && !yield(at, f) {
					return
				}
			}
		}
	}
}

// begun adds the forms that text starts within.
func (x *index) begun(spans []span, text string) []span {
	for _, f := range x.forms {
		for at := 1; !f.isPart && f.lead == 0 && at < len(f.text); at++ {
			if size := min(len(f.text)-at, len(text)); size >= least && f.text[at:at+size] == text[:size] {
				spans = append(spans, span{end: size, mask: f.mask})
				break
			}
		}
	}
	return spans
}
