package cases

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"

	"kumi/lib/desktop"
	"kumi/lib/process"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

var webClient = rig.Kumi("web", "--no-browser", "--port=0")

var webStart = measure.Case{
	Name: "web-start", Title: "from the launch of web to its first page", Rounds: 30,
	Entrants: []measure.Entrant{{Name: "web", Client: webClient, Job: func(ctx context.Context, r *rig.Rig, _ rig.Client) (rig.Sample, error) {
		started := time.Now()
		web, err := launchWeb(ctx, r)
		if err != nil {
			return rig.Sample{}, err
		}
		defer web.stop()
		response, err := (&http.Client{Transport: &http.Transport{}}).Get(web.origin + "/index.html?token=" + web.token)
		if err != nil {
			return rig.Sample{}, err
		}
		if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
			return rig.Sample{}, fmt.Errorf("it answered %s", response.Status)
		}
		return rig.Sample{Time: rig.InMilliseconds(time.Since(started)), Peak: memoryOf(web.pid, "status", "VmHWM:")}, nil
	}}},
	Targets: []measure.Target{measure.Time("web").Under(50), measure.Memory("web").Under(40)},
}

var (
	webOpen     = webOpenCase("web-open", "a conversation of 2,000 messages, until Chromium has drawn its end", 2000)
	webOpenLong = webOpenCase("web-open-long", "the same with 20,000 messages", 20_000)
)

const lastWords = "The very end."

// drawnEnd gives the time of the first frame after the last message has come.
const drawnEnd = `new Promise(resolve => {
	const look = () => document.querySelector(".item:last-child")?.textContent.includes("` + lastWords + `")
		? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
	requestAnimationFrame(look);
})`

func webOpenCase(name, title string, messages int) measure.Case {
	var page webPage
	c := measure.Case{
		Name: name, Title: title, Rounds: 15,
		Setup: func(ctx context.Context, r *rig.Rig) error { return page.open(ctx, r, messages) },
		Entrants: []measure.Entrant{{Name: "by a click", Client: webClient, Job: func(context.Context, *rig.Rig, rig.Client) (rig.Sample, error) {
			return page.sample(`(async () => { location.hash = "#/"; await new Promise(resolve => setTimeout(resolve, 300));
				const began = performance.now(); document.querySelector("nav a").click(); return await ` + drawnEnd + ` - began })()`)
		}}, {Name: "by its address", Client: webClient, Job: func(context.Context, *rig.Rig, rig.Client) (rig.Sample, error) {
			if err := chromedp.Do(page.tab, chromedp.Navigate("about:blank"), chromedp.Sleep(300*time.Millisecond), chromedp.Navigate(page.address)); err != nil {
				return rig.Sample{}, err
			}
			return page.sample(drawnEnd)
		}}},
	}
	if messages == 2000 {
		c.Targets = []measure.Target{
			measure.Time("by a click").Under(300).Named("by a click"), measure.Time("by its address").Under(300).Named("by its address"),
		}
	}
	return c
}

// longestPause sends a message, and gives the longest time in which the answer did not grow on the screen.
const longestPause = `new Promise(resolve => {
	Object.assign(document.querySelector("#message"), {value: "go on"}).dispatchEvent(new Event("input"));
	document.querySelector(".composer").requestSubmit();
	let size = 0, grew = 0, longest = 0;
	const look = now => {
		const draft = document.querySelector(".item[aria-busy]");
		if (!draft && size > 0) return resolve(document.querySelector(".item:last-child").textContent.includes("` + lastWords + `") ? longest : -1);
		if (draft && draft.textContent.length !== size) [longest, grew, size] = [Math.max(longest, grew && now - grew), now, draft.textContent.length];
		requestAnimationFrame(look);
	};
	requestAnimationFrame(look);
})`

