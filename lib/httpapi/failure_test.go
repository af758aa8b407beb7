package httpapi

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestWaitInBody(t *testing.T) {
	const body = `{"error":{"message":"Quota exceeded.","details":[{"violations":[]},{"retryDelay":"13.5s"}]}}`
	for _, c := range []struct {
		body, header string
		want         float64
	}{{body, "", 13.5}, {"[" + body + "]", "", 13.5}, {body, "2", 2}, {`{"error":{}}`, "", 0}} {
		failure := Rejected(&http.Response{
			StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {c.header}}, Body: io.NopCloser(strings.NewReader(c.body)),
		})
		if failure.RetryAfter == nil || *failure.RetryAfter != c.want {
			t.Errorf("%+v gave %+v", c, failure)
		}
	}
}
