package browser

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"kumi/lib/confine"
	"kumi/lib/files"
	"kumi/lib/wire"
	"kumi/util/browse/internal/cdp"
)

// download is saved under its id until it is whole.
type download struct {
	name  string
	began time.Time
	// refused says why it was cancelled.
	refused string
}

func (b *Browser) beginDownload(params gjson.Result) {
	id, j := params.Get("guid").Str, b.main.job
	if b.process == nil && j == nil {
		return // the user's own
	} else if t := b.tabWithID(params.Get("frameId").Str); t != nil && t.desk != b.main {
		return // a dump's, which the browser denies
	}
	d := &download{name: fileName(params.Get("suggestedFilename").Str), began: time.Now()}
	b.downloads[id] = d
	if b.main.current != nil {
		b.main.current.expected = never
	}
	// Outside the sandbox, a command that the user was not asked about writes no file.
	if b.Throwaway && os.Getenv(confine.Variable) == "" && (j == nil || !j.acts()) {
		b.refuseDownload(id, "only a click may save a file here; read it with fetch URL")
	}
}

func (j *job) downloadingSince(moment time.Time) bool {
	for _, d := range j.downloads {
		if j.desk == j.main && d.began.After(moment) {
			return true
		}
	}
	return false
}

func (b *Browser) refuseDownload(id, why string) {
	b.downloads[id].refused = why
	b.root.Send("Browser.cancelDownload", cdp.Params{"guid": id, "browserContextId": b.main.context})
}

func (b *Browser) followDownload(params gjson.Result) {
	id, state := params.Get("guid").Str, params.Get("state").Str
	d := b.downloads[id]
	if d == nil {
		return
	}
	if b.Throwaway && d.refused == "" && max(params.Get("receivedBytes").Int(), params.Get("totalBytes").Int()) > wire.MaxAttachment {
		b.refuseDownload(id, fmt.Sprintf("it is larger than %d MB", wire.MaxAttachment>>20))
	}
	if state == "inProgress" {
		return
	}
	delete(b.downloads, id)
	var err error
	path := filepath.Join(b.downloadDir, id)
	switch {
	case d.refused != "":
		_, err = os.Remove(path), errors.New(d.refused)
	case state != "completed":
		err = errors.New("it was cancelled or broke off")
	case b.process == nil:
		path = d.name + " to your browser's folder"
	default:
		path, err = renameBeside(path, d.name)
	}
	if err == nil {
		b.main.note("downloaded %s", path)
	} else if err = fmt.Errorf("%s was not downloaded: %w", d.name, err); b.main.job != nil && b.main.job.Command == "open" {
		b.main.job.failure = err
	} else {
		b.main.note("%v", err)
	}
}

// fileName makes a server's suggestion one plain name, which is not hidden and is no option.
func fileName(suggested string) string {
	name := strings.TrimLeft(strings.Map(func(r rune) rune {
		if r == '/' || !unicode.IsPrint(r) {
			return '_'
		}
		return r
	}, suggested), ".- ")
	if name == "" {
		return "download"
	}
	return strings.ToValidUTF8(name[max(0, len(name)-200):], "")
}

// renameBeside gives a file the first free name of NAME.EXT, NAME-2.EXT and so on.
func renameBeside(path, name string) (string, error) {
	extension := filepath.Ext(name)
	return files.RenameToFree(path, filepath.Join(filepath.Dir(path), strings.TrimSuffix(name, extension)), extension)
}
