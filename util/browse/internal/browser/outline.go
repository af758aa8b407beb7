package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/util/browse/internal/cdp"
)

const (
	// mostDepth bounds frames in frames, and shadow roots in closed ones.
	mostDepth = 8
	// frameTime is how long a frame may keep the page's outline waiting.
	frameTime = 2 * time.Second
	// longestLine is in bytes. A longer one is broken, so that a page of the outline is bounded.
	longestLine = 2000
)

// outline is a page as text.
type outline struct {
	// token tells one document from another.
	token, title, url, mediaType string
	lines                        []string
	// frames are those that have answered, as places to look for an element.
	frames []element
	// moved is when the latest transition that is still under way began.
	moved time.Time
}

// handle is how a document's script knows an element. No other document has its token.
type handle struct {
	Token string `json:"token"`
	ID    int    `json:"id"`
}

// element is one on the page, with the frames around it.
type element struct {
	handle
	in frame
	// owner is the element of its frame, in the frame above.
	owner *element
}

// references are numbered across tabs and pages, and no number is used twice.
type references struct {
	token    string
	numbers  map[handle]int
	elements map[int]element
}

func (j *job) reference(to element) int {
	refs := &j.tab.refs
	number, known := refs.numbers[to.handle]
	if !known {
		j.locked(func() { j.lastRef++; number = j.lastRef })
		refs.numbers[to.handle] = number
	}
	refs.elements[number] = to
	return number
}

var refPattern = regexp.MustCompile(`^[\[@]?e(\d+)\]?$`)

func (j *job) resolve(ref string) (element, error) {
	parts := refPattern.FindStringSubmatch(ref)
	if parts == nil {
		return element{}, exit.Errorf(exit.Usage, "%.60q is no reference; give one from browse read, such as e12", ref)
	}
	number, _ := strconv.Atoi(parts[1])
	found, known := j.tab.refs.elements[number]
	if !known {
		return found, fmt.Errorf("%s is not on this page, or is stale; get a fresh reference from browse read", ref)
	}
	return found, nil
}

// about words the script's refusal of an element.
func about(name string, err error) error {
	if _, gone := errors.AsType[*cdp.Error](err); gone {
		err = refusal("is no longer on the page")
	}
	if why, refused := errors.AsType[refusal](err); refused {
		return fmt.Errorf("%s %w; see the page with browse read", name, why)
	}
	return err
}

func (j *job) outline(links bool) (*outline, error) {
	for tries := 1; ; tries++ {
		found, err := j.outlineOf(j.ctx, j.top(), nil, links, 0)
		// The document may be replaced between two calls.
		if _, refused := errors.AsType[*cdp.Error](err); !refused || tries == 10 {
			return found, err
		}
		if _, err := j.awaitDocument(); err != nil {
			return nil, err
		}
	}
}

// edition is a document's lines as its script last gave them. It sends only those that differ, since
// DevTools takes a third as long to pass on a large page's text as the script takes to find it.
type edition struct {
	name  string
	lines []string
}

func (e *edition) revise(found gjson.Result) {
	head, tail := e.lines[:found.Get("head").Int()], e.lines[len(e.lines)-int(found.Get("tail").Int()):]
	e.name, e.lines = found.Get("edition").Str, slices.Concat(head, slices.Collect(strings.Lines(found.Get("text").Str)), tail)
}

func (f frame) survey(ctx context.Context, links bool, known *edition) (gjson.Result, error) {
	for depth := 0; ; depth++ {
		found, err := f.call(ctx, "outline", links, known.name)
		if err != nil {
			return found, err
		}
		if known.revise(found); found.Get("unknown").Int() == 0 || depth == mostDepth {
			return found, nil
		}
		if learnt, err := f.enlighten(ctx); err != nil || !learnt {
			return found, err
		}
	}
}

func (j *job) outlineOf(ctx context.Context, in frame, owner *element, links bool, depth int) (*outline, error) {
	known := &j.tab.edition
	if owner != nil {
		known = &edition{}
	}
	found, err := in.survey(ctx, links, known)
	if err != nil {
		return nil, err
	}
	o := &outline{token: found.Get("token").Str, title: found.Get("title").Str, url: found.Get("url").Str, mediaType: found.Get("type").Str}
	if age := found.Get("moving"); age.Type == gjson.Number {
		o.moved = time.Now().Add(-time.Duration(age.Num * float64(time.Millisecond)))
	}
	if owner == nil && j.tab.refs.token != o.token {
		j.tab.refs = references{o.token, map[handle]int{}, map[int]element{}}
	}
	at := func(id string) element {
		number, _ := strconv.Atoi(id[1:])
		return element{handle{o.token, number}, in, owner}
	}
	for _, line := range known.lines {
		parts := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		if len(parts) == 4 && strings.HasPrefix(parts[1], "f") {
			o.lines = append(o.lines, j.enterFrame(ctx, o, at(parts[1]), parts[2], parts[3], links, depth+1)...)
			continue
		}
		for i := 1; i < len(parts); i += 2 {
			parts[i] = "[e" + strconv.Itoa(j.reference(at(parts[i])))
		}
		o.lines = append(o.lines, broken(strings.Join(parts, ""))...)
	}
	return o, context.Cause(ctx)
}

// enterFrame returns a frame's lines, and adds the rest of what it finds to the outline around it.
func (j *job) enterFrame(ctx context.Context, outer *outline, owner element, id, name string, links bool, depth int) []string {
	head := strings.TrimSuffix("frame "+name, ` ""`)
	if depth > mostDepth {
		return []string{head + ": nested too deeply to read"}
	}
	ctx, cancel := context.WithTimeout(ctx, frameTime*time.Duration(mostDepth+1-depth)/mostDepth)
	defer cancel()
	in := j.inner(owner.in, id)
	inner, err := j.outlineOf(ctx, in, &owner, links, depth)
	if err != nil || strings.HasPrefix(inner.url, errorPage) {
		return []string{head + ": not loaded, or not answering"}
	}
	outer.frames = append(append(outer.frames, element{in: in, owner: &owner}), inner.frames...)
	if inner.moved.After(outer.moved) {
		outer.moved = inner.moved
	}
	if inner.url == "about:blank" && len(inner.lines) == 0 {
		return []string{head + ": empty, or not loaded until it is scrolled to"}
	}
	lines := []string{head + ":"}
	for _, line := range inner.lines {
		lines = append(lines, "  "+line)
	}
	return lines
}

// find returns the first element that is shown and matches a selector, in the page or else in its frames.
func (j *job) find(now *outline, selector string) (_ element, found bool, err error) {
	for _, e := range append([]element{{in: j.top()}}, now.frames...) {
		match, err := e.in.call(j.ctx, "find", selector)
		if e.handle = (handle{match.Get("token").Str, int(match.Get("id").Int())}); err != nil || match.IsObject() {
			return e, err == nil, err
		}
	}
	return element{}, false, nil
}

// broken cuts a long line, at spaces where it has any.
func broken(line string) (lines []string) {
	for len(line) > longestLine {
		cut := strings.LastIndexByte(line[:longestLine], ' ') + 1
		if cut < longestLine/2 {
			for cut = longestLine; !utf8.RuneStart(line[cut]); {
				cut--
			}
		}
		lines, line = append(lines, line[:cut]), line[cut:]
	}
	return append(lines, line)
}
