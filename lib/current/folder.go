package current

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// SessionFlags returns --session and -c, for a program whose work belongs to a folder.
func SessionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "session", Usage: "work in the conversation `NAME`, made if it is new"},
		&cli.BoolFlag{Name: "continue", Aliases: []string{"c"}, Usage: "continue the latest session in this folder"},
	}
}

// Session returns the conversation that those flags ask for; with neither, a new one.
func Session(cmd *cli.Command) (wire.Open, error) {
	name := cmd.String("session")
	if cmd.IsSet("session") && (cmd.Bool("continue") || name == "") {
		return wire.Open{}, tool.Usagef(cmd, "--session needs a name, and cannot go with -c")
	}
	if !cmd.Bool("continue") {
		return wire.Open{Conversation: name, Create: true}, nil
	}
	if name = Latest(); name == "" {
		return wire.Open{}, tool.Usagef(cmd, "there is no session to continue in this folder: leave out -c, or give --session NAME")
	}
	return wire.Open{Conversation: name}, nil
}

// Latest returns the directory of this program's latest session in this folder, or "".
func Latest() string {
	path, _ := folderRecord(".")
	dir, _ := os.Readlink(path)
	return dir
}

// SetSession makes the session in dir this program's latest in the folders. One that
// an agent starts inside its own shell does not count: -c means the user's.
func SetSession(dir string, folders ...string) {
	if term.InAgent() {
		return
	}
	for _, folder := range slices.Compact(folders) {
		path, err := folderRecord(folder)
		if err == nil {
			err = files.Point(path, dir)
		}
		if err != nil {
			term.Warn("-c will not find this session: %v", err)
		}
	}
}

func folderRecord(folder string) (string, error) {
	here, err := filepath.Abs(folder)
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil {
		return "", err
	}
	return dirs.State("latest", fmt.Sprintf("%s.%x", term.Program, sha256.Sum256([]byte(here))))
}
