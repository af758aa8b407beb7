package gemini

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

func (d *Driver) rejected(response *http.Response) error {
	failure := httpapi.Rejected(response)
	if d.vertex != nil && d.vertex.credentials != nil {
		// llm hides a key and advises on it, but knows nothing of a token that was fetched here.
		_, token, _ := strings.Cut(response.Request.Header.Get("Authorization"), " ")
		if failure.Text = strings.ReplaceAll(failure.Text, token, "[token]"); failure.Kind == wire.KindAuth {
			failure.Text += "; check what the default credentials may use, and that Vertex is enabled in the project"
		}
	}
	if objects(failure, "but model only supports up to", "payload size exceeds") {
		return wire.Failf(wire.KindOverflow, "%s; send less, or choose a model with a larger context", wire.Cause(failure.Text))
	}
	return failure
}

// objects reports whether err is the API's refusal of a request as invalid, in one of these words.
func objects(err error, signs ...string) bool {
	failure, ok := errors.AsType[*wire.Failure](err)
	return ok && failure.Kind == wire.KindOther && strings.HasPrefix(failure.Text, "HTTP 400") &&
		slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(strings.ToLower(failure.Text), sign) })
}

// unfinished describes an answer that ended for a reason which leaves it unusable.
func unfinished(reason, remark string) error {
	why := reason
	if remark != "" {
		why += ": " + strings.Join(strings.Fields(remark), " ")
	}
	switch reason {
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION",
		"IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		return wire.Failf(wire.KindRefused, "the provider's filter stopped the answer (%.300s); reword the prompt", why)
	case "PUP_LIMITED_DISABLED":
		return wire.Failf(wire.KindRefused, "the account is limited under Google's use policy (%.300s); check the account", why)
	case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL":
		return wire.Failf(wire.KindOther, "the model wrote a broken answer (%.300s); ask again", why).Transient()
	default:
		return wire.Failf(wire.KindOther, "the answer was stopped before its end (%.300s); ask again", why)
	}
}
