// Package tree arranges the commands that a program lists in its --describe.
package tree

import (
	"slices"
	"strings"

	"kumi/lib/tool"
)

// Node is a command with those below it.
type Node struct {
	tool.DescribedCommand
	Below []*Node
}

// Of returns a program's root command.
func Of(program *tool.Description) *Node {
	nodes := map[string]*Node{}
	for _, command := range slices.Concat(program.Groups, program.Commands) {
		nodes[command.Name] = &Node{DescribedCommand: command}
	}
	for _, command := range program.Commands {
		for depth := len(command.Command); depth > 1; depth-- {
			above, node := nodes[strings.Join(command.Command[:depth-1], ".")], nodes[strings.Join(command.Command[:depth], ".")]
			if !slices.Contains(above.Below, node) {
				above.Below = append(above.Below, node)
			}
		}
	}
	return nodes[program.Name]
}

// Word is the command's own name.
func (n *Node) Word() string { return n.Command[len(n.Command)-1] }
