package wire

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"kumi/lib/exit"
)

// The agent's modes, from the strictest to the loosest.
const (
	ModeRead = "read"
	ModeAsk  = "ask"
	ModeAuto = "auto"
	ModeYolo = "yolo"
)

// Modes lists them in that order.
var Modes = []string{ModeRead, ModeAsk, ModeAuto, ModeYolo}

// ModeMeanings says what each does, for a person.
var ModeMeanings = map[string]string{
	ModeRead: "looks, and changes nothing",
	ModeAsk:  "asks before a command that does more than read",
	ModeAuto: "works unasked inside the sandbox",
	ModeYolo: "runs everything unasked and unconfined",
}

// ReasoningDefault has a Set leave it to the model again.
const ReasoningDefault = "default"

// Prompt is the body of agent's prompt request. One that is sent during a turn
// joins that turn at its next step, and ends then.
type Prompt struct {
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// About, if set, is what memory and the wiki are searched for: the sender's words, without what a driver has put around them.
	About string `json:"about,omitzero"`
	// Schema and Check take the place of --schema and --check for this turn.
	Schema JSON   `json:"schema,omitzero"`
	Check  string `json:"check,omitzero"`
	// Key makes it safe to send again. If the last turn had this key, that turn goes on, or gives its answer again.
	Key string `json:"key,omitzero"`
	// Resume, with no text, goes on with the last turn, as its key would.
	Resume bool `json:"resume,omitzero"`
	// MaxCost, in US dollars, holds for this turn where it is below the session's limit.
	MaxCost float64 `json:"max_cost,omitzero"`
}

// Outcome is the body of the done event that ends a prompt.
type Outcome struct {
	Answer
	Steps int   `json:"steps"`
	Usage Usage `json:"usage"`
	// Joined is set, and nothing else, if the message went into a turn that was under way.
	Joined bool `json:"joined,omitzero"`
}

// Set is the body of agent's set request. With nothing set, it only asks for the Session.
type Set struct {
	Model     string `json:"model,omitzero"`
	Mode      string `json:"mode,omitzero"`
	Reasoning string `json:"reasoning,omitzero"`
	// System is the session's extra system text.
	System *string `json:"system,omitzero"`
	// MCPServers takes the place of the session's own servers, as in MCPDefinitions.
	MCPServers map[string]JSON `json:"mcp_servers,omitzero"`
	// Unattended keeps the session from becoming the one that agent -c continues.
	Unattended bool `json:"unattended,omitzero"`
	// Review names the MCP servers of which every call is put to the driver, in every mode.
	Review []string `json:"review,omitzero"`
	// User is whose session it is. It can be set once, before the first turn.
	User string `json:"user,omitzero"`
	// Shared says that several people speak in the session, which then has memories of its own and nobody else's.
	Shared bool `json:"shared,omitzero"`
	// Refuse adds to what is refused unasked, in every mode.
	Refuse []Subject `json:"refuse,omitzero"`
	// Subagents has the events of subagents passed on, each as a SubagentEvent.
	Subagents bool `json:"subagents,omitzero"`
}

// SubagentEvent is the body of a subagent event: one of that subagent's own, up to its done or error.
type SubagentEvent[Body any] struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Body Body   `json:"body"`
}

// Subject is what an Approval is about.
type Subject struct {
	About   string `json:"about"`
	Subject string `json:"subject"`
}

const longestUser = 256

// CheckUser refuses an id that would not be read back as it was stored.
func CheckUser(user string) error {
	if user == "" || len(user) > longestUser || user != strings.TrimSpace(user) || strings.ContainsFunc(user, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return exit.Errorf(exit.Usage, "%.60q cannot be a user's id; use 1 to %d bytes of printable text, with no space at an end", user, longestUser)
	}
	return nil
}

// Menu is the body of the done event that ends a menu request.
type Menu struct {
	// Models are those that the settings name.
	Models    []string   `json:"models"`
	Templates []Template `json:"templates"`
}

// Template is one that a user can send as /NAME.
type Template struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
}

// Expand is the body of agent's expand request. Input is what was typed after /NAME.
type Expand struct {
	Name  string `json:"name"`
	Input string `json:"input,omitzero"`
}

// Session is the body of a session event, and of the done event that ends open and set.
type Session struct {
	// Opened is empty until a new session has its first prompt.
	Opened
	// Model is the full name, and Context its limit in tokens, where known.
	Model     string `json:"model,omitzero"`
	Context   int    `json:"context,omitzero"`
	Mode      string `json:"mode"`
	Reasoning string `json:"reasoning,omitzero"`
	User      string `json:"user,omitzero"`
	Workspace string `json:"workspace,omitzero"`
	// Instructions are the files that went into the system prompt.
	Instructions []string `json:"instructions,omitempty"`
	Plan         []Step   `json:"plan,omitempty"`
}

// Status is the body of the status event that follows each step.
type Status struct {
	// Steps counts the turn's, and Usage the session's since it was opened. Both include subagents.
	Steps int   `json:"steps"`
	Usage Usage `json:"usage"`
	// ContextUsed is the size in tokens of the last request and its answer.
	ContextUsed int `json:"context_used"`
}

