package provider

import (
	"bytes"
	"io"
	"net"
	"time"
)

// packetsInFlight is enough that the relay delays bytes without limiting their rate.
const packetsInFlight = 1024

// relay is a listener whose connections have a network's delay.
type relay struct {
	net.Listener
	roundTrip time.Duration
}

func (r relay) Accept() (net.Conn, error) {
	client, err := r.Listener.Accept()
	if err != nil {
		return nil, err
	}
	// Loopback connects at once. Elsewhere, nothing can be sent for one round trip.
	connected := time.Now().Add(r.roundTrip)
	near, far := net.Pipe()
	go forward(near, client, connected, r.roundTrip/2)
	go forward(client, near, connected, r.roundTrip/2)
	return far, nil
}

type packet struct {
	data []byte
	due  time.Time
}

func forward(to io.WriteCloser, from io.Reader, connected time.Time, delay time.Duration) {
	defer to.Close()
	packets := make(chan packet, packetsInFlight)
	go func() {
		defer close(packets)
		buffer := make([]byte, 32<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			wait := max(time.Until(connected), 0) + delay
			packets <- packet{bytes.Clone(buffer[:n]), time.Now().Add(wait)}
		}
	}()
	for packet := range packets {
		time.Sleep(time.Until(packet.due))
		_, _ = to.Write(packet.data) // a failure ends the other direction, which closes from
	}
}
