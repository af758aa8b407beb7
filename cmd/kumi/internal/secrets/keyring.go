package secrets

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"

	"kumi/lib/input"
	"kumi/lib/keys"
)

const (
	service = "kumi"
	// patience is how long the keyring may take over one step.
	patience = 2 * time.Second
)

// KeyringError is a keyring that cannot be used now.
type KeyringError struct{ Cause, Remedy string }

func (e *KeyringError) Error() string { return e.Cause + "; " + e.Remedy }

var (
	errNoKeyring = &KeyringError{"no keyring is running in this session", "log in at the desktop"}
	errSilent    = &KeyringError{fmt.Sprintf("the keyring did not answer within %v", patience), "unlock or restart it"}
)

// systemKeyring is Secret Service or the keychain. go-keyring alone would start a
// bus and a keyring, and wait for ever on a password dialog.
type systemKeyring struct {
	checked bool
	fault   error
}

// check returns nil if a keyring is running and unlocked. It asks only once.
func (k *systemKeyring) check(ctx context.Context) error {
	if !k.checked {
		k.checked, k.fault = true, promptly(ctx, probe)
	}
	return k.fault
}

func (k *systemKeyring) call(ctx context.Context, step func() error) error {
	if err := k.check(ctx); err != nil {
		return err
	}
	return promptly(ctx, step)
}

func (k *systemKeyring) get(ctx context.Context, secret keys.Secret) (string, error) {
	var value string
	if err := k.call(ctx, func() (err error) {
		value, err = keyring.Get(service, string(secret))
		return err
	}); err != nil {
		return "", err
	}
	return value, nil
}

// set reads the value back, since the caller is about to delete the only other copy.
func (k *systemKeyring) set(ctx context.Context, secret keys.Secret, value string) error {
	return k.call(ctx, func() error {
		if err := keyring.Set(service, string(secret), value); err != nil {
			return err
		}
		if kept, err := keyring.Get(service, string(secret)); err != nil || kept != value {
			return errors.New("it did not keep the key")
		}
		return nil
	})
}

func (k *systemKeyring) remove(ctx context.Context, secret keys.Secret) error {
	return k.call(ctx, func() error { return keyring.Delete(service, string(secret)) })
}

func promptly(ctx context.Context, step func() error) error {
	limited, cancel := context.WithTimeoutCause(ctx, patience, errSilent)
	defer cancel()
	err := input.Cancellable(limited, step)
	_, explained := errors.AsType[*KeyringError](err)
	switch {
	case err == nil, explained, ctx.Err() != nil:
		return err
	case errors.Is(err, keyring.ErrNotFound):
		return ErrNotStored
	default:
		return &KeyringError{fmt.Sprintf("the keyring failed (%v)", err), errSilent.Remedy}
	}
}
