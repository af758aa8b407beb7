package system

import "context"

// Skills returns the part of the system prompt that lists the skills, or "", and
// the paths that a sandbox must let the model read for it to use them.
func Skills(ctx context.Context) (section string, readable []string) { return "", nil }
