// Package vault keeps pages in a folder that Obsidian opens, under Obsidian's rules for names and links.
//
// It stores nothing but the pages, so any program may change them. Each file is opened through
// an os.Root, which no path or symlink can leave. Writers take turns by a lock on the folder.
package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/wire"
	"kumi/util/wiki/internal/page"
)

// Vault is an open folder. It serves one request at a time.
type Vault struct {
	// Dir has no symlink in it.
	Dir string
	// Notes are lines for stderr.
	Notes []string
	// Drafts may outlast the request.
	Drafts *Drafts

	root   *os.Root
	ignore *ignore
}

// Open opens a folder that exists. Git's rules are for one that is read in place: the
// notes that a user keeps out of git belong to their wiki all the same.
func Open(dir string, gitRules bool) (*Vault, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Vault{Dir: dir, root: root, ignore: newIgnore(dir, gitRules)}, nil
}

// Close closes the folder.
func (v *Vault) Close() error { return v.root.Close() }

func (v *Vault) skip(file string, err error) {
	v.Notes = append(v.Notes, fmt.Sprintf("skipped %s: %v", file, Cause(err)))
}

// Cause returns an error without the system call and the path.
func Cause(err error) error {
	if failure, isPath := errors.AsType[*fs.PathError](err); isPath {
		return failure.Err
	}
	return err
}

var errLink = errors.New("it is a symlink, and none is followed")

// walk returns, in order, the plain files that are wanted, and apart from them the symlinks.
func (v *Vault) walk(wanted func(file string, isFolder bool) bool) (files, links []string) {
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		entries, err := os.ReadDir(filepath.Join(v.Dir, folders[0]))
		if err != nil {
			v.skip(folders[0], err)
		}
		for _, entry := range entries {
			switch file := path.Join(folders[0], entry.Name()); {
			case !wanted(file, entry.IsDir()):
			case entry.IsDir():
				folders = append(folders, file)
			case entry.Type().IsRegular():
				files = append(files, file)
			case entry.Type() == fs.ModeSymlink:
				links = append(links, file)
			}
		}
	}
	slices.Sort(files)
	return files, links
}

// files returns all that is neither hidden nor ignored, attachments included.
func (v *Vault) files() []string {
	files, _ := v.walk(v.Shows)
	return files
}

// List returns the pages and documents in a folder and below it, and how many files of other kinds are there.
func (v *Vault) List(folder string) (found []string, others int, err error) {
	prefix := ""
	if folder = path.Clean(folder); folder != "." {
		if err := checkInside(folder); err != nil {
			return nil, 0, err
		}
		prefix = fold(folder) + "/"
	}
	files, links := v.walk(func(file string, isFolder bool) bool {
		return v.Shows(file, isFolder) && (prefix == "" || strings.HasPrefix(fold(file), prefix) || isFolder && strings.HasPrefix(prefix, fold(file)+"/"))
	})
	for _, link := range links {
		v.skip(link, errLink)
	}
	if prefix != "" && files == nil {
		return nil, 0, fmt.Errorf("there is no folder %q with pages; wiki list shows them all", folder)
	}
	all := len(files)
	found = slices.DeleteFunc(files, func(file string) bool { return !IsReadable(file) })
	return found, all - len(found), nil
}

// Find returns the file that a name means: one that a link would lead to, or else the page with that alias.
func (v *Vault) Find(name string) (string, error) {
	files := v.files()
	return v.find(name, files, newNames(files))
}

func (v *Vault) find(name string, files []string, n names) (string, error) {
	if file, err := n.one(name); file != "" || err != nil {
		return file, err
	}
	aliases, unreadable := v.aliases(files)
	switch pages := aliases[fold(name)]; len(pages) {
	case 0:
		return "", errors.Join(missing(name), unreadable)
	case 1:
		return pages[0], nil
	default:
		return "", fmt.Errorf("%q is an alias of %d pages; name one: %s", name, len(pages), strings.Join(pages[:min(len(pages), 8)], ", "))
	}
}

func missing(name string) error {
	return fmt.Errorf("there is no page %.80q; find it with wiki list or wiki search", name)
}

// aliases returns the pages of each, by its folded form, and the fault of the first page that cannot be read.
func (v *Vault) aliases(files []string) (pages map[string][]string, unreadable error) {
	pages = map[string][]string{}
	for _, file := range files {
		properties, err := v.properties(file)
		if err != nil && unreadable == nil {
			unreadable = fmt.Errorf("the aliases of %s are not known: %w", file, Cause(err))
		}
		for _, alias := range properties.Aliases {
			if key := fold(alias); !slices.Contains(pages[key], file) {
				pages[key] = append(pages[key], file)
			}
		}
	}
	return pages, unreadable
}

func (v *Vault) properties(file string) (page.Properties, error) {
	if !IsPage(file) {
		return page.Properties{}, nil
	}
	text, _, err := v.load(file)
	return page.PropertiesOf(text), err
}

// content returns the bytes of a plain file.
func (v *Vault) content(file string) ([]byte, error) {
	opened, err := v.root.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > wire.MaxAttachment:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", wire.MaxAttachment>>20)
	}
	content := make([]byte, info.Size())
	size, err := io.ReadFull(opened, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // an editor is saving it
		err = nil
	}
	return content[:size], err
}

// load returns a page's text, and apart from it the byte order mark of UTF-8 that it may start with.
func (v *Vault) load(file string) (text, mark string, err error) {
	content, err := v.content(file)
	if err != nil {
		return "", "", err
	}
	if bytes.HasPrefix(content, []byte("\ufeff")) {
		mark = "\ufeff"
	}
	text, err = decode(content)
	return text, mark, err
}

// eachPage visits the pages among files, and names those that cannot be read.
func (v *Vault) eachPage(ctx context.Context, files []string, visit func(file, text, mark string)) error {
	for _, file := range files {
		if !IsPage(file) || ctx.Err() != nil {
			continue
		}
		if text, mark, err := v.load(file); err != nil {
			v.skip(file, err)
		} else {
			visit(file, text, mark)
		}
	}
	return context.Cause(ctx)
}
