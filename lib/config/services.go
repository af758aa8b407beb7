package config

import (
	"cmp"
	"os"
	"slices"
)

// ServicePrefix starts the settings of a service, and its name where a provider has the same.
const ServicePrefix = "services."

// Services lists what has an address and a key as a provider does, but is never asked for a language model.
var Services = []Provider{
	{Service: "brave", BaseURL: "https://api.search.brave.com/res/v1", KeyEnv: "BRAVE_API_KEY"},
	{Service: "tavily", BaseURL: "https://api.tavily.com", KeyEnv: "TAVILY_API_KEY"},
	{Service: "exa", BaseURL: "https://api.exa.ai", KeyEnv: "EXA_API_KEY"},
	{Service: "searxng"},
	{Service: "duckduckgo", BaseURL: "https://html.duckduckgo.com/html"},
	{Service: "elevenlabs", BaseURL: "https://api.elevenlabs.io", KeyEnv: "ELEVENLABS_API_KEY"},
	{Service: "minimax", BaseURL: "https://api.minimax.io", KeyEnv: "MINIMAX_API_KEY"},
	{Service: "zhipuai", BaseURL: "https://open.bigmodel.cn/api/paas/v4", KeyEnv: "ZHIPUAI_API_KEY"},
}

// braveKey is the other name under which Brave's own tools look for its key.
const braveKey = "BRAVE_SEARCH_API_KEY"

// Service returns one of Services, with the user's settings over it.
func (s *Settings) Service(name string) Provider {
	service := Services[slices.IndexFunc(Services, func(p Provider) bool { return p.Service == name })]
	if name == "brave" && os.Getenv(service.KeyEnv) == "" && os.Getenv(braveKey) != "" {
		service.KeyEnv = braveKey
	}
	if set := s.Services[name]; set != nil {
		service.BaseURL, service.KeyEnv, service.KeyCommand = cmp.Or(set.BaseURL, service.BaseURL), cmp.Or(set.KeyEnv, service.KeyEnv), set.KeyCommand
	}
	if service.Name = name; slices.Contains(s.ProviderNames(), name) {
		service.Name = service.Table()
	}
	return service
}

// KeyedServices returns those that take a key.
func (s *Settings) KeyedServices() (keyed []Provider) {
	for _, service := range Services {
		if service.KeyEnv != "" {
			keyed = append(keyed, s.Service(service.Service))
		}
	}
	return keyed
}

// KeyHolders returns the providers, the former ones that are named, and the services that take a key.
// A service whose name a provider has too goes by its table, as in services.minimax.
func (s *Settings) KeyHolders(former ...string) (holders []Provider) {
	names := s.ProviderNames()
	for _, name := range former {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		provider, _ := s.Provider(name)
		holders = append(holders, provider)
	}
	for _, service := range s.KeyedServices() {
		if slices.Contains(names, service.Name) {
			service.Name = service.Table()
		}
		holders = append(holders, service)
	}
	return holders
}

// Table returns the name of the table that holds the settings of a provider or service.
func (p Provider) Table() string {
	if p.Service != "" {
		return ServicePrefix + p.Service
	}
	return "providers." + p.Name
}

func serviceSettings() (settings []Setting) {
	set := func(s *Settings, key Key) *Provider {
		if s.Services[key[1]] == nil {
			s.Services[key[1]] = &Provider{}
		}
		return s.Services[key[1]]
	}
	for _, service := range Services {
		table := service.Table()
		settings = append(settings, address(table+".base_url", func(s *Settings, k Key, v string) { set(s, k).BaseURL = v }))
		if service.KeyEnv != "" {
			settings = append(settings,
				variable(table+".key_env", func(s *Settings, k Key, v string) { set(s, k).KeyEnv = v }),
				text(table+".key_command", func(s *Settings, k Key, v string) { set(s, k).KeyCommand = v }))
		}
	}
	return settings
}
