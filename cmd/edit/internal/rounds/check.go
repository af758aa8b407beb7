package rounds

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"kumi/lib/answer"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

// check runs the command in a shell of its own, which cleans and bounds its
// output, notices if it waits for input, and leaves none of its processes behind.
func (j *Job) check(ctx context.Context) error {
	shell, err := sibling.Start("shell", nil)
	if err != nil {
		return err
	}
	term.Warn("checking: %s", j.Check)
	shown := &answer.Lines{To: term.Stderr}
	var result wire.ShellResult
	err = shell.Do(ctx, wire.ShellRun, wire.ShellRequest{Command: j.Check, Timeout: math.MaxInt32}, &result, func(event rpc.Line) error {
		var output wire.Text
		if event.Type != wire.ShellOutput {
			return nil
		}
		if err := event.Decode(&output); err != nil {
			return err
		}
		return shown.Write(output.Text)
	})
	if err = cmp.Or(err, shown.End(), shell.Close()); err != nil {
		return err
	}
	if result.State != wire.Exited || result.Status == nil {
		return fmt.Errorf("the check waits for input; give --check a command that needs none")
	}
	if *result.Status == 0 {
		return nil
	}
	if err := j.Files.Refresh(ctx); err != nil { // the check itself may have formatted them
		return err
	}
	return mendable{
		fmt.Errorf("the check failed with status %d", *result.Status),
		fmt.Sprintf("%s%s\n\n$ %s\n%s\n[exit status %d]", j.Files.Editable, prompts.Notice("check-failed"), j.Check, strings.TrimRight(result.Output, "\n"), *result.Status),
	}
}
