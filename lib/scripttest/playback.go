package scripttest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"kumi/lib/wire"
)

// playback plays the steps of one reply. Unless a step takes the ending into
// its own hands, the reply ends as a whole OpenAI-style stream does.
type playback struct {
	w      http.ResponseWriter
	r      *http.Request
	work   string
	number int
	// tokens is the size of the request, if it was counted.
	tokens int

	calls     int
	finish    string
	ownEnding bool
}

func (p *playback) play(steps []string) {
	p.w.Header().Set("Content-Type", "text/event-stream")
	repeat := 1
	for _, step := range steps {
		name, value, _ := strings.Cut(step, "=")
		if name == "repeat" {
			repeat, _ = strconv.Atoi(value)
			continue
		}
		for range repeat {
			if p.r.Context().Err() != nil {
				return
			}
			p.step(name, value)
		}
		repeat = 1
	}
	if p.ownEnding {
		return
	}
	if p.calls > 0 {
		p.finish = cmp.Or(p.finish, "tool_calls")
	}
	p.event(fmt.Sprintf(`{"choices":[{"index":0,"delta":{},"finish_reason":%q}]}`, cmp.Or(p.finish, "stop")))
	p.event(fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":7}}`, cmp.Or(p.tokens, 11)))
	p.event("[DONE]")
}

func (p *playback) step(name, value string) {
	switch name {
	case "text":
		p.delta(`"content":%s`, wire.String(unescape(value)))
	case "reasoning":
		p.delta(`"reasoning_content":%s`, wire.String(unescape(value)))
	case "run":
		p.call(fmt.Sprintf(`{"command":%s}`, wire.String(unescape(value))))
	case "call":
		p.call(value)
	case "delta":
		p.delta("%s", value)
	case "data":
		p.event(value)
	case "finish":
		p.finish = value
	case "header":
		header, content, _ := strings.Cut(value, ":")
		p.w.Header().Set(header, content)
	case "status":
		status, _ := strconv.Atoi(value)
		p.w.WriteHeader(status)
		p.ownEnding = true
	case "raw":
		p.write(unescape(value))
	case "line":
		p.write(value + "\n")
	case "file":
		content, _ := os.ReadFile(filepath.Join(p.work, value))
		p.write(string(content))
	case "sleep":
		pause, _ := time.ParseDuration(value)
		time.Sleep(pause)
	case "await":
		path, text, _ := strings.Cut(value, ":")
		if !appears(p.r.Context().Done(), filepath.Join(p.work, path), text) {
			panic(http.ErrAbortHandler)
		}
	case "touch":
		_ = os.WriteFile(filepath.Join(p.work, value), nil, 0o600)
	case "hang":
		<-p.r.Context().Done()
	case "end":
		p.ownEnding = true
	case "drop":
		panic(http.ErrAbortHandler)
	default:
		panic("unknown step " + name)
	}
}

// call sends the arguments in two pieces, as providers do.
func (p *playback) call(arguments string) {
	runes := []rune(arguments)
	p.delta(`"tool_calls":[{"index":%d,"id":"call_%d_%d","type":"function","function":{"name":"shell","arguments":%s}}]`,
		p.calls, p.number, p.calls+1, wire.String(string(runes[:len(runes)/2])))
	p.delta(`"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`, p.calls, wire.String(string(runes[len(runes)/2:])))
	p.calls++
}

func (p *playback) delta(format string, args ...any) {
	p.event(`{"choices":[{"index":0,"delta":{` + fmt.Sprintf(format, args...) + `}}]}`)
}

func (p *playback) event(data string) { p.write("data: " + data + "\n\n") }

func (p *playback) write(text string) {
	_, _ = io.WriteString(p.w, text)
	p.w.(http.Flusher).Flush()
}

// unescape reads Go's escapes, such as \n and \xe2.
func unescape(text string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	if err != nil {
		panic(fmt.Sprintf("bad escape in %q", text))
	}
	return plain
}
