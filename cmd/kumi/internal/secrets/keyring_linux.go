package secrets

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/godbus/dbus/v5"
	secretservice "github.com/zalando/go-keyring/secret_service"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// probe looks for an unlocked keyring, and starts nothing.
func probe() error {
	// Cron names no bus. Given no address, the library would run dbus-launch.
	if address := os.Getenv(busVariable); address == "" || address == "autolaunch:" {
		runtime := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
		if err := os.Setenv(busVariable, "unix:path="+dbus.EscapeBusAddressValue(runtime+"/bus")); err != nil {
			return err
		}
	}
	bus, err := secretservice.NewSecretService()
	if err != nil {
		return errNoKeyring
	}
	// A call to a service that is not running would have the bus start it.
	var running bool
	if err := bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.freedesktop.secrets").Store(&running); err != nil {
		return err
	}
	if !running {
		return errNoKeyring
	}
	var locked bool
	err = bus.GetLoginCollection().StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked)
	if _, refused := errors.AsType[dbus.Error](err); refused {
		return errNoKeyring // the service runs, but nobody has made a keyring in it
	}
	if locked {
		return &KeyringError{"the keyring is locked", "unlock it"}
	}
	return err
}
