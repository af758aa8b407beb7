package tree

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"kumi/lib/process"
)

func environment(pid int) []byte {
	entries, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return entries
}

// listsChildren is false where the kernel was built without such lists.
func listsChildren() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
}

func children(pid int) (found []int) {
	for _, thread := range process.NumbersIn(fmt.Sprintf("/proc/%d/task", pid)) {
		list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, thread))
		for word := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(word); err == nil {
				found = append(found, child)
			}
		}
	}
	return found
}
