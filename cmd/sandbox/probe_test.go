package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// probe does what a shell script cannot.
func probe(action string, args []string) int {
	err := errors.New("no such action")
	switch action {
	case "listen": // NETWORK ADDRESS FILE: greets each caller, once FILE exists
		err = listen(args[0], args[1], args[2])
	case "dial": // NETWORK ADDRESS: prints the greeting
		err = dial(args[0], args[1])
	case "reach": // the same, with patience
		for deadline := time.Now().Add(20 * time.Second); err != nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			err = dial(args[0], args[1])
		}
	case "type":
		err = unix.IoctlSetPointerInt(0, unix.TIOCSTI, '#')
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func listen(network, address, ready string) error {
	listener, err := net.Listen(network, address)
	if err == nil {
		err = os.WriteFile(ready, []byte(listener.Addr().String()), 0o600)
	}
	for err == nil {
		var connection net.Conn
		if connection, err = listener.Accept(); err == nil {
			_, _ = io.WriteString(connection, "hello from "+ready+"\n")
			_ = connection.Close()
		}
	}
	return err
}

func dial(network, address string) error {
	connection, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	defer connection.Close()
	_, err = io.Copy(os.Stdout, connection)
	return err
}
