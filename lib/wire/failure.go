package wire

import (
	"errors"
	"fmt"
	"strings"

	"kumi/lib/exit"
)

// Kind sorts failures for programs that react to them.
type Kind string

// The kinds of failure.
const (
	KindConfig    Kind = "config"
	KindAuth      Kind = "auth"
	KindRate      Kind = "rate"
	KindOverflow  Kind = "overflow"
	KindLength    Kind = "length"
	KindRefused   Kind = "refused"
	KindCut       Kind = "cut"
	KindNetwork   Kind = "network"
	KindCancelled Kind = "cancelled"
	KindOther     Kind = "other"
	// KindBusy is for a conversation that another program has, and KindLimit for a turn that has reached one.
	KindBusy  Kind = "busy"
	KindLimit Kind = "limit"
)

// Failure is the body of an error event, and the same failure as a Go error.
type Failure struct {
	Text string `json:"error"`
	Kind Kind   `json:"kind"`
	Code int    `json:"code"`
	// Message is the part of an answer that had arrived.
	Message *Message `json:"message,omitzero"`
	// RetryAfter is set if the same request may succeed later: the seconds that
	// the provider asked to wait, or 0 if it named none.
	RetryAfter *float64 `json:"retry_after,omitzero"`

	cause error
}

// Failf returns a failure with the exit status that goes with its kind.
func Failf(kind Kind, format string, args ...any) *Failure {
	return &Failure{Text: fmt.Sprintf(format, args...), Kind: kind, Code: kind.status()}
}

// Transient marks the failure as worth another try.
func (f *Failure) Transient() *Failure {
	f.RetryAfter = new(0.0)
	return f
}

func (f *Failure) Error() string { return f.Text }
func (f *Failure) Unwrap() error { return f.cause }

// ExitStatus implements exit.Coder. It is never 0, whatever a driver sent.
func (f *Failure) ExitStatus() int {
	if f.Code <= 0 || f.Code > 255 {
		return f.Kind.status()
	}
	return f.Code
}

func (k Kind) status() int {
	switch k {
	case KindConfig, KindAuth:
		return exit.Config
	case KindCancelled:
		return exit.Interrupted
	default:
		return exit.Failed
	}
}

// AsFailure returns any error as a new Failure.
func AsFailure(err error) *Failure {
	failure := Failure{Kind: KindOther}
	code := exit.Status(err)
	if wrapped, ok := errors.AsType[*Failure](err); ok {
		failure = *wrapped
	} else if code == exit.Config {
		failure.Kind = KindConfig
	} else if code > 128 {
		failure.Kind = KindCancelled
	}
	failure.Text, failure.Code, failure.cause = err.Error(), code, err
	return &failure
}

// AnswerTooLong ends an answer that is larger than any prompt may be.
func AnswerTooLong() error {
	return Failf(KindLength, "the answer passed the limit of %d MB; set a token limit with -o max_tokens=N", MaxPrompt>>20)
}

// IsOverflow reports whether err says that a prompt was too large for its model.
func IsOverflow(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Kind == KindOverflow
}

// MayBeOneText reports whether err, from a request to embed many texts, may be the fault of one, so that the others would pass.
func MayBeOneText(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && (failure.Kind == KindOverflow || failure.Kind == KindRefused || failure.Kind == KindOther && strings.Contains(failure.Text, "HTTP 4"))
}

// WithPartial returns err as a Failure that carries what had arrived of an answer.
func WithPartial(err error, partial *Message) *Failure {
	failure := AsFailure(err)
	failure.Message = partial
	return failure
}

// Cause returns the words of a failure without the next step that ends them.
func Cause(text string) string {
	if advice := strings.LastIndex(text, "; "); advice >= 0 {
		return text[:advice]
	}
	return text
}
