package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/media"
	"kumi/lib/wav"
	"kumi/lib/wire"
)

// usualRate is asked of every service that has a choice, and is Gemini's.
const usualRate = 24000

func mimeOf(audio []byte) string {
	if wav.Is(audio) {
		return wav.MIME
	}
	return http.DetectContentType(audio)
}

// fromSamples puts a header before mono samples that have none.
func fromSamples(audio []byte, rate int) []byte {
	if wav.Is(audio) {
		return audio
	}
	return wav.Sound{Format: wav.Format{Rate: rate, Channels: 1}, Samples: audio}.File()
}

// fromTyped is fromSamples if the media type says that the audio is bare samples.
func fromTyped(audio []byte, mediaType string) []byte {
	name, parameters, _ := mime.ParseMediaType(mediaType)
	if name != "audio/l16" && name != "audio/pcm" {
		return audio
	}
	rate, err := strconv.Atoi(parameters["rate"])
	if err != nil {
		rate = usualRate
	}
	return fromSamples(audio, rate)
}

// askForAudio sends a request whose answer is audio, and sees through an error that came with status 200.
func askForAudio(ctx context.Context, service *media.Service, request media.Request) (audio []byte, mediaType string, err error) {
	reply, err := service.Send(ctx, request)
	if err != nil {
		return nil, "", err
	}
	mediaType = reply.Header.Get("Content-Type")
	saysText := strings.HasPrefix(mediaType, "text/") || strings.Contains(mediaType, "json")
	isText := saysText && utf8.Valid(reply.Data) || bytes.HasPrefix(reply.Data, []byte("{")) && gjson.ValidBytes(reply.Data)
	switch {
	case len(reply.Data) == 0:
		return nil, "", noAudio(service, "")
	case isText && !wav.Is(reply.Data):
		failure := httpapi.Reported(http.StatusOK, string(reply.Data))
		return nil, "", service.Failf(failure.Kind, "no audio came: %s", failure.Text)
	}
	return reply.Data, mediaType, nil
}

func noAudio(service *media.Service, instead string) error {
	if instead != "" {
		instead = fmt.Sprintf(", but the words %.300q", instead)
	}
	return service.Failf(wire.KindOther, "no audio came%s; check that %s is a model for speech", instead, service.Model)
}

// Decode returns the samples of what Work has made. Some servers send MP3 whatever they were asked for, and that takes ffmpeg.
func Decode(ctx context.Context, audio []byte) (wav.Sound, error) {
	sound, err := wav.Parse(audio)
	if !errors.Is(err, wav.ErrForeign) {
		return sound, err
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return sound, exit.Errorf(exit.Missing, "the service has sent %s, not 16-bit WAV; install ffmpeg, which can read it", mimeOf(audio))
	}
	decoder := exec.CommandContext(ctx, "ffmpeg", "-v", "error", "-protocol_whitelist", "pipe", "-i", "pipe:0", "-vn", "-c:a", "pcm_s16le", "-f", "wav", "pipe:1")
	decoder.Stdin = bytes.NewReader(audio)
	if audio, err = output(ctx, decoder); err != nil {
		return sound, fmt.Errorf("what the service has sent is no audio: %w", err)
	}
	return wav.Parse(audio)
}

// output runs a program. If that fails, its last words are the error.
func output(ctx context.Context, program *exec.Cmd) ([]byte, error) {
	program.WaitDelay = time.Second
	printed, err := program.Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		said := strings.TrimSpace(string(failed.Stderr))
		return nil, fmt.Errorf("%s: %.300s (%v)", program.Args[0], said[strings.LastIndexByte(said, '\n')+1:], failed.ProcessState)
	}
	return printed, err
}
