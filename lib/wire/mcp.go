package wire

import "time"

// The types of request that mcp-bridge --rpc and the agent's socket both take. Each has the body MCP, and ends in an MCPResult.
const (
	// MCPServers starts nothing, and gives a list of MCPServer.
	MCPServers = "mcp.servers"
	// MCPGreet gives the server's MCPGreeting.
	MCPGreet = "mcp.greet"
	// MCPTools, MCPResources, MCPTemplates and MCPPrompts give one list of the items of all pages.
	MCPTools     = "mcp.tools"
	MCPResources = "mcp.resources"
	MCPTemplates = "mcp.templates"
	MCPPrompts   = "mcp.prompts"
	// MCPDescribe gives the tool of that Name.
	MCPDescribe = "mcp.describe"
	// MCPCall, MCPRead and MCPPrompt give the server's result for the tool, URI or prompt in Name.
	MCPCall   = "mcp.call"
	MCPRead   = "mcp.read"
	MCPPrompt = "mcp.prompt"
)

// MCPRequests lists those.
func MCPRequests() []string {
	return []string{MCPServers, MCPGreet, MCPTools, MCPResources, MCPTemplates, MCPPrompts, MCPDescribe, MCPCall, MCPRead, MCPPrompt}
}

// MCPActs reports whether a type of request does more than list.
func MCPActs(kind string) bool { return kind == MCPCall || kind == MCPRead || kind == MCPPrompt }

// The types of request that only mcp-bridge --rpc takes.
const (
	// MCPDefine has the body MCPDefinitions.
	MCPDefine = "mcp.define"
	// MCPIntroduce is MCPServers that first waits, for Timeout at most, for the servers that have never been seen.
	MCPIntroduce = "mcp.introduce"
	// MCPListen has the events channel and notification, of one Server or of all, until it is cancelled.
	MCPListen = "mcp.listen"
	// MCPAck removes the notification whose id is Name.
	MCPAck = "mcp.ack"
	// MCPNotify sends the notification whose method is Name.
	MCPNotify = "mcp.notify"
)

// MCP is the body of a request to an MCP server.
//
// A failure of the kind cut or cancelled means that a call may have run. After any other, it has not, or the server has refused it.
type MCP struct {
	Server    string `json:"server,omitzero"`
	Name      string `json:"name,omitzero"`
	Arguments JSON   `json:"arguments,omitzero"`
	// Timeout is in seconds.
	Timeout float64 `json:"timeout,omitzero"`
	// NoStart has no program started. What is remembered may answer instead; else the failure is of the kind refused.
	NoStart bool `json:"no_start,omitzero"`
}

// MCPResult is the body of the done event that ends such a request.
type MCPResult struct {
	// Result is as the server wrote it.
	Result JSON `json:"result,omitzero"`
	// Remembered is set where the server is not running, and this is what it last gave.
	Remembered bool `json:"remembered,omitzero"`
	// Stderr is the end of the server's, beside a result with isError.
	Stderr string `json:"stderr,omitzero"`
}

// MCPProgress is the body of a progress event.
type MCPProgress struct {
	Progress float64 `json:"progress"`
	Total    float64 `json:"total,omitzero"`
	Message  string  `json:"message,omitzero"`
}

// MCPDefinitions gives a session servers of its own, as in the mcpServers of mcp.json but with no variables.
type MCPDefinitions struct {
	Servers map[string]JSON `json:"mcp_servers"`
}

// MCPServer is a server as it may be shown: with none of its secrets.
type MCPServer struct {
	Name string `json:"name"`
	// Transport is stdio, http or sse.
	Transport string `json:"transport"`
	// Target is its command or address.
	Target string `json:"target"`
	// Source is the file that defines it, unless a session does.
	Source  string `json:"source,omitzero"`
	Running bool   `json:"running,omitzero"`
	// Error says why its definition cannot be used.
	Error string `json:"error,omitzero"`
	// Greeting is the last that it gave, if any.
	Greeting *MCPGreeting `json:"greeting,omitzero"`
}

// MCPGreeting is what a server says of itself when it starts.
type MCPGreeting struct {
	// Name, Title and Version are the server's own.
	Name         string `json:"name,omitzero"`
	Title        string `json:"title,omitzero"`
	Version      string `json:"version,omitzero"`
	Instructions string `json:"instructions,omitzero"`
	Capabilities JSON   `json:"capabilities,omitzero"`
}

// MCPChannel is the body of a channel event: a channel server is, or is not, being listened to.
// One that has its capabilities comes before any of that server's notifications.
type MCPChannel struct {
	Server       string `json:"server"`
	Transport    string `json:"transport,omitzero"`
	Capabilities JSON   `json:"capabilities,omitzero"`
	Listening    bool   `json:"listening"`
	// Error says why not.
	Error string `json:"error,omitzero"`
}

// MCPNotification is the body of a notification event. It stays on disk until it is acknowledged.
type MCPNotification struct {
	// ID is not "id" in an event, where that is the request's. Ids sort in the order of arrival, and none comes twice.
	ID       string    `json:"notification"`
	Server   string    `json:"server"`
	Method   string    `json:"method"`
	Params   JSON      `json:"params,omitzero"`
	Received time.Time `json:"received"`
}

// MCPUse is a call that the model wants to make, in an approval; and once it has ended, the body of an mcp event.
type MCPUse struct {
	Server    string `json:"server"`
	Tool      string `json:"tool"`
	Arguments JSON   `json:"arguments,omitzero"`
	// Standing is set for a server under review: Yes or No where the agent would have decided so without asking.
	Standing string `json:"standing,omitzero"`
	// Outcome is set in the event.
	Outcome string `json:"outcome,omitzero"`
}

// The outcomes of a call.
const (
	MCPSucceeded = "succeeded"
	MCPFailed    = "failed"
	MCPUnknown   = "unknown"
)

// MCPPreview is what an entry in a file that is not trusted yet would do, as mcp-bridge preview gives it.
type MCPPreview struct {
	Name string `json:"name"`
	// Target is its command if it Starts one, and else its address.
	Target string `json:"target"`
	Starts bool   `json:"starts,omitzero"`
	// Helper is its headersHelper.
	Helper string `json:"helper,omitzero"`
	// Details has a line for each other member that decides what it runs or is given.
	Details []string `json:"details,omitempty"`
	// Variables names those of the user's that it may be given.
	Variables []string `json:"variables,omitempty"`
	// Replaces is set if the user has a server of that name.
	Replaces bool   `json:"replaces,omitzero"`
	Disabled bool   `json:"disabled,omitzero"`
	Error    string `json:"error,omitzero"`
}
