// Package hub lists and downloads models: the files of a repository on Hugging Face, or of a publisher's own folder.
package hub

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"kumi/lib/confine"
	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/reach"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const (
	defaultEndpoint = "https://huggingface.co"
	maxRedirects    = 10
	maxPages        = 100
)

// Hub is Hugging Face, or the mirror that HF_ENDPOINT names.
type Hub struct {
	// Otherwise is what to do about a repository that the hub does not serve.
	Otherwise string

	// variable names a mirror in place of endpoint.
	endpoint, variable, token string
	offline, isFolder         bool
	// patience is how long the hub may send nothing. A mirror fetches a whole file before it answers.
	patience time.Duration
}

func (h Hub) stalled() error {
	return wire.Failf(wire.KindNetwork, "the server sent nothing for %v; try again, and the download resumes, or raise idle_timeout", h.patience)
}

// New returns the hub. If offline is set, only one on loopback will answer.
func New(token string, offline bool, patience time.Duration) Hub {
	h := Folder(defaultEndpoint, "HF_ENDPOINT", offline, patience)
	h.token, h.isFolder, h.Otherwise = token, false, "check the name, or set HF_TOKEN if it is gated or private"
	return h
}

// Folder returns a place that has each file directly under address, or under what variable names. It lists none.
func Folder(address, variable string, offline bool, patience time.Duration) Hub {
	return Hub{endpoint: strings.TrimSuffix(cmp.Or(os.Getenv(variable), address), "/"), variable: variable, offline: offline, isFolder: true, patience: patience}
}

// File is a file of a repository. Its Path is the hub's word, and not fit for use on disk.
type File struct {
	Repo string `json:"-"`
	Type string `json:"type"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// LFS is set for the large files only.
	LFS struct {
		SHA256 string `json:"oid"`
	} `json:"lfs"`
}

// Files lists repo, which is OWNER/NAME.
func (h Hub) Files(ctx context.Context, repo string) ([]File, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, h.patience, h.stalled())
	defer cancel()
	var files []File
	address := h.endpoint + "/api/models/" + repo + "/tree/main?recursive=true"
	for range maxPages {
		page, next, err := h.page(ctx, repo, address)
		if err != nil {
			return nil, err
		}
		for _, file := range page {
			if file.Repo = repo; file.Type == "file" {
				files = append(files, file)
			}
		}
		if next == "" {
			return files, nil
		}
		address = next
	}
	return nil, wire.Failf(wire.KindOther, "%s has too many files to list; download the one you want, and give its path", repo)
}

// page takes only the query from the link to the next page, so that the token stays with this hub.
func (h Hub) page(ctx context.Context, repo, address string) (files []File, next string, err error) {
	response, err := h.get(ctx, repo, address, "")
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	content, err := wire.ReadAll(response.Body, response.ContentLength, wire.MaxEvent)
	if errors.Is(err, wire.ErrTooLarge) {
		return nil, "", wire.Failf(wire.KindOther, "the list of files for %s is larger than the limit of %d MB; check HF_ENDPOINT", repo, wire.MaxEvent>>20)
	} else if err != nil {
		return nil, "", httpapi.Unreachable(ctx, err)
	}
	if wire.Decode(content, &files) != nil {
		return nil, "", wire.Failf(wire.KindOther, "the hub sent no list of files for %s; check HF_ENDPOINT", repo)
	}
	if link := regexp.MustCompile(`<[^>?]*(\?[^>]*)>; *rel="next"`).FindStringSubmatch(response.Header.Get("Link")); link != nil {
		base, _, _ := strings.Cut(address, "?")
		next = base + link[1]
	}
	return files, next, nil
}

func (h Hub) get(ctx context.Context, repo, address, byteRange string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Host == "" {
		return nil, wire.Failf(wire.KindConfig, "%s is not a URL; start it with https://", h.variable)
	}
	if err := h.allow(repo, request.URL); err != nil {
		return nil, err
	}
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	if byteRange != "" {
		request.Header.Set("Range", byteRange)
	}
	request.Close = true
	client := httpapi.NewClient(address, "")
	if term.InAgent() {
		rule, err := reach.Here(h.offline)
		if err != nil {
			return nil, err
		}
		client.Transport = rule.Transport(false)
	}
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		// Go would pass the token on to a subdomain, or to another port.
		next.Header.Del("Authorization")
		if len(earlier) > maxRedirects {
			return wire.Failf(wire.KindNetwork, "%s redirects without end; check %s", request.URL.Host, h.variable)
		}
		return h.allow(repo, next.URL)
	}
	response, err := client.Do(request)
	if refusal, ok := errors.AsType[exit.Coder](err); ok {
		return nil, refusal
	}
	if err != nil {
		return nil, h.unreachable(ctx, request.URL.Host, err)
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		return nil, h.rejected(response, repo)
	}
	return response, nil
}

// Allowed returns the error that offline would give a download from repo.
func (h Hub) Allowed(repo string) error {
	if address, _ := url.Parse(h.endpoint); address != nil {
		return h.allow(repo, address)
	}
	return nil
}

func (h Hub) allow(repo string, address *url.URL) error {
	if h.offline && !confine.IsLoopbackURL(address.String()) {
		return wire.Failf(wire.KindConfig, "%s is not downloaded, and offline forbids %s; download it once with offline unset", repo, address.Host)
	}
	return nil
}

func (h Hub) unreachable(ctx context.Context, host string, err error) error {
	failure := wire.AsFailure(httpapi.Unreachable(ctx, err))
	if cause, found := strings.CutPrefix(wire.Cause(failure.Text), "no connection: "); found {
		failure.Text = "no connection to " + host + ": " + cause + "; check the network and " + h.variable
	}
	return failure
}

func (h Hub) rejected(response *http.Response, repo string) error {
	failure := httpapi.Rejected(response)
	switch response.StatusCode {
	// The hub answers 401 for a repository that does not exist, too.
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		server := "the hub"
		if h.isFolder {
			server = response.Request.URL.Host
		}
		return wire.Failf(wire.KindConfig, "%s does not serve %s (HTTP %d); %s", server, repo, response.StatusCode, h.Otherwise)
	default:
		failure.Text = "downloading " + repo + ": " + failure.Text
		return failure
	}
}
