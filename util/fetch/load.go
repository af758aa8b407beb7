package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strconv"

	"golang.org/x/net/publicsuffix"

	"kumi/lib/exit"
	"kumi/lib/reach"
	"kumi/lib/sibling"
	"kumi/lib/source"
	"kumi/lib/tool"
)

// job is what is asked of every URL.
type job struct {
	web                *source.Web
	seconds            float64
	selector           string
	raw, links, render bool
	// exact is --raw where bytes may go out as they came.
	exact bool
}

// page is the outcome for one URL, and its entry under --json.
type page struct {
	URL        string `json:"url"`
	FinalURL   string `json:"final_url,omitzero"`
	Status     int    `json:"status,omitzero"`
	Format     string `json:"format,omitzero"`
	Title      string `json:"title,omitzero"`
	Characters int    `json:"characters"`
	NextOffset int    `json:"next_offset,omitzero"`
	Kind       string `json:"kind,omitzero"`
	Error      string `json:"error,omitzero"`

	name string
	text []byte
	// notes wait for the page's turn on stderr.
	notes []string
	err   error
}

// start loads the URLs, a few at a time and the first ones first.
func (j *job) start(ctx context.Context, addresses []*url.URL) []chan *page {
	results, waiting := make([]chan *page, len(addresses)), make(chan int, len(addresses))
	for i := range addresses {
		results[i] = make(chan *page, 1)
		waiting <- i
	}
	close(waiting)
	for range min(parallel, len(addresses)) {
		go func() {
			for i := range waiting {
				p := &page{URL: shown(addresses[i]), name: source.Name(addresses[i])}
				p.err = j.load(ctx, addresses[i], p)
				results[i] <- p
			}
		}()
	}
	return results
}

func (j *job) load(ctx context.Context, address *url.URL, p *page) error {
	get := j.download
	if j.render {
		get = j.browse
	}
	content, err := get(ctx, address)
	if p.Status = content.Status; content.URL != nil {
		p.FinalURL = shown(content.URL)
	}
	switch {
	case err != nil:
		return err
	case len(content.Data) == 0 && !j.raw:
		return fmt.Errorf("%s answered %s with no content; check the URL", p.name, statusOf(content))
	case content.Status == http.StatusAccepted:
		p.notes = append(p.notes, p.name+" answered "+statusOf(content)+", so this may be a notice and not the content")
	}
	return j.convert(ctx, content, p)
}

// download follows redirects of both kinds, with the cookies that are set on the way.
func (j *job) download(ctx context.Context, address *url.URL) (source.Content, error) {
	name := source.Name(address)
	ctx, cancel := reach.WithTimeout(ctx, tool.Seconds(j.seconds), fmt.Errorf("cannot download %s: it took over %v s; try again, or raise --timeout", name, j.seconds))
	defer cancel()
	web, client := *j.web, *j.web.Client
	client.Jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	web.Client, web.Timeout, web.Header = &client, 0, j.web.Header.Clone()
	web.Header.Set("Accept", "*/*")
	for next, hops := address, 0; hops <= maxRefreshes; hops++ {
		content, err := web.Get(ctx, next.String())
		switch {
		case err != nil && content.Status >= http.StatusMultipleChoices:
			return content, refusal(content, address)
		case exit.Status(err) == exit.Usage: // the size is not the user's mistake
			return content, exit.Errorf(exit.Failed, "%v", err)
		case err != nil || j.raw:
			return content, err
		}
		if next = refreshTarget(content); next == nil {
			return content, nil
		}
	}
	return source.Content{}, fmt.Errorf("cannot download %s: it refreshes to another page more than %d times; see it with --raw", name, maxRefreshes)
}

// browse has the browser load a page. That keeps to the same rule for hosts, and to the time.
func (j *job) browse(ctx context.Context, address *url.URL) (source.Content, error) {
	content := source.Content{Name: source.Name(address), Type: "text/html; charset=utf-8"}
	var dump struct {
		Text   string `json:"text"`
		URL    string `json:"url"`
		Status int    `json:"status"`
	}
	err := sibling.Call{}.Ask(ctx, &dump, "browse", "dump", "--timeout", strconv.FormatFloat(j.seconds, 'f', -1, 64), address.String())
	content.Data, content.Status, content.URL = []byte(dump.Text), dump.Status, address
	if final, err := url.Parse(dump.URL); err == nil && final.Host != "" {
		content.URL = final
	}
	if err != nil {
		return content, exit.Errorf(exit.Status(err), "cannot render %s: %s", content.Name, withoutSecrets(err.Error(), address))
	}
	return content, nil
}
