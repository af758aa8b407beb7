package preview

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/keys"
)

// change is the user's settings, and the same with the project's over them.
type change struct{ before, after *config.Settings }

type meaning struct {
	kind Kind
	note string
}

var meanings = map[string]meaning{
	"browse.program":      {startsPrograms, "is run as the browser"},
	"agent.allow":         {runsUnasked, "commands that match run with no question, and in ask mode with no sandbox"},
	"channels.allow":      {runsUnasked, "these senders can give the agent tasks through channel-listener"},
	"channels.approve_in": {runsUnasked, "a yes in these group chats approves a command"},
	"agent.pass_env":      {sendsKeys, "the agent's shell keeps these variables, secret or not"},
	"agent.hosts":         {opensAccess, "commands and utilities reach these hosts with no question"},
	"agent.ports":         {opensAccess, "sandboxed commands reach these ports on this machine"},
	"agent.read":          {opensAccess, "sandboxed commands read these paths, even secret files"},
	"agent.write":         {opensAccess, "sandboxed commands write in these folders"},
	"wiki.dir":            {opensAccess, "the wiki reads and writes this folder"},
	"catalogue":           {other, "limits and prices are downloaded from there"},
}

func (c change) effects(exact bool) (effects Effects) {
	file := filepath.Join(c.after.Project, config.SettingsFile)
	for _, value := range c.after.Values {
		if value.Source != file {
			continue
		}
		shown := value.Value
		if !exact {
			shown = settings.Masked(value)
		}
		effect := Effect{Subject: value.Key.String() + " = " + settings.Literal(shown)}
		effect.Kind, effect.Notes = c.meaningOf(value)
		old := settings.Lookup(c.before.Values, value.Key)
		if old != nil && !settings.IsList(value.Key) && !c.after.Overruled(value) && settings.Literal(old.Value) != settings.Literal(value.Value) {
			effect.Notes = append(effect.Notes, inPlaceOf(*old))
		}
		effects = append(effects, effect)
	}
	return effects
}

func inPlaceOf(old config.Value) string {
	if strings.HasPrefix(old.Source, "KUMI_") && !strings.Contains(old.Source, "/") {
		return "has no effect while " + old.Source + " is set"
	}
	return "replaces your " + settings.Literal(settings.Listed(old))
}

func (c change) meaningOf(value config.Value) (Kind, []string) {
	key := value.Key
	if known, isKnown := meanings[key.String()]; isKnown {
		return known.kind, []string{known.note}
	}
	switch {
	case c.after.Overruled(value):
		return other, []string{"has no effect, since your own setting is the stricter"}
	case key[0] == "providers":
		provider, _ := c.after.Provider(key[1])
		return c.ofProvider(provider, key[2])
	case key[0] == "services":
		return c.ofProvider(c.after.Service(key[1]), key[2])
	case len(key) == 3 && key[1] == "chroma" && (key[2] == "url" || key[2] == "key_env"):
		chroma, sent := c.after.Chroma(key[0]), "the vectors of your "+key[0]
		if chroma.KeyEnv != "" {
			sent += ", and the variable " + chroma.KeyEnv + ","
		}
		return sendsKeys, []string{sent + " go to " + cmp.Or(masked(chroma.URL), "a Chroma server once one is set")}
	case key[0] == "offline" && value.Value == false:
		return opensAccess, []string{"hosts other than this machine are reached"}
	case key[0] == "features" && value.Value == true:
		return opensAccess, []string{"the agent is offered " + key[1]}
	case slices.Contains([]string{"model", "embedding_model", "aliases", "media", "search"}, key[0]):
		return choosesModels, nil
	default:
		return other, nil
	}
}

func (c change) ofProvider(provider config.Provider, member string) (Kind, []string) {
	switch member {
	case "key_command":
		return startsPrograms, []string{"is run by sh for a key, and what it prints goes to " + addressOf(provider)}
	case "api":
		if provider.HasDriver() {
			return startsPrograms, []string{"the driver llm-" + provider.API + " is run, beside llm or from PATH", c.route(provider)}
		}
		return sendsKeys, []string{c.route(provider)}
	case "base_url", "key_env", "region", "project":
		return sendsKeys, []string{c.route(provider)}
	default:
		return other, nil
	}
}

// route names every source of a key that holds one or may later, since trust outlasts today's environment.
func (c change) route(provider config.Provider) string {
	var sent []string
	if provider.KeyEnv != "" {
		sent = append(sent, "the variable "+provider.KeyEnv)
	}
	if provider.KeyCommand != "" {
		sent = append(sent, "what its key_command prints")
	}
	if store := keys.Of(provider).Store(); store != keys.None {
		sent = append(sent, "your key in "+keys.Source(provider, store))
	}
	if provider.HasCloudCredentials() {
		sent = append(sent, "your cloud's credentials")
	}
	what := "your text for " + provider.Name
	if len(sent) > 0 {
		what += ", with " + strings.Join(sent, " or ") + ","
	}
	route := fmt.Sprintf("%s goes to %s", what, addressOf(provider))
	if own := c.before.Providers[provider.Name]; own != nil && len(own.Headers) > 0 {
		route += ", as do the headers in your own settings"
	}
	return route
}

func addressOf(provider config.Provider) string {
	return cmp.Or(masked(provider.BaseURL), "the address that its driver chooses")
}

// masked is for an address that may be the user's own.
func masked(address string) string {
	return settings.Masked(config.Value{Key: config.Key{"url"}, Value: address}).(string)
}
