package tree

import (
	"fmt"
	"os"
)

func environment(pid int) []byte {
	entries, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return entries
}