// Action is what a call asks of the shell, and the body of a command event.
type Action struct {
	// CallID is empty for a command of the user's, such as the check.
	CallID string `json:"call_id,omitzero"`
	ShellRequest
}

// Output is the body of an output event.
type Output struct {
	CallID string `json:"call_id,omitzero"`
	Text   string `json:"text"`
}

// Result is the body of a result event. Error is set if the shell did nothing.
type Result struct {
	CallID string `json:"call_id,omitzero"`
	*ShellResult
	Error string `json:"error,omitzero"`
	// Refused is what was asked for, if it was not allowed and so had no command event.
	Refused *ShellRequest `json:"refused,omitzero"`
}

// What an approval can be about.
const (
	AboutCommand  = "command"
	AboutInput    = "input"
	AboutOutside  = "outside"
	AboutHost     = "host"
	AboutModel    = "model"
	AboutSubagent = "subagent"
	AboutMCP      = "mcp"
	AboutKeep     = "keep"
	AboutMedia    = "media"
	AboutLimit    = "limit"
)

// Approval is the body of an approval event: a question that waits for an approve request.
type Approval struct {
	Approval int    `json:"approval"`
	About    string `json:"about"`
	CallID   string `json:"call_id,omitzero"`
	// Subject is exactly what is asked about: the command, the input, the host or the model.
	Subject string `json:"subject,omitzero"`
	// Question is one sentence for a person.
	Question string `json:"question"`
	// Diff is what an apply in the command would change.
	Diff string `json:"diff,omitzero"`
	// Edits is the same, by file.
	Edits *Edits `json:"edits,omitzero"`
	// Choices are the answers besides yes and no.
	Choices []Choice `json:"choices,omitempty"`
	// Subagent names the conversation of the subagent that asks.
	Subagent string `json:"subagent,omitzero"`
	// Cost is the turn's so far, in US dollars, where the limit is on that.
	Cost float64 `json:"cost,omitzero"`
	// MCP is set for the call of an MCP tool.
	MCP *MCPUse `json:"mcp,omitzero"`
}

// Choice is an answer, and what it does in words for a person.
type Choice struct {
	Answer string `json:"answer"`
	Label  string `json:"label"`
}

// The answers to an approval. Edit is only a Choice: it is sent as Yes with a Command.
const (
	Yes         = "yes"
	No          = "no"
	Edit        = "edit"
	Always      = "always"
	Registries  = "registries"
	AutoSession = "auto"
	AutoProject = "auto-project"
)

// Key returns the letter that is typed for a choice on a terminal, or "".
func (c Choice) Key() string {
	return map[string]string{Edit: "e", Always: "a", Registries: "r", AutoSession: "s", AutoProject: "p"}[c.Answer]
}

// Approve is the body of an approve request, and of the answered event that ends each approval.
type Approve struct {
	Approval int    `json:"approval"`
	Answer   string `json:"answer"`
	// Reason goes to the model with a no.
	Reason string `json:"reason,omitzero"`
	// Notice goes in its place where the driver has decided, and not a person.
	Notice string `json:"notice,omitzero"`
	// Command runs in place of the one that was asked about.
	Command string `json:"command,omitzero"`
}

// TakeBack is the body of agent's undo, rewind and diff requests.
type TakeBack struct {
	// Turns counts back from the last; 0 means 1.
	Turns int `json:"turns,omitzero"`
	// All is for diff: every turn of the session.
	All bool `json:"all,omitzero"`
	// File is for rewind, in place of Turns: the file of the message that began the earliest turn.
	File string `json:"file,omitzero"`
}

// TakenBack is the body of the done event that ends undo and rewind.
type TakenBack struct {
	Restored
	// Text is, after a rewind, the earliest message that was taken back.
	Text string `json:"text,omitzero"`
}

// namedFiles is how many of the files that were taken back are named.
const namedFiles = 12

// Report tells a person what was restored, and of the way back if there is one. The faults are what was not.
func (t TakenBack) Report(wayBack string) (notes, faults []string) {
	named := strings.Join(t.Changed[:min(len(t.Changed), namedFiles)], ", ")
	switch more := len(t.Changed) - namedFiles; {
	case more > 0:
		notes = append(notes, fmt.Sprintf("restored %s and %d more", named, more))
	case named != "":
		notes = append(notes, "restored "+named)
	case len(t.Left)+len(t.Failed)+len(t.Uncovered) == 0:
		notes = append(notes, "no file needed restoring")
	}
	if len(t.Changed) > 0 && t.Undo != "" && wayBack != "" {
		notes = append(notes, wayBack+" brings the changes back")
	}
	if len(t.Left) > 0 {
		faults = append(faults, "changed since, and so left alone: "+strings.Join(t.Left, ", "))
	}
	if len(t.Failed) > 0 {
		faults = append(faults, "not restored: "+strings.Join(t.Failed, ", "))
	}
	return slices.Concat(notes, t.Uncovered), faults
}

// Turns is the body of the done event that ends a turns request: the first line of each turn's message, the oldest first.
type Turns struct {
	Turns []string `json:"turns"`
}
