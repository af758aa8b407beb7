package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const maxTitle = 72

// Listing is one line of the list of conversations.
type Listing struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
	// Messages counts what the user and the assistant said.
	Messages int    `json:"messages"`
	Title    string `json:"title"`
}

// List returns every conversation, the newest first. With no index to read it
// must visit each, so it spends as few system calls as it can, on every core.
func List() ([]Listing, error) {
	path, err := root()
	if err != nil {
		return nil, err
	}
	parent, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return []Listing{}, nil
	} else if err != nil {
		return nil, err
	}
	defer parent.Close()
	names, err := parent.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	listings, parentFD := make([]Listing, len(names)), int(parent.Fd())
	var workers sync.WaitGroup
	for first, count := 0, runtime.NumCPU(); first < count; first++ {
		workers.Go(func() {
			buffer := make([]byte, 32<<10)
			for i := first; i < len(names); i += count {
				listings[i] = describe(parentFD, names[i], buffer)
			}
		})
	}
	workers.Wait()
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return l.Name == "" })
	slices.SortFunc(listings, func(a, b Listing) int { return cmp.Or(b.Updated.Compare(a.Updated), strings.Compare(a.Name, b.Name)) })
	return listings, nil
}

func describe(parent int, name string, buffer []byte) Listing {
	if strings.HasPrefix(name, ".") {
		return Listing{}
	}
	dir, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		if !errors.Is(err, unix.ENOTDIR) {
			term.Warn("leaving out %s: %v", name, err)
		}
		return Listing{}
	}
	defer func() { _ = unix.Close(dir) }()
	listing := Listing{Name: name}
	var titles []string
	var newest, firstNumber int64
	firstQuestion := ""
	for _, entry := range entriesOf(dir, buffer) {
		number, kind, ok := parseName(entry)
		if !ok {
			if i := slices.Index([]string{"title.txt", "meta"}, entry); i >= 0 {
				titles = slices.Insert(titles, min(i, len(titles)), titleFiles[i])
			}
			continue
		}
		if kind == wire.User || kind == wire.Assistant || kind == kindCut {
			listing.Messages++
		}
		if newest = max(newest, number); kind == wire.User && (firstQuestion == "" || number < firstNumber) {
			firstQuestion, firstNumber = entry, number
		}
	}
	var stat unix.Stat_t
	if newest == 0 && unix.Fstat(dir, &stat) == nil {
		newest = stat.Mtim.Nano()
	}
	listing.Updated = time.Unix(0, newest)
	for _, source := range append(titles, firstQuestion) {
		if listing.Title = firstLine(dir, source, buffer[:512]); listing.Title != "" {
			break
		}
	}
	return listing
}

func entriesOf(dir int, buffer []byte) (names []string) {
	for {
		n, err := unix.ReadDirent(dir, buffer)
		if err != nil || n <= 0 {
			return names
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func firstLine(dir int, name string, buffer []byte) string {
	start, _ := readAt(dir, name, buffer)
	text, err := input.Decode(name, input.WholeRunes(start))
	if err != nil {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line = strings.Join(strings.Fields(line), " ")
	if runes := []rune(line); len(runes) > maxTitle {
		return string(runes[:maxTitle-1]) + "…"
	}
	return line
}
