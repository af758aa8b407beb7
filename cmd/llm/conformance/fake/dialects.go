package fake

import "strings"

// Key is the one key that every service takes.
const Key = "sk-fake-0123456789"

// Dialect is one service: a wire format, with its quirks and its way to be reached.
type Dialect struct {
	Name, Model string
	// Provider is kumi's name for it, if that is another. Settings and Env have URL for its address.
	Provider string
	Settings string
	Env      []string
	// Like is set if it differs from that dialect only in its address and credentials.
	Like string

	// Finishes has each reason for which an answer can end, by what that means.
	Finishes map[Outcome]string
	// Thinks is set if it sends reasoning, and Signs if that must come back.
	Thinks, Signs bool
	// Binds is set if a signature covers all that came before it.
	Binds bool
	// AsksCache is set if nothing is cached unasked.
	AsksCache bool
	NoPDF     bool
	// Counts names the tokens that it counts besides input, cached and output: written, reasoning.
	Counts string

	wire       format
	authorized func(*exchange) bool
	callID     string
	// facts are fixed answers, by path.
	facts map[string]string
}

// Outcome is what a finish reason means for an answer.
type Outcome string

// The outcomes.
const (
	Whole   Outcome = "whole"
	Limited Outcome = "limited"
	Refused Outcome = "refused"
	Failed  Outcome = "failed"
)

// format is a wire format.
type format interface {
	// read fills in the request, or throws a refusal.
	read(*exchange)
	// write sends the reply's events, and returns their content type.
	write(*exchange) string
	// complain words a fault, and returns it with its body; message is that of a refusal.
	complain(fault Fault, message string) (complaint, raw)
	// interrupt returns an error as an event.
	interrupt(Fault) string
}

const sse = "text/event-stream"

func header(name, content string) func(*exchange) bool {
	return func(x *exchange) bool { return x.http.Header.Get(name) == content }
}

var bearer = header("Authorization", "Bearer "+Key)

