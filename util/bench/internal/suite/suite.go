// Package suite carries out a whole run: it installs the peers, leaves the
// network, and prints each case as it ends.
package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"kumi/lib/term"
	"kumi/util/bench/internal/isolate"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/rig"
)

// Suite is the cases to run, and where their programs are.
type Suite struct {
	Cases   []measure.Case
	Folders rig.Folders
}

// Run writes the report to w. It fails if a program of ours did its job wrongly,
// but not for a missed target or a peer. Where a copy of this process did the
// run, the error is an isolate.Finished.
func (s Suite) Run(ctx context.Context, w io.Writer) ([]measure.Result, error) {
	if isolate.Inside() {
		if err := isolate.RaiseLoopback(); err != nil {
			return nil, err
		}
		return s.measure(ctx, w)
	}
	s.installPeers(ctx)
	if err := isolate.Rerun(ctx); !errors.Is(err, isolate.ErrUnavailable) {
		return nil, err
	}
	return s.measure(ctx, w)
}

func (s Suite) peers() []*peers.Peer {
	return slices.DeleteFunc(slices.Clone(peers.All), func(peer *peers.Peer) bool {
		return !slices.ContainsFunc(s.Cases, func(c measure.Case) bool { return c.Uses(peer) })
	})
}

func (s Suite) installPeers(ctx context.Context) {
	for _, peer := range s.peers() {
		if err := peer.Install(ctx, s.Folders.Peers); err != nil && ctx.Err() == nil {
			term.Warn("%v", err)
		}
	}
}

func (s Suite) heading() string {
	var versions []string
	for _, peer := range s.peers() {
		versions = append(versions, peer.Name+" "+peer.Version)
	}
	return fmt.Sprintf("machine: %s/%s, %d cores, %s\nnetwork: %s\npeers:   %s\n", runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU(), runtime.Version(), isolate.Network(), cmp.Or(strings.Join(versions, ", "), "none"))
}

func (s Suite) measure(ctx context.Context, w io.Writer) (results []measure.Result, err error) {
	if _, err := io.WriteString(w, s.heading()); err != nil {
		return nil, err
	}
	var failed []string
	for _, c := range s.Cases {
		result, err := c.Run(ctx, s.Folders)
		if err == nil {
			err = result.Print(w)
		}
		if err != nil {
			return results, err
		}
		results = append(results, result)
		if slices.ContainsFunc(result.Rows, func(row measure.Row) bool { return row.Ours && row.Failure != "" }) {
			failed = append(failed, c.Name)
		}
	}
	if len(failed) > 0 {
		return results, fmt.Errorf("kumi did not do the whole job in %s; see the rows marked FAILED", strings.Join(failed, ", "))
	}
	return results, nil
}
