// Package launch starts a browser, or finds one that is running.
package launch

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"kumi/lib/confine"
	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/util/browse/internal/cdp"
)

// exitGrace is how long a browser may take to save its profile.
const exitGrace = 5 * time.Second

// refused has a port that Chromium never connects to, nor asks a proxy for.
const refused = "https://nowhere.invalid:1"

var always = []string{
	"--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check", "--window-size=1280,900",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps", "--disable-breakpad",
	"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-component-extensions-with-background-pages", "--no-pings",
	"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,Prerender2," +
		"WebRtcHideLocalIpsWithMdns,HttpsUpgrades,PaintHolding,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
	// Those leave it asking Google for components and for who is signed in.
	"--component-updater=url-source=" + refused, "--gaia-url=" + refused,
	// A page must work the same when nobody looks at it.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-smooth-scrolling", "--allow-pre-commit-input", "--disable-back-forward-cache",
	// Each of these would wait for a person.
	"--password-store=basic", "--use-mock-keychain", "--hide-crash-restore-bubble", "--disable-search-engine-choice-screen", "--disable-hang-monitor",
}

// fenced leaves the proxy as the only way out: no name is looked up, and nothing goes by UDP.
var fenced = []string{
	"--proxy-bypass-list=" + NoBypass, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
}

// NoBypass sends loopback through the proxy too.
const NoBypass = "<-loopback>"

// NoProxy is a proxy that cannot be reached.
const NoProxy = "http://nowhere.invalid"

// throwaway is the preferences of such a profile. The lists stop links that would start another program, as mailto: does unasked.
const throwaway = `{"net":{"network_prediction_options":2},"policy":{"url_blocklist":["*"],
"url_allowlist":["http://*","https://*","file://*","data:*","blob:*","about:*","chrome-extension://*"]}}`

// Options say how to start a browser.
type Options struct {
	Program string
	// Profile is a folder that lasts. Without it, the profile is thrown away.
	Profile string
	Window  bool
	// Proxy, if set, is all that the browser can reach.
	Proxy string
}

// Process is a browser that kumi has started.
type Process struct {
	cdp.Transport
	// Scratch is a private folder that goes when the browser does.
	Scratch string
	scratch *files.Scratch
	group   int
	ended   chan struct{}
}

// Start starts one. Stop must follow.
func Start(options Options) (_ *Process, err error) {
	p := &Process{ended: make(chan struct{})}
	if p.scratch, err = makeScratch(); err != nil {
		return nil, err
	}
	p.Scratch = p.scratch.Path
	cmd, err := options.command(p.Scratch)
	if err == nil {
		err = p.run(cmd)
	}
	if err != nil {
		p.removeScratch()
		return nil, err
	}
	return p, nil
}

func (o Options) command(scratch string) (*exec.Cmd, error) {
	cmd := exec.Command(o.Program, always...)
	cmd.Dir, cmd.Env = scratch, append(os.Environ(), "TMPDIR="+scratch)
	if !o.Window {
		cmd.Args = append(cmd.Args, "--headless", "--disable-gpu", "--mute-audio", "--hide-scrollbars", "--deny-permission-prompts")
	} else if os.Getenv("DISPLAY") == "" {
		cmd.Args = append(cmd.Args, "--ozone-platform-hint=auto")
	}
	// Its own sandbox refuses root, and needs the user namespaces that kumi's denies.
	if os.Geteuid() == 0 || os.Getenv(confine.Variable) != "" {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	if o.Proxy != "" {
		cmd.Args = slices.Concat(cmd.Args, fenced, []string{"--proxy-server=" + o.Proxy})
	}
	if o.Profile != "" {
		cmd.Args = append(cmd.Args, "--user-data-dir="+o.Profile)
		return cmd, os.MkdirAll(o.Profile, dirs.DirMode)
	}
	// The home folder holds the user's client certificates.
	cmd.Env = append(cmd.Env, "HOME="+scratch, "XDG_CONFIG_HOME="+scratch, "XDG_DATA_HOME="+scratch, "XDG_CACHE_HOME="+scratch)
	cmd.Args = append(cmd.Args, "--user-data-dir="+filepath.Join(scratch, "profile"))
	folder := filepath.Join(scratch, "profile", "Default")
	return cmd, errors.Join(os.MkdirAll(folder, dirs.DirMode), os.WriteFile(filepath.Join(folder, "Preferences"), []byte(throwaway), dirs.FileMode))
}

func (p *Process) logPath() string { return filepath.Join(p.Scratch, "log") }

func (p *Process) run(cmd *exec.Cmd) error {
	log, err := os.Create(p.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	itsInput, to, err := os.Pipe()
	if err != nil {
		return err
	}
	defer itsInput.Close()
	from, itsOutput, err := os.Pipe()
	if err != nil {
		return errors.Join(err, to.Close())
	}
	defer itsOutput.Close()
	p.Transport = cdp.Pipe(from, to)
	cmd.Stderr, cmd.ExtraFiles, cmd.SysProcAttr = log, []*os.File{itsInput, itsOutput}, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return errors.Join(err, p.Close())
	}
	p.group = cmd.Process.Pid
	go func() { _ = cmd.Wait(); close(p.ended) }()
	return nil
}

// LastWords returns the end of what the browser has said, which tells why it did not start.
func (p *Process) LastWords() string {
	said, _ := os.ReadFile(p.logPath())
	lines := slices.DeleteFunc(strings.Split(string(said), "\n"), func(line string) bool { return line == "" || strings.Contains(line, "dbus") })
	return strings.Join(lines[max(0, len(lines)-3):], "\n")
}

// Stop ends the browser and all its processes. With save, it first has the time to exit by itself.
func (p *Process) Stop(save bool) {
	if save {
		select {
		case <-p.ended:
		case <-time.After(exitGrace):
		}
	}
	_ = syscall.Kill(-p.group, syscall.SIGKILL)
	<-p.ended
	_ = p.Close()
	p.removeScratch()
}
