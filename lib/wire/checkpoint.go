package wire

// Saved is the data of checkpoint save --json.
type Saved struct {
	ID string `json:"id"`
	// Uncovered says, a sentence each, what the checkpoint could not hold.
	Uncovered []string `json:"uncovered,omitempty"`
	// Changed is set by save --end if anything differs from the checkpoint that it ends.
	Changed bool `json:"changed,omitzero"`
}

// Restored is the data of checkpoint restore --json. Paths are within the workspace.
type Restored struct {
	// Undo is the checkpoint that takes the restore back. It is empty if there was nothing to do.
	Undo    string   `json:"undo,omitzero"`
	Changed []string `json:"changed,omitempty"`
	// Left are the files and refs that were changed since, and so were left alone.
	Left []string `json:"left,omitempty"`
	// Uncovered says, a sentence each, what changed and stays so, since a checkpoint did not hold it.
	Uncovered []string `json:"uncovered,omitempty"`
	// Partial is set by lib/undo where something that the spans changed was left, or was not covered.
	Partial bool `json:"partial,omitzero"`
	// Failed says, a sentence each, what could not be put back.
	Failed []string `json:"failed,omitempty"`
}
