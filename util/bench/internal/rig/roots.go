package rig

import (
	"errors"
	"os"
	"runtime"
)

// systemBundles are where Debian, Fedora and openSUSE keep their roots.
var systemBundles = []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}

// ErrNoRoots means that clients cannot be given the system's roots and one more.
var ErrNoRoots = errors.New("it needs Linux with a bundle of root certificates")

// trust has clients load the system's roots and authority. Left alone, Go and
// rustls read both a bundle and a folder, but SSL_CERT_FILE without
// SSL_CERT_DIR would spare rustls the folder.
func (r *Rig) trust(authority []byte) error {
	for _, bundle := range systemBundles {
		if roots, err := os.ReadFile(bundle); err == nil && runtime.GOOS == "linux" {
			r.env = append(r.env, "SSL_CERT_FILE="+r.Path("roots.pem"), "SSL_CERT_DIR=/etc/ssl/certs")
			return r.Write("roots.pem", string(roots)+"\n"+string(authority))
		}
	}
	return ErrNoRoots
}
