package restore

import (
	"slices"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/state"
)

// keepFolders keeps each folder in which something stays.
func (p *Plan) keepFolders() {
	for path, e := range p.now.Paths {
		if p.target.Paths[path] == nil || e.Inode == 0 && e.IsFile() { // a packed ref needs no folder
			continue
		}
		for folder, _ := state.Split(path); p.now.Paths[folder].IsFolder() && !p.target.Paths[folder].IsFolder(); folder, _ = state.Split(folder) {
			if p.target.Paths[folder] != nil {
				p.left[folder] = true
			}
			p.set(folder, p.now.Paths[folder])
		}
	}
}

// makeFolders gives each path that comes back the folders above it, unless something else stands there now.
func (p *Plan) makeFolders(spans []compare.Span) {
	for _, step := range p.steps() {
		if step.To == nil || step.To.Path == p.now.Outside {
			continue
		}
		var missing []string
		folder, _ := state.Split(step.To.Path)
		for ; folder != "" && p.target.Paths[folder] == nil; folder, _ = state.Split(folder) {
			missing = append(missing, folder)
		}
		if !p.target.Paths[folder].IsFolder() {
			p.set(step.To.Path, step.From)
			p.leave(step)
			continue
		}
		for _, folder := range missing {
			p.set(folder, savedFolder(spans, folder, step.To))
		}
	}
}

// savedFolder makes one up if no state has it, as for a ref that was packed.
func savedFolder(spans []compare.Span, path string, within *state.Entry) *state.Entry {
	if i := slices.IndexFunc(spans, func(s compare.Span) bool { return s.Start.Paths[path].IsFolder() }); i >= 0 {
		return spans[i].Start.Paths[path]
	}
	readable := within.Mode & 0o666
	stat := state.Stat{Mode: unix.S_IFDIR | 0o700 | readable | readable&0o444>>2, Owner: within.Owner, Group: within.Group}
	return &state.Entry{Path: path, GitLength: min(within.GitLength, len(path)), Stat: stat}
}
