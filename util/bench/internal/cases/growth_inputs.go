package cases

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"html"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"kumi/lib/wire"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

// items gives a line of seeded prose for each item, which starts with its mark.
func (s *scene) items(size int) []string {
	writer, texts := prose.New(), make([]string, s.n)
	for i := range texts {
		texts[i] = mark(i) + " " + strings.Join(strings.Fields(strings.ReplaceAll(writer.Text(size), "<stdin>", "stdin")), " ")
	}
	return texts
}

// joined fills in a form for each item: $MARK, $NEXT for another's, and the text as $TEXT, $JSON or $HTML.
func (s *scene) joined(form, between string) string { return strings.Join(s.filled(form), between) }

func (s *scene) filled(form string) []string {
	texts := s.items(messageSize)
	for i, text := range texts {
		texts[i] = os.Expand(form, func(name string) string {
			switch name {
			case "MARK":
				return mark(i)
			case "NEXT":
				return mark((i + 1) % s.n)
			case "TEXT":
				return text
			case "JSON":
				return string(wire.String(text))
			case "HTML":
				return html.EscapeString(text)
			}
			return s.vars[name]
		})
	}
	return texts
}

// list makes one file of the items, between a head and a tail.
func list(file, head, form, between, tail string) maker {
	return func(_ context.Context, s *scene) error { return s.put(file, head+s.joined(form, between)+tail) }
}

// files makes a file for each item. Both its name, from the workspace, and its content are forms.
func files(name, form string) maker {
	return func(_ context.Context, s *scene) (err error) {
		contents := s.filled(form)
		for i, file := range s.filled(name) {
			err = cmp.Or(err, s.put(file, contents[i]))
		}
		return err
	}
}

func running(script string) maker {
	return func(ctx context.Context, s *scene) error {
		_, err := s.shell(ctx, script)
		return err
	}
}

func stopping(script string) maker {
	return func(ctx context.Context, s *scene) error {
		stopAtClose(ctx, s.Rig, s.script(script))
		return nil
	}
}

// served has the provider answer at a path with a file of the workspace.
func served(urlPath, mediaType, file string) maker {
	return func(_ context.Context, s *scene) error {
		content, err := os.ReadFile(s.Path(path.Join(rig.Workspace, file)))
		s.serve(urlPath, mediaType, string(content))
		return err
	}
}

func answering(urlPath, mediaType, body string) maker {
	return func(_ context.Context, s *scene) error {
		s.serve(urlPath, mediaType, body)
		return nil
	}
}

func replying(file string) maker {
	return func(_ context.Context, s *scene) error {
		reply, err := os.ReadFile(s.Path(path.Join(rig.Workspace, file)))
		s.model = provider.NewAnswer(strings.SplitAfter(string(reply), " ")).AtOnce
		return err
	}
}

func commanding(command string) maker {
	return func(_ context.Context, s *scene) error {
		s.model = func() provider.Script { return kumiDialect.Task([]string{command}, lastWords) }
		return nil
	}
}

func withBrowser(context.Context, *scene) error {
	_, err := findBrowser()
	return err
}

func withFFmpeg(context.Context, *scene) error {
	if _, err := exec.LookPath("/usr/bin/ffmpeg"); err != nil {
		return fmt.Errorf("%w without ffmpeg", errors.ErrUnsupported)
	}
	return nil
}

// manySteps keeps the context small, or the requests themselves would grow with the square of the steps.
func manySteps(_ context.Context, s *scene) error {
	s.model = func() provider.Script {
		return kumiDialect.LongTask(longCommand, s.n, smallWindow, prose.New().Text(2000), lastWords)
	}
	return s.Write(settingsFile, strings.Replace(s.expand(growthSettings), "mock/m", "small/m", 1))
}

// longConversation is called long, and is an agent's.
func longConversation(ctx context.Context, s *scene) error {
	if err := writeConversation(s.Rig, 0, append([]string{"Be brief."}, s.items(messageSize)...)); err != nil {
		return err
	}
	s.vars["KUMI_CHAT"] = "long"
	return running(`mv "$DATA"/conversations/* "$DATA/conversations/long"; chat meta set workspace "$WORK"`)(ctx, s)
}

// manyTurns makes an agent's session called turns.
func manyTurns(ctx context.Context, s *scene) error {
	_, _, err := rpc("agent", append([]string{`open "conversation":"turns","create":true`}, s.filled(`prompt "text":"$MARK"`)...)...).run(ctx, s)
	return err
}

func manyConversations(_ context.Context, s *scene) (err error) {
	for i, text := range s.items(messageSize) {
		err = cmp.Or(err, writeConversation(s.Rig, i, []string{"Be brief.", text, lastWords}), s.Write(conversationDir(i)+"/.meta/values/workspace", s.vars["WORK"]))
	}
	return err
}

