package service

import (
	"context"
	"fmt"
	"sync"
	"time"

	"kumi/lib/index"
	"kumi/lib/wire"
	"kumi/util/wiki/internal/vault"
)

// change makes one under the lock, and then sees to the index. A search would do that anyway, so
// it is done now only to take removed text out of the cache, or to share new vectors.
func (s *Service) change(ctx context.Context, request wire.WikiChange, forNewPage bool, apply func(*vault.Vault) (wire.WikiChanged, error)) (changed wire.WikiChanged, err error) {
	v, err := s.open(forNewPage)
	if err != nil {
		return changed, err
	}
	defer v.Close()
	if err := s.indexed(v, func(ix *index.Index) error { return ix.Prepare(ctx) }); err != nil {
		return changed, err
	}
	lock, err := v.Lock(ctx)
	if err != nil {
		return changed, err
	}
	changed, err = apply(v)
	_ = lock.Close()
	changed.Notes = v.Notes
	if err != nil || request.More || s.settings.EmbeddingModel == "" && changed.Action != wire.WikiRemoved {
		return changed, err
	}
	if err := s.indexed(v, func(ix *index.Index) error {
		notes, err := ix.Refresh(ctx)
		changed.Notes = append(changed.Notes, notes...)
		return err
	}); err != nil {
		changed.Notes = append(changed.Notes, fmt.Sprintf("the change is kept, but the index must wait for the next search: %v", err))
	}
	return changed, nil
}

// Write serves wire.WikiWrite.
func (s *Service) Write(ctx context.Context, request wire.WikiChange) (wire.WikiChanged, error) {
	return s.change(ctx, request, true, func(v *vault.Vault) (wire.WikiChanged, error) {
		return v.Write(request.Page, request.Text, request.Append)
	})
}

// Move serves wire.WikiMove.
func (s *Service) Move(ctx context.Context, request wire.WikiChange) (wire.WikiChanged, error) {
	return s.change(ctx, request, false, func(v *vault.Vault) (wire.WikiChanged, error) { return v.Move(ctx, request.Page, request.To) })
}

// Remove serves wire.WikiRemove.
func (s *Service) Remove(ctx context.Context, request wire.WikiChange) (wire.WikiChanged, error) {
	return s.change(ctx, request, false, func(v *vault.Vault) (wire.WikiChanged, error) { return v.Remove(request.Page) })
}

// adder remembers the pages' sources through a run of additions.
type adder struct {
	mutex   sync.Mutex
	sources vault.Sources
	drafts  vault.Drafts
	expires time.Time
}

// runPause ends a run whose last addition never came.
const runPause = 5 * time.Second

// Add serves wire.WikiAdd.
func (s *Service) Add(ctx context.Context, request wire.WikiChange) (wire.WikiChanged, error) {
	return s.inRun(ctx, request, func(v *vault.Vault) (wire.WikiChanged, error) { return v.Add(request, &s.adder.sources) })
}

// Expect makes ready for additions that follow at once, and returns lines for stderr. Forget must come after them.
func (s *Service) Expect(ctx context.Context, requests []wire.WikiChange) (notes []string) {
	changed, _ := s.inRun(ctx, wire.WikiChange{More: true}, func(v *vault.Vault) (wire.WikiChanged, error) { // Add meets the same failure
		v.DraftAhead(requests, &s.adder.sources)
		return wire.WikiChanged{}, nil
	})
	return changed.Notes
}

// Forget removes what Expect made for additions that did not come.
func (s *Service) Forget() {
	s.adder.mutex.Lock()
	defer s.adder.mutex.Unlock()
	s.adder.drafts.Discard()
}

func (s *Service) inRun(ctx context.Context, request wire.WikiChange, apply func(*vault.Vault) (wire.WikiChanged, error)) (wire.WikiChanged, error) {
	return s.change(ctx, request, true, func(v *vault.Vault) (wire.WikiChanged, error) {
		a := &s.adder
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if time.Now().After(a.expires) {
			a.sources = vault.Sources{}
		}
		v.Drafts = &a.drafts
		changed, err := apply(v)
		if a.expires = time.Now(); request.More {
			a.expires = a.expires.Add(runPause)
		}
		return changed, err
	})
}
