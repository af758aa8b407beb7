package doctor

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/daemon"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

type printed struct {
	Text string `json:"text"`
}

// inScratch tries something within the timeout, with a folder of its own in parent.
func (d *Doctor) inScratch(ctx context.Context, parent string, try func(ctx context.Context, folder string) Finding) []Finding {
	folder, err := files.NewScratch(parent, "doctor")
	if err != nil {
		return []Finding{faultOf(err, "make "+parent+" a folder that you can write in")}
	}
	defer folder.Remove()
	ctx, stop := d.limited(ctx)
	defer stop()
	return []Finding{try(ctx, folder.Path)}
}

func (d *Doctor) checkSandbox(ctx context.Context) []Finding {
	return d.inScratch(ctx, os.TempDir(), func(ctx context.Context, folder string) Finding {
		var output printed
		probe := filepath.Join(folder, "written")
		err := sibling.Call{}.Ask(ctx, &output, "sandbox", "--workspace", folder, "--read-only", "--", "/bin/sh", "-c", `(: >"$0") 2>/dev/null; echo ran`, probe)
		const byHand = "see what sandbox --explain says"
		switch _, unwritten := os.Stat(probe); {
		case exit.Status(err) == exit.Missing && !d.needsSandbox():
			finding := warningOf(err, byHand)
			finding.Detail += "\nthe agent's read and auto modes need it"
			return finding
		case err != nil:
			return faultOf(err, byHand)
		case unwritten == nil:
			return Finding{Status: Fault, Detail: "a command wrote where it may only read", Fix: "use neither read nor auto mode, and " + byHand}
		case output.Text != "ran\n":
			return Finding{Status: Fault, Detail: "a command did not run in it", Fix: byHand}
		default:
			return fine("it runs a command, and refuses its write")
		}
	})
}

func (d *Doctor) needsSandbox() bool {
	here, _ := unix.Getwd()
	mode := d.settings.AgentIn(here).Mode
	return mode == wire.ModeRead || mode == wire.ModeAuto
}

// checkBrowser has a runtime folder of its own, since a browser that is up already would pass whatever the settings now say.
func (d *Doctor) checkBrowser(ctx context.Context) []Finding {
	const byHand = "check that the browser starts by hand, or name another in browse.program"
	runtime, err := daemon.RuntimeDir()
	if err != nil {
		return []Finding{faultOf(err, byHand)}
	}
	return d.inScratch(ctx, runtime, func(ctx context.Context, folder string) Finding {
		var output printed
		apart := sibling.Call{Env: []string{"XDG_RUNTIME_DIR=" + folder}}
		err := apart.Ask(ctx, &output, "browse", d.timeoutFlag(), "dump", `data:text/html,<script>document.write("sum " + (20 + 22))</script>`)
		closing, stop := d.limited(context.WithoutCancel(ctx))
		defer stop()
		_ = apart.Ask(closing, &printed{}, "browse", "close") // else it ends once idle
		switch {
		case exit.Status(err) == exit.Missing && d.settings.Browse.Program == "":
			finding := warningOf(err, byHand)
			finding.Detail += "\nbrowse and fetch --render need one"
			return finding
		case err != nil:
			return faultOf(err, byHand)
		case !strings.Contains(output.Text, "sum 42"):
			return Finding{Status: Fault, Detail: "it did not run a page's script", Fix: byHand}
		default:
			return fine("it loads a page, and runs its script")
		}
	})
}
