package wire

// Open is the body of chat's open request.
type Open struct {
	// Conversation is a name or a directory. With Create, none means a new one.
	Conversation string `json:"conversation,omitzero"`
	Create       bool   `json:"create,omitzero"`
	// Peek takes no lock, and so allows only reading.
	Peek bool `json:"peek,omitzero"`
}

// Opened is the body of the done event that ends an open request.
type Opened struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
}

// Add is the body of chat's add request.
type Add struct {
	Message Message `json:"message"`
	Remarks
	// The rest describe an answer that was made elsewhere. Model stays with the
	// conversation, and Tools and Schema are those of its request, which a signature covers.
	Model  string `json:"model,omitzero"`
	Usage  *Usage `json:"usage,omitzero"`
	Tools  JSON   `json:"tools,omitzero"`
	Schema JSON   `json:"schema,omitzero"`
	Cut    bool   `json:"cut,omitzero"`
}

// Remarks are kept with a message for those who show it again. No model sees them.
type Remarks struct {
	// Notice marks a message in the user's role that a program wrote.
	Notice bool `json:"notice,omitzero"`
	// Edits are, for a call's result, what apply changed meanwhile.
	Edits *Edits `json:"edits,omitzero"`
	// Ran is, for a call's result, the command that the user had run in the call's place.
	Ran string `json:"ran,omitzero"`
}

// Turn is the body of chat's generate request: llm's, less the messages.
type Turn struct {
	Model     string          `json:"model,omitzero"`
	Tools     JSON            `json:"tools,omitzero"`
	Params    map[string]JSON `json:"params,omitempty"`
	AllowCut  bool            `json:"allow_cut,omitzero"`
	Schema    JSON            `json:"schema,omitzero"`
	Reasoning string          `json:"reasoning,omitzero"`
	// Media, if set, is how many of the newest messages with an image or the like send it. The others say that it is left out.
	Media *int `json:"media,omitzero"`
	// Write stores the answer, whole or cut.
	Write bool `json:"write,omitzero"`
}

// Compact is the body of chat's compact request.
type Compact struct {
	Model  string          `json:"model,omitzero"`
	Params map[string]JSON `json:"params,omitempty"`
	// Keep takes the place of the setting compaction.keep.
	Keep *int `json:"keep,omitzero"`
}

// Compacted is the body of a compacted event, and of the done event that ends a compact request.
type Compacted struct {
	// Replaced and Kept count messages. With none replaced, nothing was done.
	Replaced int `json:"replaced"`
	Kept     int `json:"kept"`
	// The tokens are estimates of the whole request.
	TokensBefore int `json:"tokens_before"`
	TokensAfter  int `json:"tokens_after"`
	// File holds the summary, unless it served one request that stores nothing.
	File string `json:"file,omitzero"`
}

// Meta is the body of chat's meta request, and of its done event. A request
// with no Value reads one.
type Meta struct {
	Key   string  `json:"key"`
	Value *string `json:"value,omitzero"`
}

// Added is the body of the done event that ends an add request: the names of the message's files.
type Added struct {
	Files []string `json:"files"`
}

// Read is the body of chat's read request.
type Read struct {
	// Last, if set, is how many of the newest messages are wanted.
	Last int `json:"last,omitzero"`
}

// Story is the body of the done event that ends a read request.
type Story struct {
	Messages []Stored `json:"messages"`
}

// Tail is the body of chat's tail request, which reads the last turns, and from then on how they change.
type Tail struct {
	// More takes in that many more of the earlier files, and the rest of their turn.
	More int `json:"more,omitzero"`
}

// Tailed is the body of the done event that ends it.
type Tailed struct {
	// Messages take the place of those that were given before, but for the first Same.
	Same     int      `json:"same"`
	Messages []Stored `json:"messages"`
	// Earlier counts the files before those.
	Earlier int `json:"earlier"`
	Spent
}

// Spent is what a whole conversation has used.
type Spent struct {
	Usage Usage `json:"usage"`
	// Unpriced counts the replies whose cost is not in Usage.
	Unpriced int `json:"unpriced"`
}

// Stored is a message as a conversation holds it.
type Stored struct {
	Message
	// Files are the names of the files that hold it.
	Files []string `json:"files,omitzero"`
	// Cut marks an answer that was not finished.
	Cut bool `json:"cut,omitzero"`
	// Model and Usage are known for an answer that chat stored.
	Model string `json:"model,omitzero"`
	Usage *Usage `json:"usage,omitzero"`
	Remarks
}

// IsAnswer reports whether it is a reply of the kind that ends a turn.
func (m Stored) IsAnswer() bool { return m.Role == Assistant && !m.Cut && len(m.ToolCalls) == 0 }

// Summary is the role of a summary among the stored messages.
const Summary = "summary"

// Watch is the body of chat's watch request.
type Watch struct {
	// Show names the values that each conversation of the list comes with.
	Show []string `json:"show,omitempty"`
}

// Changed is the body of the event by which a watch says that the open conversation may have changed.
type Changed struct {
	// Busy is set while a program has its lock.
	Busy bool `json:"busy"`
}

// Rewind is the body of chat's rewind request, which sets aside the message in File and all after it.
type Rewind struct {
	File string `json:"file"`
}

// KeepKey is the key of chat's meta whose value ends each summary, word for word.
const KeepKey = "keep"

// WorkspaceKey is the key under which the agent keeps a session's workspace.
const WorkspaceKey = "workspace"

// ParentKey is the key under which it keeps the name of a subagent's parent, and PlanKey that of the plan's steps.
const (
	ParentKey = "parent"
	PlanKey   = "plan"
)

// UserKey is the key under which the agent keeps whose session it is.
const UserKey = "user"
