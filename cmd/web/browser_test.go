package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/desktop"
	"kumi/lib/scripttest"
)

// eyes finds things on the page as a user would.
//
//go:embed eyes_test.js
var eyes string

const patience = 20 * time.Second

// browserCommands returns these. Each waits until it can be done. A script fails if a page throws, or breaks its own policy.
//
//	visit [URL]             opens $URL, or another, in a new tab
//	tab N | reload | close  goes to the Nth tab, reloads it, or closes it
//	screen phone|desktop light|dark
//	click NAME [SELECTOR]   clicks the last control with that name, within the selector
//	fill NAME TEXT          replaces what is in the field with that name
//	type TEXT, press KEY…   use the keyboard; a key may be Ctrl-k or Shift-Tab
//	reach NAME              presses Tab until the control with that name has the focus
//	drop FILE, paste FILE   give the page a file; a pasted one is a PNG
//	see [SELECTOR] TEXT     waits until the text shows; with !, until it does not
//	holds EXPRESSION        waits until it is true; $ and $$ find elements, and times(TEXT) counts it in the conversation
//	shot NAME               checks that nothing sticks out, and saves a picture if KUMI_TEST_SHOTS names a folder
func browserCommands(t *testing.T) scripttest.Commands {
	launch := sync.OnceValues(func() (context.Context, error) {
		program, err := desktop.Chromium("")
		if err != nil {
			return nil, err
		}
		allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(program), chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
			chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"))...)
		ctx, closeBrowser := chromedp.NewContext(allocator)
		t.Cleanup(func() { closeBrowser(); stop() })
		return ctx, chromedp.Do(ctx)
	})
	commands := scripttest.Commands{"visit": func(ts *testscript.TestScript, _ bool, args []string) {
		chromium, err := launch()
		ts.Check(err)
		sceneOf(ts).open(chromium, ts, append(args, ts.Getenv("URL"))[0])
	}}
	for name, run := range map[string]func(tab, bool, []string){
		"tab":    func(t tab, _ bool, args []string) { sceneOf(t.ts).current = sceneOf(t.ts).all[args[0][0]-'1'] },
		"reload": func(t tab, _ bool, _ []string) { t.do(chromedp.Reload()) },
		"close":  func(t tab, _ bool, _ []string) { t.do(chromedp.Navigate("about:blank")) },
		"screen": func(t tab, _ bool, args []string) { t.screen(args[0], args[1]) },
		"click":  func(t tab, _ bool, args []string) { t.click(args) },
		"type":   func(t tab, _ bool, args []string) { t.insert(args[0]) },
		"press":  func(t tab, _ bool, args []string) { t.press(args...) },
		"reach":  func(t tab, _ bool, args []string) { t.reach(args[0]) },
		"drop":   func(t tab, _ bool, args []string) { t.drop(t.ts.MkAbs(args[0])) },
		"paste":  func(t tab, _ bool, args []string) { t.paste([]byte(t.ts.ReadFile(args[0]))) },
		"shot":   func(t tab, _ bool, args []string) { t.shot(args[0]) },
		"holds":  func(t tab, _ bool, args []string) { t.until(strings.Join(args, " ")) },
		"see": func(t tab, negated bool, args []string) {
			t.until(fmt.Sprintf("%s === %t", call("shows", args...), !negated))
		},
		"fill": func(t tab, _ bool, args []string) {
			t.until(call("selectField", args[0]))
			t.press("Backspace")
			t.insert(args[1])
		},
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			s := sceneOf(ts)
			run(s.current, negated, args)
			if fault, found := s.faults.Load("first"); found {
				ts.Fatalf("the page says: %s", fault)
			}
		}
	}
	return commands
}

// tabs share their cookies, and no other script's.
type tabs struct {
	all     []tab
	current tab
	faults  sync.Map
}

type tab struct {
	ts  *testscript.TestScript
	ctx context.Context
}

func (s *tabs) open(chromium context.Context, ts *testscript.TestScript, address string) {
	option := chromedp.WithNewBrowserContext()
	if len(s.all) > 0 {
		option = chromedp.WithExistingBrowserContext(chromedp.FromContext(s.all[0].ctx).BrowserContextID)
	}
	ctx, closeTab := chromedp.NewContext(chromium, option)
	ts.Defer(closeTab)
	t := tab{ts, ctx}
	s.all, s.current = append(s.all, t), t
	t.do()
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security" && !strings.Contains(message.URL, "/api/files/")) {
				s.faults.LoadOrStore("first", message.String())
			}
		}
	}()
	t.check(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	t.check(chromedp.CallBrowser(t.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted, BrowserContextID: chromedp.FromContext(t.ctx).BrowserContextID,
	}))
	t.screen("desktop", "light")
	t.do(chromedp.Navigate(address))
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) { t.ts.Check(chromedp.Do(t.ctx, steps...)) }

