package draw

// Markdown is the body of render's html request.
type Markdown struct {
	Text string `json:"text"`
	// Rich asks for colours in code, task lists, and marks on images and paths. Growing says that more text will follow.
	Rich    bool `json:"rich,omitzero"`
	Growing bool `json:"growing,omitzero"`
}

// HTML is the body of the done event that ends it.
type HTML struct {
	// Final stands for the first Taken bytes of Markdown that is growing, which need not be sent again. Text is the rest.
	Final string `json:"final,omitzero"`
	Taken int    `json:"taken,omitzero"`
	Text  string `json:"text"`
}
