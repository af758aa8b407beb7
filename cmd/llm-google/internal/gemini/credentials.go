package gemini

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

const (
	cloudScope    = "https://www.googleapis.com/auth/cloud-platform"
	quotaHeader   = "X-Goog-User-Project"
	tokenPatience = 30 * time.Second
	signIn        = "run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS"
)

// credentials are Google Cloud's application default credentials. They are
// looked for until they are found, so signing in mends a running program.
type credentials struct {
	// project is the one that is set, if any.
	project string

	mu    sync.Mutex
	found *identity
}

type identity struct {
	tokens oauth2.TokenSource
	// project has the models, and quotaProject is billed.
	project, quotaProject string
}

func (c *credentials) get(ctx context.Context) (*identity, error) {
	return cancellable(ctx, func() (_ *identity, err error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.found == nil {
			c.found, err = findIdentity(c.project)
		}
		return c.found, err
	})
}

func findIdentity(project string) (*identity, error) {
	client := httpapi.NewClient("", "")
	client.Timeout = tokenPatience
	// The library keeps this context for every later token.
	found, err := google.FindDefaultCredentials(context.WithValue(context.Background(), oauth2.HTTPClient, client), cloudScope)
	switch {
	// The library trusts GCE_METADATA_HOST, even if nothing there names a project.
	case err == nil && found.JSON == nil && project+found.ProjectID == "", err != nil && strings.Contains(err.Error(), "could not find default credentials"):
		return nil, wire.Failf(wire.KindConfig, "no Google Cloud credentials were found; %s", signIn)
	case err != nil:
		return nil, wire.Failf(wire.KindConfig, "the Google Cloud credentials are not readable (%v); %s", err, signIn)
	// The library takes an OAuth client's file too, and then panics for want of a browser.
	case found.JSON != nil && !gjson.GetBytes(found.JSON, "type").Exists():
		return nil, wire.Failf(wire.KindConfig, "the Google Cloud credentials name an OAuth client and no account; %s", signIn)
	}
	quota := cmp.Or(os.Getenv("GOOGLE_CLOUD_QUOTA_PROJECT"), gjson.GetBytes(found.JSON, "quota_project_id").Str)
	return &identity{tokens: found.TokenSource, project: cmp.Or(found.ProjectID, quota), quotaProject: quota}, nil
}

func (c *credentials) sign(request *http.Request) error {
	ctx := request.Context()
	found, err := c.get(ctx)
	if err != nil {
		return err
	}
	token, err := cancellable(ctx, found.tokens.Token)
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.found = nil
		return noToken(ctx, err)
	}
	token.SetAuthHeader(request)
	if found.quotaProject != "" && request.Header.Get(quotaHeader) == "" {
		request.Header.Set(quotaHeader, found.quotaProject)
	}
	return nil
}

func noToken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	cause := strings.Join(strings.Fields(err.Error()), " ")
	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	_, unreached := errors.AsType[*url.Error](err)
	switch {
	case answered && (refusal.Response.StatusCode >= http.StatusInternalServerError || refusal.Response.StatusCode == http.StatusTooManyRequests):
		return wire.Failf(wire.KindOther, "no access token came (%.300s); try again later", cause).Transient()
	// For a service account, the library keeps only the words of the network's error.
	case unreached, !answered && strings.Contains(cause, "cannot fetch token: Post"):
		return wire.Failf(wire.KindNetwork, "no access token came (%.300s); check the network", cause).Transient()
	default:
		return wire.Failf(wire.KindConfig, "the Google Cloud credentials gave no access token (%.300s); %s", cause, signIn)
	}
}

// cancellable waits for a call of the library, which takes no context for one.
func cancellable[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