func (t tab) check(_ any, err error) { t.ts.Check(err) }

func call(function string, args ...string) string {
	encoded, _ := json.Marshal(args)
	return fmt.Sprintf("%s(...%s)", function, encoded)
}

func (t tab) evaluate(expression string) (any, error) {
	return chromedp.Run(t.ctx, chromedp.Evaluate[any](fmt.Sprintf("(async () => {%s\nreturn (%s) ?? false})()", eyes, expression), chromedp.EvalAwaitPromise,
		func(p *runtime.EvaluateParams) { p.UserGesture = new(true) }))
}

func (t tab) until(expression string) any {
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		value, err := t.evaluate(expression)
		if err == nil && value != false {
			return value
		}
		if time.Now().After(deadline) {
			text, _ := t.evaluate("document.body.innerText.slice(-3000)")
			t.save("failed-" + t.ts.Name())
			t.ts.Fatalf("gave up on %s (%v); the page shows:\n%s\nweb.log:\n%s", expression, err, text, t.ts.ReadFile("web.log"))
		}
	}
}

func (t tab) screen(size, theme string) {
	if size == "phone" {
		t.do(chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile, chromedp.EmulateTouch, chromedp.EmulateScale(1.5)))
	} else {
		t.do(chromedp.EmulateViewport(1360, 860))
	}
	t.check(chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: theme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}}))
}

// click moves the mouse there first, as some controls show only then.
func (t tab) click(args []string) {
	for range 50 {
		at := t.until(call("pointOf", args...)).([]any)
		x, y := at[0].(float64), at[1].(float64)
		t.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
		if ready, _ := t.evaluate(fmt.Sprintf("aimAt(%s, %f, %f)", call("control", args...), x, y)); ready == true {
			t.do(chromedp.MouseClickXY(x, y))
			if missed, _ := t.evaluate("hasMissed()"); missed != true {
				return
			}
		}
	}
	t.save("failed-" + t.ts.Name())
	t.ts.Fatalf("%q is covered", args)
}

func (t tab) insert(text string) {
	t.check(chromedp.Call(t.ctx, input.InsertText, input.InsertTextParams{Text: strings.ReplaceAll(text, `\n`, "\n")}))
}

func (t tab) press(keys ...string) {
	named := map[string]string{"Tab": kb.Tab, "Escape": kb.Escape, "Down": kb.ArrowDown, "Up": kb.ArrowUp, "Backspace": kb.Backspace, "Space": " "}
	for _, key := range keys {
		var held []chromedp.Modifier
		for _, modifier := range []struct {
			prefix string
			bit    chromedp.Modifier
		}{{"Ctrl-", chromedp.ModifierCtrl}, {"Shift-", chromedp.ModifierShift}} {
			if rest, found := strings.CutPrefix(key, modifier.prefix); found {
				key, held = rest, append(held, modifier.bit)
			}
		}
		if key == "Enter" { // KeyEvent would type a newline even if the page has taken the key
			enter := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: key, Text: "\r", WindowsVirtualKeyCode: '\r'}
			for _, bit := range held {
				enter.Modifiers |= int64(bit)
			}
			t.check(chromedp.Call(t.ctx, input.DispatchKeyEvent, enter))
			continue
		}
		if named[key] != "" {
			key = named[key]
		}
		t.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(held...)))
	}
}

func (t tab) reach(name string) {
	t.until(call("control", name) + " !== undefined")
	for range 80 {
		if there, _ := t.evaluate(call("isNamed.bind(null, document.activeElement)", name)); there == true {
			return
		}
		t.press("Tab")
	}
	t.ts.Fatalf("Tab does not reach %q", name)
}

func (t tab) drop(path string) {
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		t.check(chromedp.Call(t.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: kind, X: 700, Y: 300, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1},
		}))
	}
}

func (t tab) paste(png []byte) {
	encoded, _ := json.Marshal(png)
	t.until(fmt.Sprintf("await copyPicture(%s)", encoded))
	t.check(chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "v", Commands: []string{"paste"}}))
}

func (t tab) shot(name string) {
	t.until("await settled()")
	if faults, _ := t.evaluate("layoutFaults()"); faults != "" {
		t.ts.Fatalf("%s: %v", name, faults)
	}
	t.save(name)
}

func (t tab) save(name string) {
	if folder := os.Getenv("KUMI_TEST_SHOTS"); folder != "" {
		picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
		t.ts.Check(err)
		t.ts.Check(os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}
