//go:build !linux

package isolate

import "context"

// Rerun returns ErrUnavailable: only Linux has network namespaces.
func Rerun(context.Context) error { return ErrUnavailable }

// RaiseLoopback has nothing to do outside Linux.
func RaiseLoopback() error { return nil }
