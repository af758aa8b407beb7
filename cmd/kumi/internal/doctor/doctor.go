// Package doctor tries what kumi depends on, and says how to mend what fails.
//
// Each check runs the program that owns the job, as a user would, so that it
// cannot pass where the real thing fails, and it takes that program's advice.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"kumi/lib/config"
	"kumi/lib/crash"
	"kumi/lib/wire"
)

// Status is how a check ended.
type Status string

// A warning is about what nothing in the settings depends on.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Fault   Status = "fault"
	Skipped Status = "skipped"
)

// Finding is one result of a check.
type Finding struct {
	Check string `json:"check"`
	// Subject is the provider, model, server or program that it is about, where a check has several.
	Subject string `json:"subject,omitzero"`
	Status  Status `json:"status"`
	Detail  string `json:"detail"`
	// Fix is set for each warning and fault.
	Fix string `json:"fix,omitzero"`
}

// Doctor runs checks.
type Doctor struct {
	// Timeout is for each thing that is tried.
	Timeout time.Duration
	// IsOwn reports whether kumi NAME runs something of kumi's.
	IsOwn func(name string) bool

	settings *config.Settings
	// unreadable says why there are no settings.
	unreadable error
	// terminal is held while a key_command may ask for a passphrase, of which two at once would share the answer.
	terminal sync.Mutex
}

type check struct {
	name          string
	needsSettings bool
	run           func(*Doctor, context.Context) []Finding
}

var checks = []check{
	{"settings", false, (*Doctor).checkSettings},
	{"keys", true, (*Doctor).checkKeys},
	{"path", false, (*Doctor).checkPath},
	{"sandbox", true, (*Doctor).checkSandbox},
	{"chroma", true, (*Doctor).checkChroma},
	{"browser", true, (*Doctor).checkBrowser},
	{"mcp", true, (*Doctor).checkServers},
	{"model", true, (*Doctor).checkModels},
}

// Checks returns their names, the quickest first.
func Checks() (names []string) {
	for _, c := range checks {
		names = append(names, c.name)
	}
	return names
}

// Run starts the named checks, or all, at once, and yields their findings in order.
// Unreadable settings are reported whichever is named, since they keep the others from running.
func (d *Doctor) Run(ctx context.Context, names []string) iter.Seq[Finding] {
	d.settings, d.unreadable = config.Load()
	var results []chan []Finding
	for _, c := range checks {
		if len(names) == 0 || slices.Contains(names, c.name) || c.name == "settings" && d.unreadable != nil {
			result := make(chan []Finding, 1)
			results = append(results, result)
			go func() { result <- d.run(ctx, c) }()
		}
	}
	return func(yield func(Finding) bool) {
		for _, result := range results {
			for _, finding := range <-result {
				if ctx.Err() == nil && !yield(finding) {
					return
				}
			}
		}
	}
}

func (d *Doctor) run(ctx context.Context, c check) []Finding {
	findings := skipped("the settings cannot be read")
	if d.unreadable == nil || !c.needsSettings {
		err := func() (err error) {
			defer crash.Recover(&err)
			findings = c.run(d, ctx)
			return nil
		}()
		if err != nil {
			findings = []Finding{faultOf(err, "report it")}
		}
	}
	for i := range findings {
		findings[i].Check, findings[i].Fix = c.name, throughKumi(findings[i].Fix)
	}
	return findings
}

// throughKumi makes a program's advice work as typed where only kumi is on PATH, or another llm is.
func throughKumi(fix string) string {
	command := regexp.MustCompile("((?:^| )(?:run|see|try|use|with|in|what) `?)((?:llm|llm-local|mcp-bridge|sandbox|browse) [-a-z])")
	return command.ReplaceAllString(fix, "${1}kumi $2")
}

// tryEach tries the subjects at once, each within the timeout. Those that may ask on the terminal take turns.
func (d *Doctor) tryEach(ctx context.Context, subjects []string, asks func(subject string) bool, try func(ctx context.Context, subject string) Finding) []Finding {
	results := make([]chan Finding, len(subjects))
	for i, subject := range subjects {
		results[i] = make(chan Finding, 1)
		go func() {
			if asks != nil && asks(subject) {
				d.terminal.Lock()
				defer d.terminal.Unlock()
			}
			ctx, stop := d.limited(ctx)
			defer stop()
			results[i] <- try(ctx, subject)
		}()
	}
	findings := make([]Finding, len(subjects))
	for i, subject := range subjects {
		findings[i] = <-results[i]
		if findings[i].Subject == "" {
			findings[i].Subject = subject
		}
	}
	return findings
}

// lateness lets a program that was given the timeout report it itself, since it knows more.
const lateness = time.Second

var errLate = errors.New("there was no answer in time")

func (d *Doctor) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, d.Timeout+lateness, errLate)
}

func (d *Doctor) timeoutFlag() string { return fmt.Sprintf("--timeout=%g", d.Timeout.Seconds()) }

func fine(format string, args ...any) Finding {
	return Finding{Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func skipped(why string) []Finding { return []Finding{{Status: Skipped, Detail: why}} }

// faultOf parts an error's first line into its cause and its advice, or else gives fix.
func faultOf(err error, fix string) Finding {
	if errors.Is(err, errLate) {
		return Finding{Status: Fault, Detail: errLate.Error(), Fix: fix + ", or raise --timeout"}
	}
	first, more, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	cause := wire.Cause(first)
	if advice, advised := strings.CutPrefix(first, cause+"; "); advised && !strings.HasSuffix(advice, ":") { // which leads into a log
		fix = advice
	}
	return Finding{Status: Fault, Detail: strings.TrimSpace(cause + "\n" + more), Fix: fix}
}

func warningOf(err error, fix string) Finding {
	finding := faultOf(err, fix)
	finding.Status = Warning
	return finding
}
