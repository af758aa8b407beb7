package intake

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"kumi/lib/sibling"
	"kumi/lib/source"
	"kumi/lib/wire"
	"kumi/util/wiki/internal/vault"
)

func webPage(argument string) ([]Source, error) {
	address, err := url.Parse(argument)
	if err != nil {
		return nil, fmt.Errorf("cannot add a malformed URL: %w", errors.Unwrap(err)) // which leaves out any password in it
	}
	return []Source{{source.Name(address), func(ctx context.Context) (wire.WikiChange, error, error) { return fetch(ctx, address) }}}, nil
}

func fetch(ctx context.Context, address *url.URL) (change wire.WikiChange, gaps, err error) {
	var fetched struct {
		Text  string `json:"text"`
		Pages []struct {
			URL   string `json:"url"`
			Title string `json:"title"`
			Kind  string `json:"kind"`
		} `json:"pages"`
	}
	err = sibling.Call{}.Ask(ctx, &fetched, "fetch", "--", address.String())
	// Only a scan's text is worth keeping: that of a page that needs scripts, or broke off, must not replace a good copy.
	if len(fetched.Pages) == 0 || fetched.Text == "" || err != nil && fetched.Pages[0].Kind != "scanned" {
		return change, nil, cmp.Or(err, errors.New("it has no text"))
	}
	page, last := fetched.Pages[0], path.Base("/"+address.Path)
	if vault.IsReadable(last) {
		last = strings.TrimSuffix(last, path.Ext(last))
	}
	change = wire.WikiChange{
		Page:   vault.SafeName(cmp.Or(page.Title, strings.Trim(last, "/"), address.Hostname())),
		Source: identity(address, page.URL), Title: page.Title, Text: strings.ReplaceAll(fetched.Text, "\x00", ""),
	}
	return change, err, vault.CheckSecret("", change.Text)
}

// identity is the URL as fetch shows it, with no password and nothing that looks like a key. A document's
// id may look so too, and a hash of the query then keeps two documents from being taken for one.
func identity(address *url.URL, shown string) string {
	shown, _, _ = strings.Cut(shown, "#")
	if parsed, err := url.Parse(shown); err == nil && parsed.Query().Encode() == address.Query().Encode() {
		return shown
	}
	return fmt.Sprintf("%s#%.4x", shown, sha256.Sum256([]byte(address.RawQuery)))
}
