// Package view shows a command's progress on standard error, as a live table on a
// terminal and as plain lines elsewhere, and then its results on standard output.
package view

import (
	"io"
	"sync"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/clock"
)

// Mode is what kind of work is shown.
type Mode int

const (
	// Changes writes to the cluster, and waits.
	Changes Mode = iota
	// Waits only waits.
	Waits
	// Status judges without waiting, so it has no progress.
	Status
	// DryRun changes nothing, and has no progress either.
	DryRun
	// Diff is a dry run that shows the changes themselves.
	Diff
	// List shows releases, and no objects.
	List
)

// Config says where and how to show things.
type Config struct {
	Stdout, Stderr io.Writer
	Clock          clock.Clock
	Mode           Mode
	// JSON prints the results as one line of JSON per object.
	JSON bool
	// Quiet leaves out progress, but not warnings.
	Quiet bool
}

// View is safe for concurrent use. Only Close waits for output to be written, so a
// slow terminal or a full pipe delays no wait.
type View struct {
	Config
	began  time.Time
	screen *screen // nil unless progress is shown on a terminal

	wake, stop, stopped chan struct{}

	mu     sync.Mutex
	rows   []row
	lines  []string // yet to be written
	note   string
	warned map[string]bool
}

// Open starts a view, which must be closed.
func Open(config Config) *View {
	config.Quiet = config.Quiet || config.Mode != Changes && config.Mode != Waits
	v := &View{
		Config: config, began: config.Clock.Now(), warned: map[string]bool{},
		wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	if !config.Quiet {
		v.screen = screenOf(config.Stderr)
	}
	go func() {
		defer close(v.stopped)
		if v.screen != nil {
			v.runLive()
		} else {
			v.runPlain()
		}
	}()
	return v
}

// Update takes an object's latest state.
func (v *View) Update(item apply.Item) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for len(v.rows) <= item.Index {
		v.rows = append(v.rows, row{})
	}
	before, now := v.rows[item.Index], rowOf(item)
	now.changed = v.Clock.Since(v.began)
	v.rows[item.Index], v.note = now, ""
	v.warnOf(item)
	isNews := (started(item) || now.message != "") && !item.Unfinished && now.text() != before.text()
	if isNews && !v.Quiet && v.screen == nil {
		v.queue(stamp(now.changed) + now.text())
	}
}

// Note says what is being waited for while there is no object to show.
func (v *View) Note(note string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.note = clean(note)
	if !v.Quiet && v.screen == nil {
		v.queue(stamp(v.Clock.Since(v.began)) + v.note)
	}
}

// HandleWarningHeader shows a warning of the API server, once.
func (v *View) HandleWarningHeader(code int, _, message string) {
	const persistent = 299 // the only code that the API server uses
	if code == persistent && message != "" {
		v.Warn(message)
	}
}

// Warn shows a warning that concerns no one object, once.
func (v *View) Warn(message string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.warn(message)
}

// Close ends the progress, and prints the results and then the failures. It returns
// an error, which it has printed too, if the results could not be written.
func (v *View) Close(report apply.Report, outcome error) error {
	v.mu.Lock()
	for _, item := range report.Items {
		v.warnOf(item)
	}
	v.mu.Unlock()
	close(v.stop)
	<-v.stopped
	return v.printResults(report.Items, outcome)
}

// warnOf needs v.mu, as do warn and queue.
func (v *View) warnOf(item apply.Item) {
	for _, warning := range item.Result.Warnings {
		v.warn(item.Ref.String() + ": " + warning)
	}
}

func (v *View) warn(message string) {
	if !v.warned[message] {
		v.warned[message] = true
		v.queue("warning: " + clean(message))
	}
}

func (v *View) queue(line string) {
	v.lines = append(v.lines, line)
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// take returns the queued lines, and forgets them.
func (v *View) take() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	lines := v.lines
	v.lines = nil
	return lines
}
