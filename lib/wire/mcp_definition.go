package wire

// MCPDefinition is a server as its file has it, unexpanded and with [hidden] for each secret.
type MCPDefinition struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Project bool   `json:"project,omitzero"`
	// Target is its address if it is Remote, and else its command as a line that MCPChange takes back.
	Target   string    `json:"target"`
	Remote   bool      `json:"remote,omitzero"`
	Cwd      string    `json:"cwd,omitzero"`
	Env      []MCPPair `json:"env,omitempty"`
	Headers  []MCPPair `json:"headers,omitempty"`
	Disabled bool      `json:"disabled,omitzero"`
	// Error says why it cannot be used.
	Error string `json:"error,omitzero"`
}

// MCPPair is a variable or a header.
type MCPPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// MCPChange is what mcp-bridge add and edit read with --stdin, where ps does not show a token.
// Its members are their options, and only edit takes the last three.
type MCPChange struct {
	// Target is an address, or a command line in which only quotes are special.
	Target  string   `json:"target,omitzero"`
	Cwd     *string  `json:"cwd,omitzero"`
	Env     []string `json:"env,omitempty"`
	Headers []string `json:"headers,omitempty"`

	UnsetEnv     []string `json:"unset_env,omitempty"`
	UnsetHeaders []string `json:"unset_headers,omitempty"`
	Disabled     *bool    `json:"disabled,omitzero"`
}
