package source

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"strconv"
	"strings"

	"kumi/lib/files"
)

const maxEntries = 500_000

// commitTree is the files of one commit.
type commitTree struct {
	folders  map[string][]node
	objects  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	// scratch is the repository that was fetched.
	scratch *files.Scratch
}

var gitModes = map[string]fs.FileMode{"040000": fs.ModeDir, "120000": fs.ModeSymlink, "160000": fs.ModeIrregular, "100755": 0o755}

// index lists a commit by folder, from where g.dir is in its repository.
func (g git) index(ctx context.Context, commit string) (map[string][]node, error) {
	listing, stop := context.WithCancel(ctx)
	defer stop()
	cmd := g.command(listing, "ls-tree", "-r", "-t", "-l", "-z", commit)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	folders, lines := map[string][]node{}, bufio.NewReader(stdout)
	for count := 0; ; count++ {
		line, err := lines.ReadSlice(0)
		if errors.Is(err, io.EOF) {
			break
		}
		facts, name, _ := strings.Cut(strings.TrimSuffix(string(line), "\x00"), "\t")
		words := strings.Fields(facts)
		if err != nil || len(words) != 4 || count == maxEntries {
			stop()
			_ = cmd.Wait()
			return nil, fmt.Errorf("the repository has more than %d files, or a path of over 4 KB; get the skill's folder yourself, and install that", maxEntries)
		}
		size, _ := strconv.ParseInt(words[3], 10, 64)
		folder, _ := path.Split(name)
		folder = cmp.Or(strings.TrimSuffix(folder, "/"), ".")
		folders[folder] = append(folders[folder], node{name, gitModes[words[0]], size, words[2]})
	}
	if err := cmd.Wait(); err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("git cannot list the commit %s: %w", commit, err))
	}
	return folders, nil
}

func openCommit(ctx context.Context, g git, commit string, scratch *files.Scratch) (_ *commitTree, err error) {
	t := &commitTree{scratch: scratch, objects: g.command(ctx, "cat-file", "--batch")}
	if t.folders, err = g.index(ctx, commit); err != nil {
		return nil, err
	}
	if t.requests, err = t.objects.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := t.objects.StdoutPipe()
	if err != nil {
		return nil, err
	}
	t.replies = bufio.NewReader(replies)
	return t, t.objects.Start()
}

func (t *commitTree) list(folder string) ([]node, error) { return t.folders[folder], nil }

func (t *commitTree) read(file node) ([]byte, error) {
	_, _ = fmt.Fprintln(t.requests, file.id)
	if header, _ := t.replies.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", file.id, file.size) {
		return nil, fmt.Errorf("git cannot read %q", file.path)
	}
	content := make([]byte, file.size+1)
	_, err := io.ReadFull(t.replies, content)
	return content[:file.size], err
}

func (t *commitTree) Close() error {
	_ = t.requests.Close()
	_ = t.objects.Cancel()
	_ = t.objects.Wait()
	t.scratch.Remove()
	return nil
}