// Dialects lists the services.
var Dialects = []*Dialect{
	{
		Name: "openai", Model: "gpt-5.2", Settings: "api = 'openai'\nbase_url = 'URL/v1'", Env: keyIn("OPENAI_API_KEY"),
		Finishes: chatFinishes(""), Counts: "reasoning",
		wire: openAIChat, authorized: bearer, callID: "call_%024d",
	},
	{
		Name: "azure", Model: "my-deployment", Env: append(keyIn("AZURE_OPENAI_API_KEY"), "AZURE_OPENAI_ENDPOINT=URL/"), Like: "openai",
		Finishes: chatFinishes(""), Counts: "reasoning",
		wire: azureChat, authorized: header("Api-Key", Key), callID: "call_%024d",
	},
	{
		Name: "openrouter", Model: "anthropic/claude-sonnet-4.5", Settings: "base_url = 'URL/v1'", Env: keyIn("OPENROUTER_API_KEY"),
		Finishes: chatFinishes("error"), Thinks: true, Signs: true, AsksCache: true, Counts: "written reasoning",
		wire: openRouterChat, authorized: bearer, callID: "toolu_vrtx_%024d",
	},
	{
		Name: "moonshot", Model: "kimi-k2.5", Settings: "base_url = 'URL/v1'", Env: keyIn("MOONSHOT_API_KEY"),
		Finishes: chatFinishes("insufficient_system_resource aborted"), Thinks: true, Signs: true, NoPDF: true,
		wire: moonshotChat, authorized: bearer, callID: "functions.shell:%d",
	},
	{
		Name: "groq", Model: "openai/gpt-oss-120b", Settings: "base_url = 'URL/v1'", Env: keyIn("GROQ_API_KEY"),
		Finishes: chatFinishes(""), Thinks: true, NoPDF: true,
		wire: groqChat, authorized: bearer, callID: "fc_0198c2f4-7d1e-4b3a-9c55-%012d",
	},
	{
		Name: "mistral", Model: "mistral-medium-latest", Settings: "base_url = 'URL/v1'", Env: keyIn("MISTRAL_API_KEY"),
		Finishes: map[Outcome]string{Whole: "stop", Limited: "length", Failed: "error"}, NoPDF: true,
		wire: mistralChat, authorized: bearer, callID: "Mi%07d",
	},
	{
		Name: "responses", Provider: "openai", Model: "gpt-5.2", Settings: "base_url = 'URL/v1'", Env: keyIn("OPENAI_API_KEY"),
		Finishes: map[Outcome]string{Whole: "completed", Limited: "max_output_tokens", Refused: "content_filter", Failed: "max_messages steered failed"},
		Thinks:   true, Signs: true, Counts: "written reasoning",
		wire: responses{}, authorized: bearer, callID: "call_%024d",
	},
	{
		Name: "anthropic", Model: "claude-sonnet-4-5", Settings: "base_url = 'URL/v1'", Env: keyIn("ANTHROPIC_API_KEY"),
		Finishes: claudeFinishes("refusal", "pause_turn"), Thinks: true, Signs: true, Binds: true, AsksCache: true, Counts: "written",
		wire: anthropic{}, authorized: header("X-Api-Key", Key), callID: "toolu_%024d",
	},
	{
		Name: "anthropic-adaptive", Provider: "anthropic", Model: "claude-opus-4-7", Settings: "base_url = 'URL/v1'", Env: keyIn("ANTHROPIC_API_KEY"), Like: "anthropic",
		Finishes: claudeFinishes("refusal", "pause_turn"), Thinks: true, Signs: true, Binds: true, AsksCache: true, Counts: "written",
		wire: anthropic{}, authorized: header("X-Api-Key", Key), callID: "toolu_%024d",
	},
	{
		Name: "google", Model: "gemini-3-pro-preview", Settings: "base_url = 'URL/v1beta'", Env: keyIn("GOOGLE_API_KEY"),
		Finishes: geminiFinishes, Thinks: true, Signs: true, Counts: "reasoning",
		wire: gemini{prefix: "/v1beta"}, authorized: header("X-Goog-Api-Key", Key), callID: "g%07d",
	},
	{
		Name: "vertex", Model: "gemini-3-pro-preview", Settings: "base_url = 'URL/v1beta1'\nproject = 'acme'\nregion = 'europe-west4'",
		Finishes: geminiFinishes, Thinks: true, Signs: true, Counts: "reasoning",
		wire: gemini{prefix: "/v1beta1/projects/acme/locations/europe-west4/publishers/google"}, authorized: header("Authorization", "Bearer "+accessToken),
	},
	{
		Name: "bedrock", Model: bedrockModel, Settings: "base_url = 'URL'\nregion = '" + AWSRegion + "'", Env: keyIn("AWS_BEARER_TOKEN_BEDROCK"),
		Finishes: bedrockFinishes, Thinks: true, Signs: true, Binds: true, AsksCache: true, Counts: "written",
		wire: bedrock{}, authorized: bearer, callID: "tooluse_%022d",
	},
	{
		Name: "bedrock-sigv4", Provider: "bedrock", Model: bedrockModel, Settings: "base_url = 'URL'", Like: "bedrock",
		Env:      append(keyIn("AWS_SECRET_ACCESS_KEY"), "AWS_ACCESS_KEY_ID="+AWSKeyID, "AWS_REGION="+AWSRegion),
		Finishes: bedrockFinishes, Thinks: true, Signs: true, Binds: true, AsksCache: true, Counts: "written",
		wire: bedrock{}, authorized: signedV4, callID: "tooluse_%022d",
	},
	{
		Name: "ollama", Model: "qwen3", Env: []string{"OLLAMA_HOST=URL"},
		Finishes: map[Outcome]string{Whole: "stop", Limited: "length", Failed: "load unload"}, Thinks: true, Signs: true, NoPDF: true,
		wire: ollama{}, authorized: header("Authorization", ""), callID: "call_%08d", facts: ollamaFacts,
	},
}

func keyIn(variable string) []string { return []string{variable + "=" + Key} }

// Locate returns text with the address of a dialect in place of URL.
func (s *Server) Locate(d *Dialect, text string) string {
	return strings.ReplaceAll(text, "URL", s.URL+"/"+d.Name)
}