var webStream = func() measure.Case {
	var page webPage
	return measure.Case{
		Name: "web-stream", Title: "the longest pause on the screen, in 20 KB of Markdown at 500 pieces a second after 2,000 messages", Rounds: 5,
		Setup: func(ctx context.Context, r *rig.Rig) error { return page.open(ctx, r, 2000) },
		Entrants: []measure.Entrant{{Name: "web", Client: webClient, Job: func(_ context.Context, r *rig.Rig, _ rig.Client) (rig.Sample, error) {
			var pieces []string
			for text, writer := "", prose.New(); len(pieces) < 2000; pieces, text = append(pieces, text[:10]), text[10:] {
				if len(text) < 10 {
					text += markdownAnswer(writer)
				}
			}
			r.Provider.Play(provider.NewAnswer(append(pieces, "\n```\n\n"+lastWords)).Pausing(func(int) { time.Sleep(2 * time.Millisecond) }))
			return page.sample(longestPause)
		}}},
		Targets: []measure.Target{measure.Time("web").Under(100)},
	}
}()

func markdownAnswer(writer prose.Writer) string {
	return fmt.Sprintf("%s\n\n- **%s**\n- %s\n\n```go\nfunc size(path string) int {\n\treturn len(path) // in bytes\n}\n```\n\n", writer.Text(500), strings.TrimSpace(writer.Text(30)), writer.Text(80))
}

type runningWeb struct {
	pid           int
	origin, token string
	stop          func()
}

func launchWeb(ctx context.Context, r *rig.Rig) (web runningWeb, _ error) {
	cmd, err := r.Command(ctx, webClient)
	if err != nil {
		return web, err
	}
	stdout, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return web, err
	}
	web = runningWeb{pid: cmd.Process.Pid, stop: func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() }}
	printed, _ := bufio.NewReader(stdout).ReadString('\n')
	address, err := url.Parse(strings.TrimSpace(printed))
	if err != nil || address.Host == "" {
		web.stop()
		return web, fmt.Errorf("it printed %q, and no address", printed)
	}
	web.origin, web.token = "http://"+address.Host, address.Query().Get("token")
	return web, nil
}

// webPage is a tab on a long conversation.
type webPage struct {
	runningWeb
	tab     context.Context
	address string
}

func (p *webPage) open(ctx context.Context, r *rig.Rig, messages int) error {
	writer, texts := prose.New(), make([]string, messages+1)
	for i := range texts {
		if texts[i] = writer.Text(messageSize); i%2 == 0 {
			texts[i] = markdownAnswer(writer)
		}
	}
	texts[messages] += lastWords
	if err := cmp.Or(writeConversation(r, 0, texts), p.launch(ctx, r)); err != nil {
		return err
	}
	p.address = p.origin + "/#/s/" + path.Base(conversationDir(0))
	if err := chromedp.Do(p.tab, chromedp.Click(chromedp.CSS("nav a"))); err != nil {
		return err
	}
	_, err := p.sample(drawnEnd)
	return err
}

func findBrowser() (string, error) {
	program, err := desktop.Chromium("")
	if err != nil {
		return "", fmt.Errorf("%w: there is no browser", errors.ErrUnsupported)
	}
	return program, nil
}

// launch starts web and a browser, which last as long as the rig.
func (p *webPage) launch(ctx context.Context, r *rig.Rig) error {
	program, err := findBrowser()
	if err != nil {
		return err
	}
	if p.runningWeb, err = launchWeb(ctx, r); err != nil {
		return err
	}
	allocator, closeBrowser := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1360, 860))...)
	tab, closeTab := chromedp.NewContext(allocator)
	r.AtClose(func() { closeTab(); closeBrowser(); p.stop() })
	p.tab = tab
	return chromedp.Do(tab, chromedp.Navigate(p.origin+"/?token="+p.token))
}

// sample takes the time from a script, and the memory of web and its children, with shared pages counted once.
func (p *webPage) sample(script string) (sample rig.Sample, err error) {
	ctx, cancel := context.WithTimeout(p.tab, time.Minute)
	defer cancel()
	if sample.Time, err = chromedp.Run(ctx, chromedp.Evaluate[float64](script, chromedp.EvalAwaitPromise)); err == nil && sample.Time <= 0 {
		err = errors.New("the page does not show the whole answer")
	}
	for _, each := range process.List() {
		if each.PID == p.pid || each.Parent == p.pid {
			sample.Peak += memoryOf(each.PID, "smaps_rollup", "\nPss:")
		}
	}
	return sample, err
}

func memoryOf(pid int, file, field string) (size int64) {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, after, _ := bytes.Cut(content, []byte(field))
	_, _ = fmt.Sscan(string(after), &size)
	return size << 10
}
