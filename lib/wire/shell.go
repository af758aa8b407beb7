package wire

// The types of shell's requests, and of the event that carries text as it is printed.
const (
	ShellRun       = "run"
	ShellInput     = "input"
	ShellWait      = "wait"
	ShellInterrupt = "interrupt"
	ShellState     = "state"
	ShellResume    = "resume"
	ShellOutput    = "output"
)

// ShellRequest is the body of shell's run, input and wait requests.
type ShellRequest struct {
	Command string `json:"command,omitzero"`
	// Input is sent as typed: a line needs its newline.
	Input string `json:"input,omitzero"`
	// Timeout is how many seconds to wait; 0 means the default.
	Timeout float64 `json:"timeout,omitzero"`
}

// The states of a command.
const (
	Exited  = "exited"
	Waiting = "waiting"
	Running = "running"
)

// ShellResult is the body of the done event that ends each of shell's requests.
type ShellResult struct {
	State string `json:"state"`
	// Status is the exit status, once State is Exited.
	Status *int `json:"status,omitzero"`
	// Output is the clean text since the last result, cut to its head and tail if long.
	Output string `json:"output"`
	// File holds the output, up to a cap, where Output was cut.
	File string `json:"file,omitzero"`
	// Notes say what happened to the shell itself, such as a restart.
	Notes []string `json:"notes,omitempty"`
	// Dir is the shell's working directory.
	Dir string `json:"dir,omitzero"`
}

// Surroundings is the body of the done event that ends shell's state request, and of its resume request.
type Surroundings struct {
	Dir string `json:"dir"`
	// Exports are those that commands have set or changed, and Unset those that they have removed.
	Exports map[string]string `json:"exports,omitempty"`
	Unset   []string          `json:"unset,omitempty"`
	// Shadowed names the shell's functions and aliases. Resume does not bring them back.
	Shadowed []string `json:"shadowed,omitempty"`
}
