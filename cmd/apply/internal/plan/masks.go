package plan

import (
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/apply/internal/reply"
	"kumi/lib/secret"
)

// checkMasks refuses a block that takes what the agent showed in place of a secret for the file's own text.
func checkMasks(at *place, block reply.Block) error {
	if mask := at.foreignMask(slices.Concat(block.Anchors, block.Target)); mask != "" {
		return fmt.Errorf("the target holds %s, which stands for a secret that you were not shown, so the file does not have that text; "+
			"target only lines with no mask, or change a part of the line with sed", mask)
	}
	if mask := at.foreignMask(block.Replacement); mask != "" {
		return fmt.Errorf("the new lines hold %s, which stands for a secret and is not its value; "+
			"leave the secret's line as it is, have the code read the variable, or ask the user to fill it in", mask)
	}
	return nil
}

// foreignMask returns the first mask in lines that the file did not hold before the reply.
func (at *place) foreignMask(lines []string) string {
	for _, line := range lines {
		for mask := range secret.Masks(line) {
			if !at.ownMasks()[mask] {
				return mask
			}
		}
	}
	return ""
}

func (at *place) ownMasks() map[string]bool {
	if at.masks == nil {
		content := ""
		if at.now != nil {
			content = at.now.Content // which a rename may have brought here
		} else if at.was != nil {
			content = at.was.Content
		}
		at.masks = map[string]bool{}
		for mask := range secret.Masks(strings.ReplaceAll(content, "\x00", "")) { // a mask is ASCII, also in UTF-16
			at.masks[mask] = true
		}
	}
	return at.masks
}
