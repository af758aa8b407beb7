// Package bedrock speaks Amazon Bedrock's Converse API.
//
// Of AWS's SDK it takes the configuration, the signer and the frame decoder. The
// generated client would decode every message only to encode it again, and has
// no room for an option that it does not know.
package bedrock

import (
	"context"
	"strings"
	"sync"

	"github.com/aws/smithy-go/encoding/httpbinding"

	"kumi/lib/claude"
	"kumi/lib/driver"
	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Driver serves llm's requests from one account and region.
type Driver struct {
	account *account
	runtime *httpapi.API
	// unready says why no request can be served.
	unready error
	sender  claude.Sender
	// behind holds the model behind each application profile that has been asked for.
	behind sync.Map
}

// New returns a driver that has no account yet.
func New() *Driver {
	return &Driver{unready: wire.Failf(wire.KindConfig, "no account is set; send an init request first")}
}

// Init reads AWS's configuration. Credentials are fetched when a request needs them.
func (d *Driver) Init(ctx context.Context, settings wire.Init, _ rpc.Emit) (struct{}, error) {
	if d.account, d.unready = openAccount(ctx, settings); d.unready == nil {
		d.runtime, d.unready = d.account.api(ctx, runtimeService)
	}
	return struct{}{}, d.unready
}

func escaped(id string) string { return httpbinding.EscapePath(id, true) }

func (d *Driver) prepare(ctx context.Context, given driver.Request) (*request, error) {
	if d.unready != nil {
		return nil, d.unready
	}
	return newRequest(given, d.foundation(ctx, given.Model))
}

// Generate streams one answer.
func (d *Driver) Generate(ctx context.Context, given driver.Request, emit rpc.Emit) (wire.Answer, error) {
	r, err := d.prepare(ctx, given)
	if err != nil {
		return wire.Answer{}, err
	}
	answer, err := d.sender.Generate(r.Request, emit, func(reply *claude.Reply) error {
		body, err := r.body()
		if err != nil {
			return err
		}
		encoded, err := wire.Encode(body)
		if err != nil {
			return err
		}
		response, err := d.runtime.Send(ctx, "/model/"+escaped(r.Model)+"/converse-stream", encoded)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		return read(ctx, response.Body, reply)
	})
	if err != nil && strings.Contains(err.Error(), "doesn't support tool use") {
		// These are the words on which llm carries the tools in text.
		err = wire.Failf(wire.KindOther, "%s does not support tools in a stream; choose another model", r.Model)
	}
	return answer, d.account.explain(err)
}

// Count asks how many tokens a request has.
func (d *Driver) Count(ctx context.Context, given driver.Request, _ rpc.Emit) (count wire.Count, err error) {
	r, err := d.prepare(ctx, given)
	if err != nil {
		return count, err
	}
	r.Cache = nil
	err = d.sender.Send(r.Request, func() error {
		prompt, err := r.prompt()
		if err != nil {
			return err
		}
		encoded, err := wire.Encode(driver.Object{"input": driver.Object{"converse": prompt}})
		if err != nil {
			return err
		}
		// The counter knows models, and no profiles.
		answer, err := d.runtime.Ask(ctx, "/model/"+escaped(r.foundation)+"/count-tokens", encoded)
		if err == nil {
			count, err = claude.Counted(answer.Get("inputTokens"))
		}
		return err
	})
	return count, d.account.explain(err)
}
