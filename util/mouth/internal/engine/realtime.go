package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"kumi/lib/httpapi"
	"kumi/lib/media"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/prompts"
)

// realtime is OpenAI's Realtime API, which takes the place of its speech API. Its models converse, so what they say is checked.
type realtime struct{}

func (realtime) abilities(string) Abilities {
	return Abilities{Limit: 4096, Jobs: 4, slowest: 0.25, fastest: 1.5, anyStyle: true, noLanguage: true}
}

func (realtime) voices(_ context.Context, service *media.Service) ([]Voice, string, error) {
	return openAIVoices(service, "alloy ash ballad cedar coral echo marin sage shimmer verse")
}

func (realtime) speak(ctx context.Context, service *media.Service, text string, options Options) ([]byte, error) {
	output := object{"format": object{"type": "audio/pcm", "rate": usualRate}, "voice": openAIVoice(cmp.Or(options.Voice, "marin"))}
	if options.Speed != 0 {
		output["speed"] = options.Speed
	}
	samples, said, failure := converseWithinRate(ctx, service,
		object{"type": "realtime", "output_modalities": []string{"audio"}, "audio": object{"output": output}},
		object{"conversation": "none", "input": []object{}, "instructions": prompts.ReadAloud(options.Style, text)})
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case failure != nil:
		worded := wire.AsFailure(failure)
		return nil, service.Failf(worded.Kind, "%s", worded.Text)
	case len(samples) == 0:
		return nil, noAudio(service, said)
	case !isReading(text, said):
		return nil, service.Failf(wire.KindOther, "the model did not read the text, but said %.200q; try again, or choose another", said)
	}
	return fromSamples(samples, usualRate), nil
}

// converseWithinRate asks again only if the service has turned the request away for its rate, which costs nothing.
func converseWithinRate(ctx context.Context, service *media.Service, session, response object) (samples []byte, said string, err error) {
	for try := 0; ; try++ {
		if samples, said, err = converse(ctx, service, session, response); err == nil || len(samples) > 0 || try >= service.Settings.Retries {
			return samples, said, err
		}
		failure := wire.AsFailure(err)
		if failure.Kind != wire.KindRate || failure.RetryAfter == nil {
			return nil, "", err
		}
		if wait := cmp.Or(tool.Seconds(*failure.RetryAfter), time.Second<<try); wait > time.Minute || media.Pause(ctx, wait) != nil {
			return nil, "", err
		}
	}
}

// converse asks for one response, and only once the session has been accepted: else a wrong voice would be paid for in the usual one.
func converse(ctx context.Context, service *media.Service, session, response object) (samples []byte, said string, err error) {
	ctx, stall := service.Watch(ctx)
	defer stall.Stop()
	address, header, client := service.Endpoint("/realtime", url.Values{"model": {service.Model}})
	socket, reply, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: client, HTTPHeader: header}) //nolint:bodyclose // Dial has closed it
	if err != nil && reply != nil && reply.StatusCode >= http.StatusMultipleChoices {
		return nil, "", httpapi.Rejected(reply)
	} else if err != nil {
		return nil, "", httpapi.Unreachable(ctx, err)
	}
	defer socket.CloseNow() //nolint:errcheck // all that is wanted has been read
	socket.SetReadLimit(wire.MaxEvent)
	send := func(event object) error {
		encoded, err := wire.Encode(event)
		return cmp.Or(err, socket.Write(ctx, websocket.MessageText, encoded))
	}
	for err = send(object{"type": "session.update", "session": session}); err == nil; {
		var message []byte
		_, message, err = socket.Read(ctx)
		_, _ = stall.Write(message)
		switch event := gjson.ParseBytes(message); event.Get("type").Str {
		case "session.updated":
			err = send(object{"type": "response.create", "response": response})
		case "response.output_audio.delta":
			samples, err = base64.StdEncoding.AppendDecode(samples, []byte(event.Get("delta").Str))
		case "response.output_audio_transcript.delta":
			said += event.Get("delta").Str
		case "response.done":
			return samples, said, unfinished(event.Get("response"))
		case "error":
			return samples, "", httpapi.Reported(0, event.Raw)
		}
	}
	return nil, "", httpapi.Broken(ctx, err)
}

func unfinished(response gjson.Result) error {
	switch status, details := response.Get("status").Str, response.Get("status_details"); {
	case status == "completed":
		return nil
	case details.Get("error").IsObject():
		return httpapi.Reported(0, details.Raw)
	case details.Get("reason").Str == "max_output_tokens":
		return wire.Failf(wire.KindLength, "the speech was cut off (max_output_tokens); lower --max-chunk")
	default:
		return wire.Failf(wire.KindRefused, "the speech was stopped (%s); try again, or reword the text", described(status, details.Get("reason").Str))
	}
}
