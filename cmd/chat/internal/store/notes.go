package store

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/dirs"
	"kumi/lib/wire"
)

const (
	metaDir       = ".meta"
	formatVersion = "1"
)

// note is what a file's text cannot say.
type note struct {
	File   string       `json:"file"`
	CallID string       `json:"call_id,omitzero"`
	Opaque *wire.Opaque `json:"opaque,omitzero"`
	// Covers is the hash of all that the opaque block's signature vouches for.
	Covers string      `json:"covers,omitzero"`
	Model  string      `json:"model,omitzero"`
	Usage  *wire.Usage `json:"usage,omitzero"`
	// Size is the bytes of the messages that Usage counts, so that a later edit can be set against it.
	Size        int               `json:"size,omitzero"`
	Attachments []wire.Attachment `json:"attachments,omitempty"`
	wire.Remarks
}

// notes is .meta/messages.jsonl: a log, so that a step appends one line and a
// long conversation opens with one read. A note is written before its file, so
// a line that a crash tore belongs to no message.
type notes struct {
	byFile map[string]note
	log    *os.File
}

func notesPath(dir string) string { return filepath.Join(dir, metaDir, "messages.jsonl") }

// keepFor keeps the notes on these files and no others. It reads the log only if one of them is new here.
func (n *notes) keepFor(dir string, held []*file) error {
	earlier, missing := n.byFile, map[string]*file{}
	n.byFile = make(map[string]note, len(held))
	for _, f := range held {
		if kept, found := earlier[f.name]; !f.noted {
			missing[f.name] = f
		} else if found {
			n.remember(kept)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if err := n.load(dir, missing, func(whole note) note { return whole }); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, f := range missing {
		f.noted = true
	}
	return nil
}

// load keeps that part of each note on the wanted files.
func (n *notes) load(dir string, wanted map[string]*file, part func(note) note) error {
	log, err := os.Open(notesPath(dir))
	if err != nil {
		return err
	}
	defer log.Close()
	lines := bufio.NewScanner(log)
	for lines.Buffer(make([]byte, 64<<10), math.MaxInt); lines.Scan(); {
		var read note
		if wanted[gjson.GetBytes(lines.Bytes(), "file").Str] != nil && wire.Decode(lines.Bytes(), &read) == nil {
			n.remember(part(read))
		}
	}
	return lines.Err()
}

func (n *notes) remember(added note) {
	if n.byFile == nil {
		n.byFile = map[string]note{}
	}
	n.byFile[added.File] = added
}

func (n *notes) add(dir string, added []note) (err error) {
	var lines []byte
	if n.log == nil {
		if n.log, err = os.OpenFile(notesPath(dir), os.O_RDWR|os.O_CREATE|os.O_APPEND, dirs.FileMode); err != nil {
			return err
		}
		if endsMidLine(n.log) {
			lines = append(lines, '\n')
		}
	}
	for _, note := range added {
		line, err := wire.Encode(note)
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
		n.remember(note)
	}
	_, err = n.log.Write(lines)
	return err
}

func endsMidLine(log *os.File) bool {
	info, err := log.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	last := make([]byte, 1)
	_, err = log.ReadAt(last, info.Size()-1)
	return err != nil || last[0] != '\n'
}

func versionPath(dir string) string { return filepath.Join(dir, metaDir, "version") }

func checkVersion(dir string) error {
	content, _ := os.ReadFile(versionPath(dir))
	if version := strings.TrimSpace(string(content)); version != "" && version != formatVersion {
		return fmt.Errorf("%s is in format %.20s, and this kumi reads format %s; upgrade kumi", dir, version, formatVersion)
	}
	return nil
}

// ensureMeta makes .meta, which a conversation from elsewhere may lack.
func ensureMeta(dir string) error {
	if _, err := os.Stat(versionPath(dir)); err == nil {
		return nil
	}
	if err := os.Mkdir(filepath.Join(dir, metaDir), dirs.DirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.WriteFile(versionPath(dir), []byte(formatVersion+"\n"), dirs.FileMode)
}