// photograph has s.n thousand pixels, and is also what the service for images sends.
func photograph(_ context.Context, s *scene) error {
	width := int(math.Sqrt(float64(s.n)*1000*4/3)) / 4 * 4
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, grainySky(width, width*3/4), &jpeg.Options{Quality: 85})
	data := base64.StdEncoding.EncodeToString(encoded.Bytes())
	s.vars["WIDTH"], s.vars["HALF"] = strconv.Itoa(width), strconv.Itoa(width/2)
	s.serve("/v1/images/generations", "application/json", `{"data":[{"b64_json":"`+data+`"}]}`)
	s.services["/v1/images/edits"] = s.services["/v1/images/generations"]
	return cmp.Or(err, s.put("photo.jpg", encoded.String()), s.put("photo.base64", data))
}

const sampleRate = 16_000

// noise is a WAV file of 16 bits and one channel.
func noise(seconds int) string {
	samples := make([]byte, 2*sampleRate*seconds)
	_, _ = rand.NewChaCha8([32]byte{}).Read(samples)
	header, _ := binary.Append([]byte("WAVEfmt "), binary.LittleEndian, []uint32{16, 1<<16 | 1, sampleRate, 2 * sampleRate, 16<<16 | 2})
	chunk := func(name string, content []byte) []byte {
		return append(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(content))), content...)
	}
	return string(chunk("RIFF", append(header, chunk("data", samples)...)))
}

func speechService(ctx context.Context, s *scene) error {
	return answering("/v1/audio/speech", "audio/wav", noise(10))(ctx, s)
}

func recording(_ context.Context, s *scene) error {
	s.serve("/v1/audio/transcriptions", "application/json", `{"text":"`+lastWords+`"}`)
	return cmp.Or(s.put("talk.wav", noise(s.n)), s.put("talk.base64", base64.StdEncoding.EncodeToString([]byte(noise(s.n)))))
}

// mediaServices send s.n KB of silent MP3 frames, or of an MP4 with no picture.
func mediaServices(_ context.Context, s *scene) error {
	box := func(name string, content []byte) []byte {
		return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(8+len(content))), []byte(name), content)
	}
	sound := strings.Repeat("\xff\xfb\x90\x64"+string(make([]byte, 413)), s.n*1000/417+1)
	video := string(slices.Concat(box("ftyp", []byte("isom\x00\x00\x02\x00isommp41")), box("moov", box("mvhd", make([]byte, 100))), box("mdat", make([]byte, s.n*1000))))
	s.serve("/v1/music", "audio/mpeg", sound)
	s.serve("/v1/sound-generation", "audio/mpeg", sound)
	s.serve("/v1/video_generation", "application/json", `{"task_id":"1"}`)
	s.serve("/v1/query/video_generation", "application/json", `{"status":"Success","file_id":"1"}`)
	s.serve("/v1/files/retrieve", "application/json", s.expand(`{"file":{"download_url":"$URL/video"}}`))
	s.serve("/video", "video/mp4", video)
	var still bytes.Buffer
	return cmp.Or(jpeg.Encode(&still, grainySky(800, 600), nil), s.put("still.jpg", still.String()), s.put("sound", sound), s.put("video", video))
}

// mcpServer is called s, and has s.n of everything.
func mcpServer(ctx context.Context, s *scene) (err error) {
	text := wire.String(s.joined("$TEXT", "\n"))
	for method, result := range map[string]string{
		"initialize":               fmt.Sprintf(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"resources":{},"prompts":{}},"serverInfo":{"name":"canned","version":"1"},"instructions":%s}`, text),
		"ping":                     "{}",
		"tools/list":               `{"tools":[` + s.joined(`{"name":"$MARK","description":$JSON,"inputSchema":{"type":"object","properties":{"query":{"type":"string"}}}}`, ",") + "]}",
		"tools/call":               `{"content":[` + s.joined(`{"type":"text","text":$JSON}`, ",") + "]}",
		"resources/list":           `{"resources":[` + s.joined(`{"uri":"note:$MARK","name":"$MARK","description":$JSON}`, ",") + "]}",
		"resources/templates/list": `{"resourceTemplates":[` + s.joined(`{"uriTemplate":"note:$MARK/{part}","name":"$MARK"}`, ",") + "]}",
		"resources/read":           fmt.Sprintf(`{"contents":[{"uri":"note:all","text":%s}]}`, text),
		"prompts/list":             `{"prompts":[` + s.joined(`{"name":"$MARK","description":$JSON}`, ",") + "]}",
		"prompts/get":              `{"messages":[` + s.joined(`{"role":"user","content":{"type":"text","text":$JSON}}`, ",") + "]}",
	} {
		err = cmp.Or(err, s.Write("canned/"+method, result))
	}
	return cmp.Or(err, defineServer(ctx, s.Rig, rig.Canned.With(s.Path("canned"))))
}
