package main

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/providerkey"
	"kumi/cmd/kumi/internal/secrets"
	"kumi/lib/exit"
	"kumi/lib/keys"
)

// hiddenKeyCommands are those that package keys runs. Only logins can be written with them.
func hiddenKeyCommands() []*cli.Command {
	return []*cli.Command{
		{Name: keys.HandOver, ArgsUsage: "SECRET", Hidden: true, Action: overPipe(handOver)},
		{Name: keys.TakeOver, ArgsUsage: "SECRET [STORE]", Hidden: true, Action: overPipe(takeOver)},
		{Name: keys.Foresee, ArgsUsage: "SECRET [STORE]", Hidden: true, Action: overPipe(foresee)},
		{Name: keys.Discard, ArgsUsage: "SECRET", Hidden: true, Action: overPipe(discard)},
	}
}

type errand struct {
	pipe   *os.File
	store  *secrets.Store
	secret keys.Secret
	asked  keys.Origin
}

func overPipe(action func(context.Context, errand) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		const descriptor = 3
		var info syscall.Stat_t
		secret := keys.Secret(cmd.Args().First())
		kind, _, ok := secret.Split()
		isKey := (kind == keys.ProviderKind || kind == keys.ServiceKind) && cmd.Name == keys.HandOver
		if err := syscall.Fstat(descriptor, &info); err != nil || info.Mode&syscall.S_IFMT != syscall.S_IFIFO || !ok || !isKey && kind != keys.LoginKind {
			return exit.Errorf(exit.Usage, "this command is for kumi's own programs; kumi key list says which keys there are")
		}
		// The keychain's helper may outlive this process, and must not hold the pipe open.
		syscall.CloseOnExec(descriptor)
		store, err := secrets.Open()
		if err != nil {
			return err
		}
		return action(ctx, errand{os.NewFile(descriptor, "the caller's pipe"), store, secret, keys.Origin(cmd.Args().Get(1))})
	}
}

func handOver(ctx context.Context, e errand) error {
	value, err := e.store.Get(ctx, e.secret)
	if kind, _, _ := e.secret.Split(); kind != keys.LoginKind {
		err = providerkey.Unreadable(e.secret, err)
	} else if errors.Is(err, secrets.ErrNotStored) {
		err = errors.New("it is no longer in the key store")
	}
	if err == nil {
		_, err = io.WriteString(e.pipe, value)
	}
	return err
}

func takeOver(ctx context.Context, e errand) error {
	value, err := keys.Receive(e.pipe)
	if err != nil {
		return err
	}
	store, err := e.store.Choose(ctx, e.secret, e.asked)
	if err != nil {
		return err
	}
	return e.store.Set(ctx, e.secret, value, store)
}

func foresee(ctx context.Context, e errand) error {
	store, err := e.store.Choose(ctx, e.secret, e.asked)
	if err == nil {
		_, err = io.WriteString(e.pipe, string(store))
	}
	return err
}

func discard(ctx context.Context, e errand) error {
	_, err := e.store.Remove(ctx, e.secret)
	return err
}
