package flow

import (
	"bufio"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"kumi/cmd/mcp-bridge/internal/login"
	"kumi/lib/desktop"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// visit sends the user to the page, and waits for its answer to come to the callback or to be pasted.
func (f Flow) visit(ctx context.Context, page *url.URL, callback *callback) (*auth.AuthorizationResult, error) {
	if err := login.Permit(f.Server, page); err != nil {
		return nil, err
	}
	state, answers := page.Query().Get("state"), make(chan url.Values, 1)
	offer := func(answer url.Values) {
		select {
		case answers <- answer:
		default:
		}
	}
	callback.serve(state, offer)
	term.Warn("to log in to %s, open this address in a browser:\n\n%s\n", f.Server.Name, page)

	var asking sync.WaitGroup
	defer asking.Wait() // for the terminal to be put back
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	asking.Go(func() {
		if !f.NoBrowser {
			err := input.Cancellable(waiting, func() error { return desktop.Browse(page.String()) })
			if err == nil || waiting.Err() != nil {
				return
			}
			term.Warn("cannot open a browser: %v", err)
		}
		term.Warn("it ends at %s; if that page does not load, paste its whole address here", callback.address)
		if answer, err := pasted(waiting, state); err != nil {
			stop(err)
		} else if answer != nil {
			offer(answer)
		}
	})
	select {
	case answer := <-answers:
		if code := answer.Get("error"); code != "" {
			return nil, wire.Failf(wire.KindOther, "the login to %s was refused (%s); to try again, run %s",
				f.Server.Name, login.Quote(f.Server, login.Refusal(code, answer.Get("error_description"))), login.Command(f.Server.Name))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-waiting.Done():
		return nil, context.Cause(waiting)
	}
}

// pasted returns neither an answer nor an error if there is nothing to read, since the callback may yet come.
func pasted(ctx context.Context, state string) (url.Values, error) {
	for term.Is(os.Stdin) {
		// A terminal's own editing would cut a long address.
		line, err := term.AskSecret(ctx, "Address (not shown): ")
		switch {
		case errors.Is(err, term.ErrNobody):
			return nil, nil
		case err != nil:
			return nil, err
		case line == "":
			return nil, exit.Errorf(exit.Failed, "no address was given, so nothing was changed")
		}
		answer, err := parseAnswer(line, state)
		if err == nil {
			return answer, nil
		}
		term.Warn("%v; paste all that the browser shows once you have agreed", err)
	}
	lines := bufio.NewScanner(os.Stdin)
	if err := input.Cancellable(ctx, func() error {
		for lines.Scan() && strings.TrimSpace(lines.Text()) == "" { //nolint:revive // it skips empty lines
		}
		return nil
	}); err != nil {
		return nil, err
	}
	if lines.Text() == "" && !errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, nil
	}
	answer, err := parseAnswer(lines.Text(), state)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "on stdin, %v; log in again, and give all that the browser shows once you have agreed", err)
	}
	return answer, nil
}

// parseAnswer takes an address as it comes from a clipboard: perhaps in quotes, over several lines, or without its start.
func parseAnswer(text, state string) (url.Values, error) {
	text, _, _ = strings.Cut(strings.Join(strings.Fields(text), ""), "#")
	text = strings.Trim(text, "\"'<>\ufeff")
	if _, query, found := strings.Cut(text, "?"); found {
		text = query
	}
	answer, _ := url.ParseQuery(text)
	return answer, checkAnswer(answer, state)
}

func checkAnswer(answer url.Values, state string) error {
	switch {
	case answer.Get("code") == "" && answer.Get("error") == "":
		return errors.New("the address has no code")
	case answer.Get("state") != state:
		return errors.New("the address is cut short, or belongs to another login")
	}
	return nil
}
