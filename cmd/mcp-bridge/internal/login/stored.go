package login

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"kumi/cmd/mcp-bridge/internal/arguments"
	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/keys"
	"kumi/lib/wire"
)

// Login is what the key store holds for a server. It has all that renewing and revoking need, so neither asks the server where to send a token.
type Login struct {
	// Resource is what the tokens were asked for.
	Resource      string           `json:"resource"`
	TokenURL      string           `json:"token_url"`
	RevocationURL string           `json:"revocation_url,omitzero"`
	ClientID      string           `json:"client_id"`
	ClientSecret  string           `json:"client_secret,omitzero"`
	AuthStyle     oauth2.AuthStyle `json:"auth_style"`
	// Added are the scopes that the user has named, which the next login asks for too.
	Added []string `json:"added_scopes,omitempty"`

	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitzero"`
	RenewAt      time.Time `json:"renew_at,omitzero"`
	Expiry       time.Time `json:"expiry,omitzero"`
}

// Adopt takes a token that has just been issued.
func (l *Login) Adopt(token *oauth2.Token) error {
	if !keys.Printable(token.AccessToken) {
		return errors.New("its token holds a character that no token has")
	}
	l.AccessToken, l.RefreshToken = token.AccessToken, token.RefreshToken
	// By the wall clock, since the other stands still while a laptop sleeps.
	l.Expiry, l.RenewAt = token.Expiry.Round(0), time.Time{}
	if !l.Expiry.IsZero() {
		l.RenewAt = l.Expiry.Add(-min(time.Minute, time.Until(l.Expiry)/4))
	}
	return nil
}

func isPast(moment time.Time) bool { return !moment.IsZero() && !time.Now().Before(moment) }

// Place is where a login is kept. It stands for a server's name and its address together:
// a name that is defined anew gets no token, and two names for one address are two accounts.
type Place struct {
	name   string
	secret keys.Secret
}

// PlaceOf returns that of a server.
func PlaceOf(server servers.Server) Place {
	address := server.URL
	if parsed, err := url.Parse(address); err == nil {
		address = Origin(parsed) + parsed.RequestURI()
	}
	digest := sha256.Sum256([]byte(address))
	return Place{server.Name, keys.Named(keys.LoginKind, fmt.Sprintf("%s%x", prefixOf(server.Name), digest[:16]))}
}

// prefixOf is readable, and short enough for a file's name.
func prefixOf(name string) string {
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.16s.%x.", name, digest[:4])
}

// Places returns those that hold a login under that name, whatever its address.
func Places(name string) (places []Place, err error) {
	stored, err := keys.Names(keys.LoginKind)
	for _, entry := range stored {
		if strings.HasPrefix(entry, prefixOf(name)) {
			places = append(places, Place{name, keys.Named(keys.LoginKind, entry)})
		}
	}
	return places, err
}

// Store returns where its login is: keys.File, keys.Keyring or keys.None.
func (p Place) Store() keys.Origin { return p.secret.Store() }

// Foresee returns the store that a login can go to, given the one that was asked for or "".
func (p Place) Foresee(ctx context.Context, asked keys.Origin) (keys.Origin, error) {
	store, err := p.secret.Foresee(ctx, asked)
	return store, p.explain(err, "store")
}

// Read returns its login.
func (p Place) Read(ctx context.Context) (*Login, error) {
	value, err := p.secret.Fetch(ctx)
	var login Login
	if err == nil && (wire.Decode([]byte(value), &login) != nil || login.AccessToken == "") {
		err = wire.Failf(wire.KindConfig, "it is damaged")
	}
	if err != nil {
		return nil, p.explain(err, "read")
	}
	return &login, nil
}

func (p Place) write(ctx context.Context, login *Login, store keys.Origin) error {
	encoded, err := wire.Encode(login)
	if err == nil {
		err = p.secret.Keep(ctx, string(encoded), store)
	}
	return p.explain(err, "store")
}

// Replace stores a new login, and returns the one before it if that could be read.
func (p Place) Replace(ctx context.Context, login *Login, store keys.Origin) (old *Login, err error) {
	lock, err := p.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if p.Store() != keys.None {
		old, _ = p.Read(ctx)
	}
	return old, p.write(ctx, login, store)
}

// Remove forgets the login, and returns it or else why it could not be read.
func (p Place) Remove(ctx context.Context) (old *Login, unreadable, err error) {
	lock, err := p.lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer lock.Close()
	old, unreadable = p.Read(ctx)
	return old, unreadable, p.secret.Discard(ctx)
}

// lock keeps other processes from renewing, replacing or removing the login. A refresh token that is spent twice may be revoked as stolen.
func (p Place) lock(ctx context.Context) (*os.File, error) {
	folder, err := dirs.Data("locks", string(p.secret))
	if err == nil {
		err = os.MkdirAll(folder, dirs.DirMode)
	}
	if err != nil {
		return nil, wire.Failf(wire.KindConfig, "cannot lock the login to %s: %v; mend that path", p.name, err)
	}
	ctx, stop := context.WithTimeoutCause(ctx, 3*patience, fmt.Errorf("the login to %s is held up by another process; try again", p.name))
	defer stop()
	return files.Lock(ctx, folder)
}

// explain adds to kumi's words the way out that a login has.
func (p Place) explain(err error, verb string) error {
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok || failure.Kind != wire.KindConfig {
		return err
	}
	advice := ""
	hasAdvice := strings.Contains(failure.Text, "; ")
	switch {
	case hasAdvice && strings.Contains(failure.Text, "keyring"):
		advice = ", or run " + Command(p.name) + " --store file"
	case !hasAdvice:
		advice = "; run " + Command(p.name)
	}
	return wire.Failf(wire.KindConfig, "cannot %s the login to %s: %s%s", verb, p.name, failure.Text, advice)
}

// Command returns the command that logs in to a server.
func Command(name string) string { return "mcp-bridge login " + arguments.Word(name) }
